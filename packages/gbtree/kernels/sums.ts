/**
 * The sums of some rows, as two 64-bit integers in one vector: the gradient, then the hessian with the row count in
 * its low bits. Both are shifted to the top of their lanes, so that 32 bits of each give a coarse copy.
 * Integer sums are exact, so no model depends on the order in which threads add rows up.
 */
import { Span } from "./support/span";

export type Sums = v128;
export type Histogram = Span<Sums>;
export const SLOT_BYTES = 16;
export const GRADIENT_SHIFT = 12;

/** Adding this to a float below 2^51 rounds it to an integer, which then stands in the low bits of the result. */
export const ROUNDER: f64 = 6755399441055744.0;

// @inline
export function noSums(): Sums {
  return i64x2(0, 0);
}

// @inline
export function gradientOf(sums: Sums): f64 {
  return (i64x2.extract_lane(sums, 0) >> GRADIENT_SHIFT) as f64;
}

// @inline
export function hessianOf(sums: Sums, countBits: i32): f64 {
  return (i64x2.extract_lane(sums, 1) >>> countBits) as f64;
}

// @inline
export function countOf(sums: Sums, countBits: i32): i32 {
  return i32x4.extract_lane(sums, 2) & ((1 << countBits) - 1);
}

// @inline
export function hasRows(sums: Sums): bool {
  return v128.any_true(sums);
}

export function sumBins(bins: Histogram, count: i32): Sums {
  let total = noSums();
  let cursor = bins.at(0);
  for (const stop = bins.at(count & ~3); cursor < stop; cursor += 4 * SLOT_BYTES) {
    const first = i64x2.add(v128.load(cursor), v128.load(cursor, SLOT_BYTES));
    const second = i64x2.add(v128.load(cursor, 2 * SLOT_BYTES), v128.load(cursor, 3 * SLOT_BYTES));
    total = i64x2.add(total, i64x2.add(first, second));
  }
  for (const stop = bins.at(count); cursor < stop; cursor += SLOT_BYTES) total = i64x2.add(total, v128.load(cursor));
  return total;
}

// @inline
export function firstLanes(a: v128, b: v128): v128 {
  return v128.shuffle<i64>(a, b, 0, 2);
}

// @inline
export function secondLanes(a: v128, b: v128): v128 {
  return v128.shuffle<i64>(a, b, 1, 3);
}

// @inline
export function sumLanes(lanes: v128): f64 {
  return f64x2.extract_lane(lanes, 0) + f64x2.extract_lane(lanes, 1);
}
