/** Elementary functions on pairs of doubles. They use IEEE arithmetic only, so every engine gives the same bits. */

const MANTISSA_BITS = 52;
const EXPONENT_BIAS: f64 = 1023;
/** Adding this rounds a small double to an integer, which lands in the low bits of the sum. */
const ROUNDER: f64 = 6755399441055744;
/** exp saturates here, so that a product of two results, or a sum of many, stays finite and normal. */
const MAX_EXPONENT: f64 = 300;

// @inline
export function pair(value: f64): v128 {
  return f64x2.splat(value);
}

/** `a × b + c`. */
// @inline
export function mulAdd(a: v128, b: v128, c: v128): v128 {
  return f64x2.add(f64x2.mul(a, b), c);
}

// @inline
export function clamp(x: v128, low: v128, high: v128): v128 {
  return f64x2.pmin(high, f64x2.pmax(low, x));
}

// @inline
export function sumOfLanes(x: v128): f64 {
  return f64x2.extract_lane(x, 0) + f64x2.extract_lane(x, 1);
}

/** 2^k × e^r, with e^r from the [5/5] Padé polynomials: good to about 1e-15 for |r| ≤ ln(2)/2. */
// @inline
export function exp(exponent: v128): v128 {
  const x = clamp(exponent, pair(-MAX_EXPONENT), pair(MAX_EXPONENT));
  const biased = mulAdd(x, pair(Math.LOG2E), pair(ROUNDER + EXPONENT_BIAS));
  const k = f64x2.sub(biased, pair(ROUNDER + EXPONENT_BIAS));
  const r = f64x2.sub(x, f64x2.mul(k, pair(Math.LN2)));
  const square = f64x2.mul(r, r);
  const even = mulAdd(mulAdd(square, pair(30), pair(3360)), square, pair(30240));
  const odd = f64x2.mul(r, mulAdd(f64x2.add(square, pair(420)), square, pair(15120)));
  return f64x2.mul(f64x2.div(f64x2.add(even, odd), f64x2.sub(even, odd)), i64x2.shl(biased, MANTISSA_BITS));
}
