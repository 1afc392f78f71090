/** Categorical columns and their combinations as whole numbers. */
import { rowReader, type Cross, type FeatureMatrix, type FloatArray, type Schema } from "@boostwood/model";

/** Level 0 is missing or unseen, and any other is a code plus 1. */
export interface Levels {
  readonly ofRow: Int32Array;
  readonly count: number;
}

export function columnsOf(features: FeatureMatrix): readonly FloatArray[] {
  if (features.kind === "columns") return features.values;
  const { rows, columns } = features;
  const values = Array.from({ length: columns }, () => new Float64Array(rows));
  const readRow = rowReader(features);
  for (let row = 0; row < rows; row++) readRow(row).forEach((value, column) => (values[column][row] = value));
  return values;
}

/** How many categories each feature and each cross has. A number has none. */
export function categoryCounts({ features, crosses = [] }: Schema): number[] {
  return [
    ...features.map((feature) => (feature.type === "category" ? feature.labels.length : 0)),
    ...crosses.map((cross) => cross.combinations.length / cross.features.length),
  ];
}

export function levelsOf(codes: ArrayLike<number>, categories: number): Levels {
  const ofRow = new Int32Array(codes.length);
  for (let row = 0; row < ofRow.length; row++) ofRow[row] = codes[row] >= 0 ? codes[row] + 1 : 0;
  return { ofRow, count: categories + 1 };
}

/** Numbers the pairs of levels that occur, from 1 and in order of appearance. */
export function combine(a: Levels, b: Levels): Levels {
  const numbers = new Map<number, number>();
  const ofRow = new Int32Array(a.ofRow.length);
  for (let row = 0; row < ofRow.length; row++) {
    const key = a.ofRow[row] * b.count + b.ofRow[row];
    let number = numbers.get(key);
    if (number === undefined) numbers.set(key, (number = numbers.size + 1));
    ofRow[row] = number;
  }
  return { ofRow, count: numbers.size + 1 };
}

/** Lists the combinations of some features that occur. */
export function toCross(features: readonly number[], byFeature: ReadonlyMap<number, Levels>): Cross {
  const levels = features.map((feature) => byFeature.get(feature)!).reduce(combine);
  const combinations = new Int32Array((levels.count - 1) * features.length);
  features.forEach((feature, place) => {
    const { ofRow } = byFeature.get(feature)!;
    levels.ofRow.forEach((level, row) => (combinations[(level - 1) * features.length + place] = ofRow[row] - 1));
  });
  return { features, combinations };
}
