/** The design matrix: a term for each number and for each category, stored where the kernels read it. */
import { meanWeight, type Dataset } from "@boostwood/core";
import type { Schema } from "@boostwood/model";
import type { Struct, Workspace } from "@boostwood/runtime";
import { columnReader, everyValue, type Column } from "./columns.js";
import { TermLayout } from "./generated/kernels.js";

const DOUBLE = Float64Array.BYTES_PER_ELEMENT;
/** A dense entry costs about a third of a sparse one. */
const DENSE_SHARE = 0.3;
/** Sums of squares stay finite up to here. */
const MAX_VALUE = 1e140;

export class Design {
  /** Feature `f` has the terms from `starts[f]` up to `starts[f + 1]`. */
  readonly starts: Int32Array;
  readonly terms: Struct<typeof TermLayout>;
  /** By term: its weighted mean over all rows, with missing as 0. */
  readonly means: Float64Array;
  /** By term: the value that it takes where its feature is missing. */
  readonly fills: Float64Array;
  /** By feature: the share of the weight in which it is missing. */
  readonly missingShares: Float64Array;
  readonly totalWeight: number;
  /** How many entries all terms have. */
  entries = 0;

  private constructor(
    private readonly workspace: Workspace,
    private readonly dataset: Dataset,
    private readonly imputes: boolean,
  ) {
    const { schema, features, targets } = dataset;
    this.starts = new Int32Array(features.columns + 1);
    for (let feature = 0; feature < features.columns; feature++) {
      this.starts[feature + 1] = this.starts[feature] + termCount(schema, feature);
    }
    const count = this.starts[features.columns];
    this.terms = workspace.structs(TermLayout, count);
    this.means = new Float64Array(count);
    this.fills = new Float64Array(count);
    this.missingShares = new Float64Array(features.columns);
    this.totalWeight = meanWeight(targets) * targets.rows;
  }

  static async build(workspace: Workspace, dataset: Dataset, imputes: boolean): Promise<Design> {
    const design = new Design(workspace, dataset, imputes);
    const read = columnReader(dataset.features);
    for (let feature = 0, breathed = 0; feature < dataset.features.columns; feature++) {
      if (dataset.schema.features[feature]?.type === "number") design.addNumber(feature, read(feature));
      else design.addCategories(feature, everyValue(read(feature), dataset.targets.rows));
      if (design.entries - breathed < dataset.targets.rows) continue;
      breathed = design.entries;
      await workspace.breathe();
    }
    return design;
  }

  private addNumber(feature: number, column: Column): void {
    const term = this.starts[feature];
    const { mean, missingShare, nonZeros } = this.survey(feature, column);
    const fill = this.imputes ? mean : 0;
    this.means[term] = mean * (1 - missingShare);
    this.fills[term] = fill;
    this.missingShares[feature] = missingShare;
    const { rows } = this.dataset.targets;
    // Values are stored around their mean, which keeps the spread of a column such as a timestamp out of rounding.
    if (nonZeros > DENSE_SHARE * rows) this.storeDense(term, everyValue(column, rows), mean, fill);
    else this.storeSparse(term, column, nonZeros, Number.isNaN(column.absent) ? fill : 0, fill);
  }

  /** `nonZeros` counts the stored entries that a sparse term may need. */
  private survey(feature: number, column: Column): { mean: number; missingShare: number; nonZeros: number } {
    const { values, rows, absent } = column;
    const { weights } = this.dataset.targets;
    // Summed around one of the values, so that a constant column's mean is exact.
    const anchor = values.find((value) => !Number.isNaN(value)) ?? 0;
    let [sum, known, missing, nonZeros] = [0, 0, 0, 0];
    for (let entry = 0; entry < values.length; entry++) {
      const value = values[entry];
      const weight = weights ? weights[rows ? rows[entry] : entry] : 1;
      if (value !== absent) nonZeros++;
      if (Math.abs(value) <= MAX_VALUE) {
        sum += weight * (value - anchor);
        known += weight;
      } else if (Number.isNaN(value)) missing += weight;
      else this.refuse(feature, value);
    }
    const unstored = values.length < this.dataset.targets.rows ? this.totalWeight - known - missing : 0;
    if (absent === 0) [sum, known] = [sum - unstored * anchor, known + unstored];
    else missing += unstored;
    return { mean: known > 0 ? anchor + sum / known : 0, missingShare: missing / this.totalWeight, nonZeros };
  }

  private refuse(feature: number, value: number): never {
    const { name } = this.dataset.schema.features[feature];
    throw new RangeError(`The column "${name}" has ${value}, but a linear model needs numbers within ±${MAX_VALUE}.`);
  }

  private storeDense(term: number, source: Float64Array, origin: number, fill: number): void {
    const block = this.workspace.array(Float64Array, source.length);
    const { values } = block;
    let size = 0;
    for (let row = 0; row < source.length; row++) {
      values[row] = (Number.isNaN(source[row]) ? fill : source[row]) - origin;
      size += Math.abs(values[row]);
    }
    this.terms.at(term).set({ values: block, entries: source.length, origin, size: size / source.length });
    this.entries += source.length;
  }

  private storeSparse(term: number, column: Column, room: number, origin: number, fill: number): void {
    const positionBlock = this.workspace.array(Int32Array, room);
    const valueBlock = this.workspace.array(Float64Array, room);
    const [positions, values] = [positionBlock.values, valueBlock.values];
    const { values: source, rows } = column;
    let [entries, size, ones] = [0, 0, 0];
    for (let entry = 0; entry < source.length; entry++) {
      const value = (Number.isNaN(source[entry]) ? fill : source[entry]) - origin;
      if (value === 0) continue;
      positions[entries] = DOUBLE * (rows ? rows[entry] : entry);
      values[entries++] = value;
      size += Math.abs(value);
      ones += Number(value === 1);
    }
    this.terms.at(term).set({
      positions: positionBlock,
      values: ones < entries ? valueBlock : undefined,
      entries,
      origin,
      size: size / (entries || 1),
    });
    this.entries += entries;
  }

  /** Sorts the rows by category, so that each category's term is one stretch of them. */
  private addCategories(feature: number, codes: Float64Array): void {
    const { weights } = this.dataset.targets;
    const first = this.starts[feature];
    const means = this.means.subarray(first, this.starts[feature + 1]);
    const cursors = new Int32Array(means.length + 1);
    for (let row = 0; row < codes.length; row++) {
      const share = (weights ? weights[row] : 1) / this.totalWeight;
      if (codes[row] >= 0) {
        cursors[(codes[row] | 0) + 1]++;
        means[codes[row] | 0] += share;
      } else this.missingShares[feature] += share;
    }
    const block = this.workspace.array(Int32Array, codes.length);
    for (let code = 0; code < means.length; code++) {
      this.terms.at(first + code).set({ positions: block.at(cursors[code]), entries: cursors[code + 1], size: 1 });
      cursors[code + 1] += cursors[code];
    }
    const positions = block.values;
    for (let row = 0; row < codes.length; row++)
      if (codes[row] >= 0) positions[cursors[codes[row] | 0]++] = DOUBLE * row;
    this.entries += codes.length;
    // Where training rows lack the category, the others are fitted against them. Otherwise it is an average one.
    if (this.imputes && this.missingShares[feature] === 0) this.fills.set(means, first);
  }
}

function termCount({ features, crosses = [] }: Schema, index: number): number {
  const feature = features[index];
  if (!feature) {
    const cross = crosses[index - features.length];
    return cross.combinations.length / cross.features.length;
  }
  if (feature.type === "code") {
    throw new TypeError(`A linear model needs the labels of "${feature.name}", but "initialModel" has only its codes.`);
  }
  return feature.type === "number" ? 1 : feature.labels.length;
}
