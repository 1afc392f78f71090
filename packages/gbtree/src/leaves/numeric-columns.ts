import type { FeatureMatrix, FloatArray } from "@boostwood/model";

/** One feature's raw values, in place: row `r` is at `offset + r × stride`. */
export interface NumericColumn {
  readonly values: FloatArray;
  readonly offset: number;
  readonly stride: number;
}

export function numericColumn(features: FeatureMatrix, feature: number): NumericColumn {
  if (features.kind === "sparse") throw new Error('"linearLeaves" needs dense rows, but these are sparse.');
  if (features.kind === "columns") return { values: features.values[feature], offset: 0, stride: 1 };
  return { values: features.values, offset: feature, stride: features.columns };
}
