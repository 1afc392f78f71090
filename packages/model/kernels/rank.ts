/** A value's rank is the number of cuts below it. A table of buckets mostly leaves one vector comparison to make. */
import { Channel } from "./layout";

/** Adding 2^52 rounds a small number and leaves it in the low bits, faster than any conversion. */
const ROUNDER: f64 = 4503599627370496;
/** A search ends by comparing the value with this many cuts at once. */
export const LAST_CUTS: i32 = 4;

/** NaN falls into bucket 0. */
// @inline
export function bucketsOf(values: v128, origin: v128, scale: v128, lastBucket: v128): v128 {
  const position = f64x2.mul(f64x2.sub(values, origin), scale);
  return f64x2.add(f64x2.pmin(lastBucket, f64x2.pmax(f64x2.splat(0), position)), f64x2.splat(ROUNDER));
}

/** `value` fills both lanes. */
// @inline
export function rankInBucket(value: v128, bucket: i32, buckets: usize, cuts: usize, bucketCuts: i32): i32 {
  let rank = load<i32>(buckets + (bucket << 2));
  for (let step = bucketCuts >> 1; step >= LAST_CUTS; step >>= 1) {
    rank += step & -i32(f64x2.extract_lane(value, 0) > load<f64>(cuts + ((rank + step - 1) << 3)));
  }
  const next = cuts + (rank << 3);
  const below = i32x4.shuffle(f64x2.lt(v128.load(next), value), f64x2.lt(v128.load(next, 16), value), 0, 2, 4, 6);
  return rank + popcnt(i32x4.bitmask(below));
}

// @inline
export function rankOf(value: f64, channel: Channel, plan: usize): i32 {
  const both = f64x2.splat(value);
  const buckets = bucketsOf(
    both,
    f64x2.splat(channel.origin),
    f64x2.splat(channel.scale),
    f64x2.splat(channel.lastBucket),
  );
  const bucket = i32x4.extract_lane(buckets, 0);
  return rankInBucket(both, bucket, plan + channel.buckets, plan + channel.cuts, channel.bucketCuts);
}
