/**
 * Four rows at a time in float32, for the two losses that most runs use. It doubles their speed, and a probability
 * needs no more than the seven digits that XGBoost and LightGBM keep. Margins and weights stay in float64.
 */
import { PAIR } from "./rows";

/** Four rows of a column of doubles. */
export const QUAD: usize = 32;

const MANTISSA_BITS = 23;
/** Adding this rounds a small float to an integer, which lands in the low bits of the sum with the exponent's bias. */
const BIASED_ROUNDER: f32 = 12582912 + 127;
/** Past this a probability is 0 or 1 to double precision. Stopping here keeps products clear of slow subnormals. */
const MAX_EXPONENT: f32 = 40;

// @inline
export function quad(value: f32): v128 {
  return f32x4.splat(value);
}

// @inline
export function loadQuad(address: usize): v128 {
  const low = f32x4.demote_f64x2_zero(v128.load(address));
  return v128.shuffle<f64>(low, f32x4.demote_f64x2_zero(v128.load(address, PAIR)), 0, 2);
}

// @inline
function upperPair(values: v128): v128 {
  return f64x2.promote_low_f32x4(v128.shuffle<f64>(values, values, 1, 1));
}

// @inline
export function storeQuad(address: usize, values: v128): void {
  v128.store(address, f64x2.promote_low_f32x4(values));
  v128.store(address, upperPair(values), PAIR);
}

/** V8 builds a vector constant anew at each use, in three instructions. From here it takes one load. */
@unmanaged
export class QuadConstants {
  one: v128;
  lowest: v128;
  highest: v128;
  log2e: v128;
  rounder: v128;
  ln2: v128;
  evenHigh: v128;
  evenLow: v128;
  oddLow: v128;
}

export function fillConstants(constants: QuadConstants): void {
  constants.one = quad(1);
  constants.lowest = quad(-MAX_EXPONENT);
  constants.highest = quad(MAX_EXPONENT);
  constants.log2e = quad(Mathf.LOG2E);
  constants.rounder = quad(BIASED_ROUNDER);
  constants.ln2 = quad(Mathf.LN2);
  constants.evenHigh = quad(12);
  constants.evenLow = quad(120);
  constants.oddLow = quad(60);
}

/** 2^k × e^r, with e^r from the [3/3] Padé polynomials: good to float32 for |r| ≤ ln(2)/2. */
// @inline
export function expQuad(exponent: v128, constants: QuadConstants): v128 {
  const x = f32x4.pmin(f32x4.pmax(exponent, constants.lowest), constants.highest);
  const rounder = constants.rounder;
  const biased = f32x4.add(f32x4.mul(x, constants.log2e), rounder);
  const r = f32x4.sub(x, f32x4.mul(f32x4.sub(biased, rounder), constants.ln2));
  const square = f32x4.mul(r, r);
  const even = f32x4.add(f32x4.mul(square, constants.evenHigh), constants.evenLow);
  const odd = f32x4.mul(r, f32x4.add(square, constants.oddLow));
  return f32x4.mul(f32x4.div(f32x4.add(even, odd), f32x4.sub(even, odd)), i32x4.shl(biased, MANTISSA_BITS));
}
