import { mix, randomFraction } from "../support/random";
import { flipOrder, sort } from "../support/sort";
import { Span, Structs } from "../support/span";
import { RawColumn } from "./raw-column";

/** A column whose first this many values all differ is sampled at once, without trying to count them all. */
const TELLING_VALUES = 2048;

/** A place in the hash table, which is free while its weight is 0. */
@unmanaged
export class Tally {
  key: i64;
  weight: f64;
}

/** The distinct values of a column with their weights: a hash table while counting, then a sorted list. */
@unmanaged
export class ValueCounts {
  missingWeight: f64;
  /** The most distinct values held. A column with more is sampled. */
  limit: i32;
  /** The table has 2^bits places. */
  bits: i32;
  table: Structs<Tally>;
  /** Those in use. */
  tallies: Span<Tally>;
  count: i32;
  keys: Span<i64>;
  weights: Span<f64>;

  @inline
  value(index: i32): f64 {
    return reinterpret<f64>(flipOrder(this.keys[index]));
  }
}

// @inline
function tallyOf(counts: ValueCounts, key: i64): Tally {
  const table = counts.table;
  const mask = (1 << counts.bits) - 1;
  let place = (((key ^ (key >>> 32)) * 0x9e3779b97f4a7c15) >>> (64 - counts.bits)) as i32;
  while (i32(table[place].key != key) & i32(table[place].weight != 0)) place = (place + 1) & mask;
  return table[place];
}

// @inline
function add(counts: ValueCounts, value: f64, weight: f64): void {
  if (isNaN(value)) {
    counts.missingWeight += weight;
    return;
  }
  // Adding 0 turns -0 into 0.
  const key = flipOrder(reinterpret<i64>(value + 0.0));
  const tally = tallyOf(counts, key);
  const before = tally.weight;
  tally.weight = before + weight;
  if (before != 0) return;
  tally.key = key;
  counts.keys[counts.count] = key;
  counts.tallies[counts.count++] = tally;
}

function freeTable(counts: ValueCounts): void {
  for (let index = 0; index < counts.count; index++) counts.tallies[index].weight = 0;
}

// @inline
function weightOf(column: RawColumn, weights: Span<f64>, index: i32): f64 {
  return weights.exists ? weights[column.rows.exists ? column.rows[index] : index] : 1;
}

/** Counts one value in every `stride`. Returns how far it got, or would get, before the table was full. */
function countSample(counts: ValueCounts, column: RawColumn, weights: Span<f64>, stride: f64): i32 {
  counts.count = 0;
  counts.missingWeight = 0;
  const telling = stride == 1 && column.count > counts.limit ? TELLING_VALUES : -1;
  for (let draw = 0; ; draw++) {
    // Jitter keeps a periodic column from beating with the stride.
    const index = stride == 1 ? draw : (((draw + randomFraction(mix(0, draw))) * stride) as i32);
    if (index >= column.count) break;
    if (counts.count == counts.limit) return index;
    if (draw == telling && counts.count == telling) return counts.limit;
    add(counts, column.values[index], weightOf(column, weights, index) * stride);
  }
  return column.count;
}

/** Lists the column's distinct values in rising order: all of them if they fit, otherwise those of an even sample. */
export function countValues(counts: ValueCounts, column: RawColumn, weights: Span<f64>, rows: i32, total: f64): void {
  for (let stride = 1.0; ;) {
    const reached = countSample(counts, column, weights, stride);
    if (reached == column.count) break;
    freeTable(counts);
    stride *= (1.05 * column.count) / reached;
  }
  if (column.count < rows) {
    let absentWeight = total;
    for (let index = 0; index < column.count; index++) absentWeight -= weightOf(column, weights, index);
    add(counts, column.absentValue, max(absentWeight, f64.MIN_NORMAL_VALUE));
  }
  sort(counts.keys, counts.count);
  for (let index = 0; index < counts.count; index++) {
    counts.weights[index] = tallyOf(counts, counts.keys[index]).weight;
  }
  freeTable(counts);
}
