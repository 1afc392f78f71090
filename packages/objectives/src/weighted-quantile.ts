import { entries, sortRun, spareFor } from "./order.js";

/** Fewer candidates than this are sorted. */
const SORT_LIMIT = 24;
const MAX_BUCKETS = 1024;

/**
 * Weighted quantiles in linear time, by keeping only the bucket that holds the answer until few values are left.
 *
 * The answer is the mean value over a window of cumulative weight as wide as the mean weight. With equal weights that
 * is the usual interpolation at position (n - 1) × alpha.
 */
export class QuantileFinder {
  private candidates = entries(0);
  private spare = spareFor(0);
  private bucketOf = new Int32Array(0);
  private readonly buckets = new Float64Array(MAX_BUCKETS + 1);
  private count = 0;
  private low = 0;
  private high = 0;
  /** How much of the candidates' weight, from the highest value down, comes before the window. */
  private skipped = 0;

  /** The quantile of label - margin over `rows`. */
  find(alpha: number, rows: Int32Array, labels: Float64Array, margins: Float64Array, weights?: Float64Array): number {
    if (rows.length === 0) return 0;
    const total = this.gather(rows, labels, margins, weights);
    const width = total / rows.length;
    this.skipped = (1 - alpha) * (total - width);
    let narrowing = true;
    while (narrowing && this.count > SORT_LIMIT) narrowing = this.narrow(width, weights);
    return this.low === this.high ? this.low : this.average(width, weights);
  }

  private gather(rows: Int32Array, labels: Float64Array, margins: Float64Array, weights?: Float64Array): number {
    if (rows.length > this.bucketOf.length) {
      this.candidates = entries(rows.length);
      this.bucketOf = new Int32Array(rows.length);
    }
    const { values, indices } = this.candidates;
    let low = Infinity;
    let high = -Infinity;
    for (let index = 0; index < rows.length; index++) {
      const row = rows[index];
      const value = labels[row] - margins[row];
      values[index] = value;
      if (value < low) low = value;
      if (value > high) high = value;
    }
    this.count = rows.length;
    this.low = low;
    this.high = high;
    if (!weights) return rows.length;
    indices.set(rows);
    let total = 0;
    for (let index = 0; index < rows.length; index++) total += weights[rows[index]];
    return total;
  }

  /** Drops the buckets outside the window. False if that could not drop any. */
  private narrow(width: number, weights: Float64Array | undefined): boolean {
    const { buckets, bucketOf, count, high } = this;
    const { values, indices } = this.candidates;
    const lastBucket = Math.min(count >> 2, MAX_BUCKETS);
    const scale = lastBucket / (high - this.low);
    if (!(scale > 0 && scale < Infinity)) return false;
    for (let bucket = 0; bucket <= lastBucket; bucket++) buckets[bucket] = 0;
    // Apart from the counting, whose stores would otherwise hold up the next value's arithmetic.
    for (let index = 0; index < count; index++) bucketOf[index] = (high - values[index]) * scale;
    if (weights) for (let index = 0; index < count; index++) buckets[bucketOf[index]] += weights[indices[index]];
    else for (let index = 0; index < count; index++) buckets[bucketOf[index]]++;

    let first = 0;
    while (first < lastBucket && buckets[first] <= this.skipped) this.skipped -= buckets[first++];
    let last = first;
    for (let held = buckets[first]; last < lastBucket && held < this.skipped + width;) held += buckets[++last];

    let kept = 0;
    this.low = Infinity;
    this.high = -Infinity;
    for (let index = 0; index < count; index++) {
      // One unsigned comparison, which is rarely true, in place of two that are coin tosses.
      if ((bucketOf[index] - first) >>> 0 > last - first) continue;
      const value = values[index];
      if (value < this.low) this.low = value;
      if (value > this.high) this.high = value;
      values[kept] = value;
      indices[kept++] = indices[index];
    }
    this.count = kept;
    return kept < count;
  }

  private average(width: number, weights: Float64Array | undefined): number {
    if (this.count > this.spare.values.length) this.spare = spareFor(this.count);
    sortRun(this.candidates, this.spare, 0, this.count);
    const { values, indices } = this.candidates;
    // Walking down from the highest value, each step counts by the share of the window that lies beyond it.
    let result = values[0];
    let passed = -this.skipped;
    for (let index = 1; index < this.count; index++) {
      passed += weights ? weights[indices[index - 1]] : 1;
      if (passed >= width) break;
      result = passed <= 0 ? values[index] : result + (values[index] - values[index - 1]) * (1 - passed / width);
    }
    return result;
  }
}
