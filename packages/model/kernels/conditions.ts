/** From a block of rows to the mask of every condition that the trees test. */
import { addRow, clearMasks, noRows } from "./bits";
import { membersOf, setMasks } from "./categories";
import { BLOCK_ROWS, Channel, Job, MASK_BYTES, Presence } from "./layout";
import { rankOf } from "./rank";
import { COLUMN } from "./scratch";
import { accumulateMasks, thresholdMasks } from "./thresholds";

// @inline
function channelAt(job: Job, index: i32): Channel {
  return changetype<Channel>(job.plan + job.channels + index * offsetof<Channel>());
}

/** Copies a column of the block into `target` as f64, and tells whether it holds NaN. */
function gatherColumn(source: usize, stride: usize, isFloat32: bool, target: usize): bool {
  let missing = noRows();
  const end = target + BLOCK_ROWS * 8;
  if (isFloat32) {
    for (; target < end; target += 32, source += 4 * stride) {
      const low = f64x2.promote_low_f32x4(v128.load32_lane(source + stride, v128.load32_zero(source), 1));
      const high = f64x2.promote_low_f32x4(
        v128.load32_lane(source + 3 * stride, v128.load32_zero(source + 2 * stride), 1),
      );
      missing = v128.or(missing, v128.or(f64x2.ne(low, low), f64x2.ne(high, high)));
      v128.store(target, low);
      v128.store(target, high, 16);
    }
  } else {
    for (; target < end; target += 16, source += 2 * stride) {
      const pair = v128.load64_lane(source + stride, v128.load64_zero(source), 1);
      missing = v128.or(missing, f64x2.ne(pair, pair));
      v128.store(target, pair);
    }
  }
  return v128.any_true(missing);
}

export function denseConditions(job: Job, firstRow: i32, scratch: usize): void {
  const plan = job.plan;
  const column = scratch + COLUMN;
  for (let index = 0; index < job.channelCount; index++) {
    const channel = channelAt(job, index);
    const source = job.values + firstRow * job.rowStride + channel.column * job.columnStride;
    const hasMissing = gatherColumn(source, job.rowStride, job.isFloat32, column);
    if (channel.setCount == 0) {
      thresholdMasks(channel, column, hasMissing, plan, scratch);
      continue;
    }
    for (let row = 0; row < BLOCK_ROWS; row++) {
      store<usize>(scratch + channel.state + row * 4, membersOf(load<f64>(column + row * 8), channel, plan));
    }
    setMasks(channel, scratch);
  }
}

// @inline
function startSparse(channel: Channel, absent: f64, plan: usize, scratch: usize): void {
  if (channel.setCount == 0) {
    clearMasks(scratch + channel.masks, channel.cutCount + 1);
    clearMasks(scratch + channel.state, 2);
  } else {
    const members = membersOf(absent, channel, plan);
    for (let row = 0; row < BLOCK_ROWS; row++) store<usize>(scratch + channel.state + row * 4, members);
  }
}

// @inline
function addEntry(channel: Channel, row: i32, value: f64, plan: usize, scratch: usize): void {
  const state = scratch + channel.state;
  if (channel.setCount == 0) {
    addRow(scratch + channel.masks + rankOf(value, channel, plan) * MASK_BYTES, row);
    addRow(state + offsetof<Presence>("stored"), row);
    if (value != value) addRow(state + offsetof<Presence>("missing"), row);
  } else {
    store<usize>(state + row * 4, membersOf(value, channel, plan));
  }
}

// @inline
function finishSparse(channel: Channel, absent: f64, plan: usize, scratch: usize): void {
  if (channel.setCount == 0) {
    const presence = changetype<Presence>(scratch + channel.state);
    const absentRows = v128.not(presence.stored);
    const mask = scratch + channel.masks + rankOf(absent, channel, plan) * MASK_BYTES;
    v128.store(mask, v128.or(v128.load(mask), absentRows));
    accumulateMasks(channel, scratch, absent == absent ? presence.missing : v128.or(presence.missing, absentRows));
  } else {
    setMasks(channel, scratch);
  }
}

/** Only stored entries are ranked: the absent ones of a column share one rank, and so one mask. */
export function sparseConditions(job: Job, firstRow: i32, rows: i32, scratch: usize): void {
  const plan = job.plan;
  const channelsEnd = changetype<usize>(channelAt(job, job.channelCount));
  const firstEntry = load<i32>(job.rowStarts);
  for (let index = 0; index < job.channelCount; index++) startSparse(channelAt(job, index), job.absent, plan, scratch);
  for (let row = 0; row < rows; row++) {
    const starts = job.rowStarts + (firstRow + row) * 4;
    for (let entry = load<i32>(starts) - firstEntry, end = load<i32>(starts, 4) - firstEntry; entry < end; entry++) {
      const column = load<u32>(job.indices + entry * 4);
      const offset = column < u32(job.columnCount) ? load<usize>(plan + job.channelOfColumn + column * 4) : 0;
      if (offset == 0) continue;
      const value = job.isFloat32 ? f64(load<f32>(job.values + entry * 4)) : load<f64>(job.values + entry * 8);
      let channel = plan + offset;
      do {
        addEntry(changetype<Channel>(channel), row, value, plan, scratch);
        channel += offsetof<Channel>();
      } while (channel < channelsEnd && changetype<Channel>(channel).column == column);
    }
  }
  for (let index = 0; index < job.channelCount; index++) finishSparse(channelAt(job, index), job.absent, plan, scratch);
}
