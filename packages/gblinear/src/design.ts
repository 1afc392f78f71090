/** The design matrix: a term for each number and for each category, stored where the kernels read it. */
import { meanWeight, type Dataset } from "@boostwood/core";
import type { Schema } from "@boostwood/model";
import type { Struct, Workspace } from "@boostwood/runtime";
import { columnReader, everyValue, type Column } from "./columns.js";
import { RowQuadLayout, TermLayout } from "./generated/kernels.js";
import { survey } from "./survey.js";

/** The floats in a vector. */
export const LANES = 4;
/** A dense entry costs about a fifth of a sparse one. */
const DENSE_SHARE = 0.2;

/** An entry stands for `origin + unit × entry`, and a missing value for `fill`. */
interface Coding {
  readonly origin: number;
  readonly unit: number;
  readonly fill: number;
}

/** What missing values count as: means, zeros, or the `fills` of the training rows' design. */
type Filling = "mean" | "zero" | Float64Array;

const INDICATOR: Coding = { origin: 0, unit: 1, fill: 0 };

/** Where the kernels keep a row's gradient, from the start of an output's quads. */
export function positionOf(row: number): number {
  return (row >> 2) * RowQuadLayout.size + (row % LANES) * Float32Array.BYTES_PER_ELEMENT;
}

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
  /** By categorical feature: the rows that lack it, and so are in none of its terms. */
  readonly uncategorized = new Map<number, number[]>();
  readonly totalWeight: number;
  /** How many entries all terms have. */
  entries = 0;

  private constructor(
    private readonly workspace: Workspace,
    private readonly dataset: Dataset,
    private readonly filling: Filling,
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

  static async build(workspace: Workspace, dataset: Dataset, filling: Filling): Promise<Design> {
    const design = new Design(workspace, dataset, filling);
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

  /** What a feature adds where it is missing, given one output's weights. */
  missingTerm(feature: number, weights: Float64Array): number {
    let sum = 0;
    for (let term = this.starts[feature]; term < this.starts[feature + 1]; term++)
      sum += this.fills[term] * weights[term];
    return sum;
  }

  private addNumber(feature: number, column: Column): void {
    const term = this.starts[feature];
    const { mean, missingShare, nonZeros, origin, unit } = survey(column, this.dataset, feature, this.totalWeight);
    const fill = this.filling === "mean" ? mean : this.filling === "zero" ? 0 : this.filling[term];
    this.means[term] = mean * (1 - missingShare);
    this.fills[term] = fill;
    this.missingShares[feature] = missingShare;
    const { rows } = this.dataset.targets;
    // Stored around its mean, a column such as a timestamp keeps its spread in float32.
    if (nonZeros > DENSE_SHARE * rows) this.storeDense(term, everyValue(column, rows), { origin, unit, fill });
    else this.storeSparse(term, column, nonZeros, { origin: Number.isNaN(column.absent) ? fill : 0, unit, fill });
  }

  private storeDense(term: number, source: Float64Array, { origin, unit, fill }: Coding): void {
    const block = this.workspace.array(Float32Array, source.length);
    const { values } = block;
    const scale = 1 / unit;
    for (let row = 0; row < source.length; row++) {
      values[row] = ((Number.isNaN(source[row]) ? fill : source[row]) - origin) * scale;
    }
    this.terms.at(term).set({ values: block, entries: source.length, origin, unit });
    this.entries += source.length;
  }

  /** Keeps the values that differ from the origin, of which there are `most` at most. */
  private storeSparse(term: number, column: Column, most: number, { origin, unit, fill }: Coding): void {
    const positionBlock = this.workspace.array(Uint32Array, most);
    const valueBlock = this.workspace.array(Float32Array, most);
    const [positions, values] = [positionBlock.values, valueBlock.values];
    const { values: source, rows } = column;
    let entries = 0;
    for (let entry = 0; entry < source.length; entry++) {
      const value = (Number.isNaN(source[entry]) ? fill : source[entry]) - origin;
      if (value === 0) continue;
      positions[entries] = positionOf(rows ? rows[entry] : entry);
      values[entries++] = value / unit;
    }
    this.terms.at(term).set({ positions: positionBlock, values: valueBlock, entries, origin, unit });
    this.entries += entries;
  }

  /** Sorts the rows by category, so that each category's term is one stretch of them. */
  private addCategories(feature: number, codes: Float64Array): void {
    const { weights } = this.dataset.targets;
    const first = this.starts[feature];
    const means = this.means.subarray(first, this.starts[feature + 1]);
    const cursors = new Int32Array(means.length + 1);
    const lacking: number[] = [];
    for (let row = 0; row < codes.length; row++) {
      const share = (weights ? weights[row] : 1) / this.totalWeight;
      if (codes[row] >= 0) {
        cursors[(codes[row] | 0) + 1]++;
        means[codes[row] | 0] += share;
      } else {
        lacking.push(row);
        this.missingShares[feature] += share;
      }
    }
    for (let code = 0; code < means.length; code++) cursors[code + 1] += cursors[code];
    const sorted = new Int32Array(codes.length);
    for (let row = 0; row < codes.length; row++) if (codes[row] >= 0) sorted[cursors[codes[row] | 0]++] = row;
    const ones = new Float64Array(codes.length).fill(1);
    for (let code = 0, start = 0; code < means.length; start = cursors[code++]) {
      const rows = sorted.subarray(start, cursors[code]);
      const column = { rows, values: ones.subarray(0, rows.length), absent: 0 };
      if (rows.length > DENSE_SHARE * codes.length)
        this.storeDense(first + code, everyValue(column, codes.length), INDICATOR);
      else this.storeSparse(first + code, column, rows.length, INDICATOR);
    }
    if (lacking.length > 0) this.uncategorized.set(feature, lacking);
    // Where training rows lack the category, the others are fitted against them. Otherwise it is an average one.
    else if (this.filling === "mean") this.fills.set(means, first);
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
