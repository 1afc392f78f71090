/** Repeated random splits, and what they say about the difference between two settings. */
import { seededRandom } from "../shapes.js";
import type { Split } from "../tables.js";

const TEST_SHARE = 0.2;
/** The fewest splits for which `studentQuantile` holds. */
export const MIN_SPLITS = 5;

/** Draws at most `mostRows` rows and holds a fifth of them out, without regard to class. */
export function randomSplit(rows: number, seed: number, mostRows = rows): Split {
  const keys = Float64Array.from({ length: rows }, seededRandom(seed).uniform);
  const drawn = Int32Array.from(keys.keys())
    .sort((a, b) => keys[a] - keys[b])
    .subarray(0, mostRows);
  const tested = Math.ceil(TEST_SHARE * drawn.length);
  return { train: drawn.slice(tested).sort(), test: drawn.slice(0, tested).sort() };
}

export function mean(values: ArrayLike<number>): number {
  return Array.from(values).reduce((sum, value) => sum + value, 0) / values.length;
}

/** The 97.5% point of Student's t by its Cornish–Fisher series: within 0.3% from four degrees of freedom up. */
function studentQuantile(freedom: number): number {
  return 1.96 + 2.3723 / freedom + 2.8225 / freedom ** 2 + 2.5558 / freedom ** 3;
}

export interface Difference {
  readonly mean: number;
  /** Half the width of the 95% interval. */
  readonly margin: number;
}

/**
 * `changed` less `baseline`, split by split. Splits share rows, so more of them cannot shrink the interval to nothing:
 * the variance has Nadeau and Bengio's correction.
 */
export function pairedDifference(changed: readonly number[], baseline: readonly number[]): Difference {
  const differences = changed.map((value, split) => value - baseline[split]);
  const { length } = differences;
  const centre = mean(differences);
  const variance = (mean(differences.map((difference) => (difference - centre) ** 2)) * length) / (length - 1);
  const inflation = 1 / length + TEST_SHARE / (1 - TEST_SHARE);
  return { mean: centre, margin: studentQuantile(length - 1) * Math.sqrt(variance * inflation) };
}

/** The difference in percent of the baseline's mean, in bold where its interval leaves out zero. */
export function percentChange(changed: readonly number[], baseline: readonly number[]): string {
  const difference = pairedDifference(changed, baseline);
  const [change, margin] = [difference.mean, difference.margin].map((value) => (100 * value) / mean(baseline));
  const digits = Math.max(Math.abs(change), margin) < 10 ? 1 : 0;
  const size = Math.abs(change).toFixed(digits);
  if (Number(size) === 0) return `${size} ± ${margin.toFixed(digits)}`;
  const text = `${change < 0 ? "−" : "+"}${size} ± ${margin.toFixed(digits)}`;
  return Math.abs(change) > margin ? `**${text}**` : text;
}
