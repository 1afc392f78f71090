/** Elementary functions on pairs of doubles. They use IEEE arithmetic only, so every engine gives the same bits. */

const MANTISSA_BITS = 52;
const EXPONENT_BIAS: f64 = 1023;
/** Adding this rounds a small double to an integer, which lands in the low bits of the sum. */
const ROUNDER: f64 = 6755399441055744;
const SQRT_HALF_BITS: i64 = 0x3fe6a09e667f3bcd;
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
function clamp(x: v128, low: v128, high: v128): v128 {
  return f64x2.pmin(high, f64x2.pmax(low, x));
}

// @inline
export function first(x: v128): f64 {
  return f64x2.extract_lane(x, 0);
}

// @inline
export function second(x: v128): f64 {
  return f64x2.extract_lane(x, 1);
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

/** Of a positive `x = 2^k × m`, with m within a factor √2 of 1 and ln(m) = 2 artanh((m - 1) / (m + 1)) as a series. */
// @inline
export function log(x: v128): v128 {
  const k = i64x2.shr_s(i64x2.sub(x, i64x2.splat(SQRT_HALF_BITS)), MANTISSA_BITS);
  const m = i64x2.sub(x, i64x2.shl(k, MANTISSA_BITS));
  const s = f64x2.div(f64x2.sub(m, pair(1)), f64x2.add(m, pair(1)));
  const s2 = f64x2.mul(s, s);
  const s4 = f64x2.mul(s2, s2);
  const low = mulAdd(mulAdd(s2, pair(2.0 / 7), pair(2.0 / 5)), s4, mulAdd(s2, pair(2.0 / 3), pair(2)));
  const high = mulAdd(mulAdd(s2, pair(2.0 / 15), pair(2.0 / 13)), s4, mulAdd(s2, pair(2.0 / 11), pair(2.0 / 9)));
  const exponent = f64x2.sub(i64x2.add(k, pair(ROUNDER)), pair(ROUNDER));
  return mulAdd(exponent, pair(Math.LN2), f64x2.mul(s, mulAdd(high, f64x2.mul(s4, s4), low)));
}

/** ln(1 + e^x). */
// @inline
export function softplus(x: v128): v128 {
  return f64x2.add(f64x2.pmax(x, pair(0)), log(f64x2.add(pair(1), exp(f64x2.neg(f64x2.abs(x))))));
}
