import { columnNames, columnOf, encodeFeatures, hasNames, rowReader } from "@boostwood/model";
import type { Column, Data, Model } from "@boostwood/model";
import { checkWhole, dataOf, withDefaults } from "./check.js";
import { decodeValue, type FeatureValue } from "./names.js";
import { explainEncoded } from "./shap/explain.js";

export interface Reason {
  readonly feature: string;
  readonly value: FeatureValue;
  /** The SHAP value: how far this feature moved the margin. */
  readonly contribution: number;
}

/** `bias`, the reasons' contributions and `rest` sum to the row's margin. */
export interface RowReasons {
  /** Which of the model's outputs is explained. */
  readonly output: number;
  readonly bias: number;
  /** Strongest first, in either direction. */
  readonly reasons: readonly Reason[];
  /** What all other features add. */
  readonly rest: number;
}

export interface ReasonOptions {
  /** The most reasons for a row. Default: 3. */
  readonly top?: number;
  /** The output to explain. Default: each row's predicted class, or the first output. */
  readonly output?: number;
}

/** A label that the model never saw is encoded as missing, so it has to come from the data. */
function unseenLabelReader(data: Data): (name: string, row: number) => FeatureValue {
  const columns = new Map<string, Column | undefined>();
  return (name, row) => {
    if (!columns.has(name)) {
      columns.set(name, hasNames(data) && columnNames(data).includes(name) ? columnOf(data, name) : undefined);
    }
    const column = columns.get(name);
    if (column?.type === "category") return column.labels[column.codes[row]] ?? null;
    return column && !Number.isNaN(column.values[row]) ? column.values[row] : null;
  };
}

/** The positions of the `count` values furthest from zero, leaving out zeros. Ties go to the earlier. */
function strongest(values: Float64Array, count: number): number[] {
  const chosen: number[] = [];
  for (let position = 0; position < values.length; position++) {
    const size = Math.abs(values[position]);
    let rank = chosen.length;
    while (rank > 0 && Math.abs(values[chosen[rank - 1]]) < size) rank--;
    if (size === 0 || rank >= count) continue;
    chosen.splice(rank, 0, position);
    if (chosen.length > count) chosen.pop();
  }
  return chosen;
}

const sum = (values: Float64Array): number => values.reduce((total, value) => total + value, 0);

/** For each row, the features that moved its margin most. */
export function reasons(model: Model, data: Data, options: ReasonOptions = {}): RowReasons[] {
  const { schema } = dataOf(model);
  const { top, output: chosen } = withDefaults<ReasonOptions>(options, { top: 3, output: undefined });
  checkWhole("top", top!, 1);
  if (chosen !== undefined) checkWhole("output", chosen, 0, model.outputs - 1);
  const features = encodeFeatures(schema, data);
  const values = explainEncoded(model.data, features);
  const width = schema.features.length + 1;
  const read = rowReader(features);
  const readUnseen = unseenLabelReader(data);

  return Array.from({ length: features.rows }, (_, row) => {
    const valuesOf = (output: number): Float64Array =>
      values.subarray((row * model.outputs + output) * width, (row * model.outputs + output + 1) * width);
    let output = chosen ?? 0;
    for (let rival = 1; chosen === undefined && model.classes && rival < model.outputs; rival++) {
      if (sum(valuesOf(rival)) > sum(valuesOf(output))) output = rival;
    }
    const contributions = valuesOf(output).subarray(0, -1);
    const cells = read(row);
    const found = strongest(contributions, top!).map((index): Reason => {
      const feature = schema.features[index];
      const contribution = contributions[index];
      contributions[index] = 0;
      const known = decodeValue(feature, cells[index]);
      const value = known ?? (feature.type === "category" ? readUnseen(feature.name, row) : null);
      return { feature: feature.name, value, contribution };
    });
    return { output, bias: valuesOf(output)[width - 1], reasons: found, rest: sum(contributions) };
  });
}
