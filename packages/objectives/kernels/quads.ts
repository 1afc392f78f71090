/**
 * Four rows at a time in float32, for the two losses that most runs use. It doubles their speed, and a probability
 * needs no more than the seven digits that XGBoost and LightGBM keep. Margins and weights stay in float64.
 */
import { emit, PAIR, RowJob } from "./rows";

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
export function emitQuad(job: RowJob, at: usize, gradient: v128, hessian: v128, columnOffset: usize = 0): void {
  if (!job.weights && at + QUAD <= job.columnBytes) {
    const gradients = job.gradients + columnOffset + at;
    const hessians = job.hessians + columnOffset + at;
    v128.store(gradients, f64x2.promote_low_f32x4(gradient));
    v128.store(gradients, upperPair(gradient), PAIR);
    v128.store(hessians, f64x2.promote_low_f32x4(hessian));
    v128.store(hessians, upperPair(hessian), PAIR);
  } else {
    emit(job, at, f64x2.promote_low_f32x4(gradient), f64x2.promote_low_f32x4(hessian), columnOffset);
    if (at + PAIR < job.columnBytes) emit(job, at + PAIR, upperPair(gradient), upperPair(hessian), columnOffset);
  }
}

/** 2^k × e^r, with e^r from the [3/3] Padé polynomials: good to float32 for |r| ≤ ln(2)/2. */
// @inline
export function expQuad(exponent: v128): v128 {
  const x = f32x4.pmin(f32x4.pmax(exponent, quad(-MAX_EXPONENT)), quad(MAX_EXPONENT));
  const biased = f32x4.add(f32x4.mul(x, quad(Mathf.LOG2E)), quad(BIASED_ROUNDER));
  const r = f32x4.sub(x, f32x4.mul(f32x4.sub(biased, quad(BIASED_ROUNDER)), quad(Mathf.LN2)));
  const square = f32x4.mul(r, r);
  const even = f32x4.add(f32x4.mul(square, quad(12)), quad(120));
  const odd = f32x4.mul(r, f32x4.add(square, quad(60)));
  return f32x4.mul(f32x4.div(f32x4.add(even, odd), f32x4.sub(even, odd)), i32x4.shl(biased, MANTISSA_BITS));
}
