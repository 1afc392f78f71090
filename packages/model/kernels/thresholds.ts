/** The masks of a column's thresholds. */
import { clearMasks, noRows, setBit } from "./bits";
import { BLOCK_ROWS, Channel, MASK_BYTES } from "./layout";
import { bucketsOf, LAST_CUTS, rankInBucket } from "./rank";
import { EXITS, RANKS } from "./scratch";

/** Up to here, comparing every row with each cut is quicker than finding each row's rank. */
const FEW_CUTS = 10;

// @inline
function fourAtMost(values: usize, cut: v128): v128 {
  return i32x4.shuffle(f64x2.le(v128.load(values), cut), f64x2.le(v128.load(values, 16), cut), 0, 2, 4, 6);
}

// @inline
function eightAtMost(values: usize, cut: v128): v128 {
  return i16x8.narrow_i32x4_s(fourAtMost(values, cut), fourAtMost(values + 32, cut));
}

function compareRows(column: usize, cut: f64, mask: usize): void {
  const cuts = f64x2.splat(cut);
  for (const end = mask + MASK_BYTES; mask < end; mask += 2, column += 128) {
    store<u16>(mask, i8x16.bitmask(i8x16.narrow_i16x8_s(eightAtMost(column, cuts), eightAtMost(column + 64, cuts))));
  }
}

function findBuckets(channel: Channel, column: usize, target: usize): void {
  const origin = f64x2.splat(channel.origin);
  const scale = f64x2.splat(channel.scale);
  const lastBucket = f64x2.splat(channel.lastBucket);
  for (const end = column + BLOCK_ROWS * 8; column < end; column += 32, target += 16) {
    const low = bucketsOf(v128.load(column), origin, scale, lastBucket);
    const high = bucketsOf(v128.load(column, 16), origin, scale, lastBucket);
    v128.store(target, i32x4.shuffle(low, high, 0, 2, 4, 6));
  }
}

/** Replaces each row's bucket by its rank. */
// @inline
function rankRows(column: usize, ranks: usize, buckets: usize, cuts: usize, bucketCuts: i32): void {
  for (const end = column + BLOCK_ROWS * 8; column < end; column += 16, ranks += 8) {
    const first = rankInBucket(v128.load64_splat(column), load<i32>(ranks), buckets, cuts, bucketCuts);
    const second = rankInBucket(v128.load64_splat(column, 8), load<i32>(ranks, 4), buckets, cuts, bucketCuts);
    store<i32>(ranks, first);
    store<i32>(ranks, second, 4);
  }
}

/** Sets the bits of two of the eight rows that share a byte of each mask. */
// @inline
function markPair(bytes: usize, ranks: usize, bit: i32): void {
  setBit(bytes + load<i32>(ranks + bit * 4) * MASK_BYTES, bit);
  setBit(bytes + load<i32>(ranks + bit * 4, 4) * MASK_BYTES, bit + 1);
}

/** Sets each row's bit in the mask of its rank. Three short passes take two thirds of the time of one long one. */
function scatterRows(channel: Channel, column: usize, plan: usize, scratch: usize): void {
  let ranks = scratch + RANKS;
  findBuckets(channel, column, ranks);
  const buckets = plan + channel.buckets;
  const cuts = plan + channel.cuts;
  // The constant lets the compiler drop the binary search.
  if (channel.bucketCuts == LAST_CUTS) rankRows(column, ranks, buckets, cuts, LAST_CUTS);
  else rankRows(column, ranks, buckets, cuts, channel.bucketCuts);

  let bytes = scratch + channel.masks;
  clearMasks(bytes, channel.cutCount + 1);
  for (const end = bytes + MASK_BYTES; bytes < end; bytes++, ranks += 32) {
    markPair(bytes, ranks, 0);
    markPair(bytes, ranks, 2);
    markPair(bytes, ranks, 4);
    markPair(bytes, ranks, 6);
  }
}

/** Turns the masks of the ranks into those of the conditions: a row is at or below every cut from its rank on. */
// @inline
export function accumulateMasks(channel: Channel, scratch: usize, missing: v128): void {
  const kept = channel.alwaysMissingLeft ? missing : noRows();
  let mask = scratch + channel.masks;
  let withMissing = scratch + channel.masksWithMissing;
  let rows = missing;
  const dropped = v128.xor(missing, kept);
  for (const end = mask + channel.cutCount * MASK_BYTES; mask < end; mask += MASK_BYTES, withMissing += MASK_BYTES) {
    rows = v128.or(rows, v128.load(mask));
    v128.store(withMissing, rows);
    v128.store(mask, v128.xor(rows, dropped));
  }
}

export function thresholdMasks(channel: Channel, column: usize, hasMissing: bool, plan: usize, scratch: usize): void {
  let missing = noRows();
  if (hasMissing) {
    compareRows(column, Infinity, scratch + EXITS);
    missing = v128.not(v128.load(scratch + EXITS));
  }
  if (channel.cutCount > FEW_CUTS) {
    scatterRows(channel, column, plan, scratch);
  } else {
    for (let cut = 0; cut < channel.cutCount; cut++) {
      compareRows(column, load<f64>(plan + channel.cuts + cut * 8), scratch + channel.masks + cut * MASK_BYTES);
    }
  }
  accumulateMasks(channel, scratch, missing);
}
