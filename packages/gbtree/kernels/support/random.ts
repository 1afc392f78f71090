/** Random numbers are hashes of what they are for, so that no draw depends on which thread makes it, or when. */

/** What a seed is derived for. */
export const enum Purpose {
  Tree,
  TreeColumns,
  LevelColumns,
  NodeColumns,
  Threshold,
  Noise,
  Rows,
  Dropout,
}

const KEY_FACTOR = 0x9e3779b9;
const FIRST_FACTOR = 0x21f0aaad;
const SECOND_FACTOR = 0x735a2d97;

// @inline
export function mix(seed: u32, key: i32): u32 {
  let bits = seed + (key as u32) * (KEY_FACTOR as u32);
  bits = (bits ^ (bits >> 16)) * FIRST_FACTOR;
  bits = (bits ^ (bits >> 15)) * SECOND_FACTOR;
  return bits ^ (bits >> 15);
}

/** Four numbers from 0 up to 1, one for each key: the top 24 bits of its mix. */
// @inline
export function randomFractions(seed: u32, keys: v128): v128 {
  let bits = i32x4.add(i32x4.splat(seed), i32x4.mul(keys, i32x4.splat(KEY_FACTOR as i32)));
  bits = i32x4.mul(v128.xor(bits, i32x4.shr_u(bits, 16)), i32x4.splat(FIRST_FACTOR));
  bits = i32x4.mul(v128.xor(bits, i32x4.shr_u(bits, 15)), i32x4.splat(SECOND_FACTOR));
  return f32x4.mul(f32x4.convert_i32x4_s(i32x4.shr_u(bits, 8)), f32x4.splat(1.0 / 16777216));
}

// @inline
export function derive(seed: u32, purpose: Purpose, key: i32): u32 {
  return mix(mix(mix(seed, 1), purpose), key);
}

/** An integer from 0 up to `limit`. */
// @inline
export function randomBelow(bits: u32, limit: i32): i32 {
  return (((bits as u64) * (limit as u64)) >> 32) as i32;
}

/** A number from 0 up to 1. */
// @inline
export function randomFraction(bits: u32): f64 {
  return ((bits >> 1) as i32 as f64) * (1.0 / 2147483648.0);
}

/** Close to a standard normal: the sum of four bytes, centred and scaled. */
export function randomNormal(bits: u32): f64 {
  const sum = (bits & 255) + ((bits >> 8) & 255) + ((bits >> 16) & 255) + (bits >> 24);
  return ((sum as f64) - 510.0) / 147.8;
}
