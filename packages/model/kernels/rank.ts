/** A value's rank is the number of cuts below it. A table of buckets leaves about two comparisons to make. */
import { Channel } from "./layout";

/** Adding 2^52 rounds a small number and leaves it in the low bits, faster than any conversion. */
const ROUNDER: f64 = 4503599627370496;

/** NaN falls into bucket 0. */
// @inline
export function bucketsOf(values: v128, origin: v128, scale: v128, lastBucket: v128): v128 {
  const position = f64x2.mul(f64x2.sub(values, origin), scale);
  return f64x2.add(f64x2.pmin(lastBucket, f64x2.pmax(f64x2.splat(0), position)), f64x2.splat(ROUNDER));
}

// @inline
export function rankInBucket(value: f64, bucket: i32, buckets: usize, cuts: usize, firstStep: i32): i32 {
  let rank = load<i32>(buckets + (bucket << 2));
  for (let step = firstStep; step > 2; step >>= 1)
    rank += step & -i32(value > load<f64>(cuts + ((rank + step - 1) << 3)));
  const next = cuts + (rank << 3);
  return rank + i32(value > load<f64>(next)) + i32(value > load<f64>(next, 8)) + i32(value > load<f64>(next, 16));
}

// @inline
export function rankOf(value: f64, channel: Channel, plan: usize): i32 {
  const bucket = bucketsOf(
    f64x2.splat(value),
    f64x2.splat(channel.origin),
    f64x2.splat(channel.scale),
    f64x2.splat(channel.lastBucket),
  );
  return rankInBucket(
    value,
    i32x4.extract_lane(bucket, 0),
    plan + channel.buckets,
    plan + channel.cuts,
    channel.firstStep,
  );
}
