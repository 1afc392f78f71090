import type { Dataset } from "@boostwood/core";
import { rowReader } from "@boostwood/model";
import { MAX_BINS, type TreeSettings } from "../options.js";

/** How a feature's values map to bins. */
export interface FeatureBins {
  readonly categorical: boolean;
  /** The thresholds between a number's bins, or the codes of the categories that have a bin. Rising. */
  readonly cuts: Float64Array;
}

/** Bins that are known, or a limit on those still to be found from a numeric column's values. */
export type BinPlan = FeatureBins | { readonly maxBins: number };

/** One bin is for missing values, and one for the categories that get none of their own. */
const MAX_CATEGORY_BINS = MAX_BINS - 2;
const MAX_CODE = 2 ** 31 - 1;

export function planBins(dataset: Dataset, { maxBins, maxBinsByColumn }: TreeSettings): BinPlan[] {
  const { features, crosses = [] } = dataset.schema;
  const categories = (count: number, index: number): FeatureBins => ({
    categorical: true,
    cuts: count <= MAX_CATEGORY_BINS ? new Float64Array(count).map((_, code) => code) : commonestCodes(dataset, index),
  });
  return [
    ...features.map((feature, index) => {
      if (feature.type === "number") return { maxBins: maxBinsByColumn?.get(index) ?? maxBins };
      return categories(feature.type === "category" ? feature.labels.length : Infinity, index);
    }),
    ...crosses.map((cross, index) =>
      categories(cross.combinations.length / cross.features.length, features.length + index),
    ),
  ];
}

function commonestCodes({ features }: Dataset, feature: number): Float64Array {
  const readRow = rowReader(features);
  const counts = new Map<number, number>();
  for (let row = 0; row < features.rows; row++) {
    const code = features.kind === "columns" ? features.values[feature][row] : readRow(row)[feature];
    if (code >= 0 && code <= MAX_CODE) counts.set(code, (counts.get(code) ?? 0) + 1);
  }
  const commonest = [...counts].sort(([, a], [, b]) => b - a).slice(0, MAX_CATEGORY_BINS);
  return Float64Array.from(commonest, ([code]) => code).sort();
}
