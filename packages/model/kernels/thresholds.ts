/** The masks of a column's thresholds. */
import { clearMasks, noRows } from "./bits";
import { BLOCK_ROWS, Channel, MASK_BYTES } from "./layout";
import { bucketsOf, rankInBucket } from "./rank";
import { BUCKETS, EXITS } from "./scratch";

/** Up to here, comparing every row with each cut is quicker than finding each row's rank. */
const FEW_CUTS = 6;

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

/** Sets each row's bit in the mask of its rank. */
function scatterRows(channel: Channel, column: usize, plan: usize, scratch: usize): void {
  const origin = f64x2.splat(channel.origin);
  const scale = f64x2.splat(channel.scale);
  const lastBucket = f64x2.splat(channel.lastBucket);
  for (let offset = 0; offset < BLOCK_ROWS * 8; offset += 16) {
    v128.store(scratch + offset, bucketsOf(v128.load(column + offset), origin, scale, lastBucket), BUCKETS);
  }
  const buckets = plan + channel.buckets;
  const cuts = plan + channel.cuts;
  const firstStep = channel.firstStep;
  const masks = scratch + channel.masks;
  clearMasks(masks, channel.cutCount + 1);
  // Rows eight apart are in different bytes, so that equal values do not wait for each other's stores.
  for (let bit = 0; bit < 8; bit++) {
    const flag = 1 << bit;
    for (let offset = bit * 8, bytes = masks; offset < BLOCK_ROWS * 8; offset += 64, bytes++) {
      const rank = rankInBucket(
        load<f64>(column + offset),
        load<i32>(scratch + offset, BUCKETS),
        buckets,
        cuts,
        firstStep,
      );
      const byte = bytes + (rank << 4);
      store<u8>(byte, i32(load<u8>(byte)) | flag);
    }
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
