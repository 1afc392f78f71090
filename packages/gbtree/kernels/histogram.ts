import { BYTE_CODES } from "./column";
import { FeatureBlock, Matrix } from "./matrix";
import { Histogram, noSums, Sums } from "./sums";
import { Span } from "./support/span";

/** A byte column's slots, padded by a cache line so that equal bins of neighbours fall in different cache sets. */
const COLUMN_SLOTS = BYTE_CODES + 4;
const SLOT_BYTES = 16;
const PITCH = COLUMN_SLOTS * SLOT_BYTES;
const ROW_BYTES = 4;
const CACHE_LINE = 64;
/** Rows that take less than this in all stay in the L2 cache. */
const CACHED_BYTES: u64 = 1 << 20;
/** The most byte columns added in one pass over the rows. Each update is one store, and stores set the pace. */
export const PASS_COLUMNS = 16;

export function columnSlots(): i32 {
  return COLUMN_SLOTS;
}

export function passColumns(): i32 {
  return PASS_COLUMNS;
}

function touch(base: usize, stride: usize, rows: Span<i32>, count: i32): i32 {
  let touched = 0;
  for (let cursor = rows.at(0), stop = rows.at(count & ~3); cursor < stop; cursor += 4 * ROW_BYTES) {
    touched +=
      load<i32>(base + load<u32>(cursor) * stride) +
      load<i32>(base + load<u32>(cursor, ROW_BYTES) * stride) +
      load<i32>(base + load<u32>(cursor, 2 * ROW_BYTES) * stride) +
      load<i32>(base + load<u32>(cursor, 3 * ROW_BYTES) * stride);
  }
  return touched;
}

/** Some rows on their way into a histogram. */
@unmanaged
export class RowRun {
  /** At least one. */
  rows: Span<i32>;
  count: i32;
  /** By row number. */
  sums: Span<Sums>;
  /** Keeps the loads that warm the cache from being optimised away. */
  touched: i32;
}

/** WebAssembly cannot prefetch, but the loops that touch scattered rows are short enough to overlap their misses. */
export function beginRun(run: RowRun, matrix: Matrix, rowSums: Span<Sums>, rows: Span<i32>, count: i32): void {
  run.rows = rows;
  run.count = count;
  run.sums = rowSums;
  const stride = matrix.rowStride;
  const inSequence = rows[count - 1] - rows[0] < count + (count >> 2);
  if (inSequence || (matrix.rows as u64) * (stride + SLOT_BYTES) < CACHED_BYTES) return;
  run.touched = touch(rowSums.at(0), SLOT_BYTES, rows, count) + touch(matrix.rowBytes.at(0), stride, rows, count);
  if (stride > CACHE_LINE) run.touched += touch(matrix.rowBytes.at(CACHE_LINE), stride, rows, count);
  if (stride > sizeof<i32>() && CACHE_LINE % stride) {
    run.touched += touch(matrix.rowBytes.at(stride - sizeof<i32>()), stride, rows, count);
  }
}

// @inline
function plus(a: Sums, b: Sums): Sums {
  return i64x2.add(a, b);
}

/** Unrolled by hand, so that each column's offsets become part of an instruction. `width` is constant once inlined. */
// @inline
function addPass(histogram: Histogram, run: RowRun, bytes: usize, stride: usize, width: i32): void {
  const rowSums = run.sums;
  const stop = run.rows.at(run.count);
  let cursor = run.rows.at(0);
  do {
    const row = load<i32>(cursor);
    const codes = bytes + (row as usize) * stride;
    const sums = rowSums[row];
    let slot = histogram.at(load<u8>(codes));
    v128.store(slot, plus(v128.load(slot), sums));
    if (width > 1)
      v128.store((slot = histogram.at(load<u8>(codes, 1))), plus(v128.load(slot, 1 * PITCH), sums), 1 * PITCH);
    if (width > 2)
      v128.store((slot = histogram.at(load<u8>(codes, 2))), plus(v128.load(slot, 2 * PITCH), sums), 2 * PITCH);
    if (width > 3)
      v128.store((slot = histogram.at(load<u8>(codes, 3))), plus(v128.load(slot, 3 * PITCH), sums), 3 * PITCH);
    if (width > 4)
      v128.store((slot = histogram.at(load<u8>(codes, 4))), plus(v128.load(slot, 4 * PITCH), sums), 4 * PITCH);
    if (width > 5)
      v128.store((slot = histogram.at(load<u8>(codes, 5))), plus(v128.load(slot, 5 * PITCH), sums), 5 * PITCH);
    if (width > 6)
      v128.store((slot = histogram.at(load<u8>(codes, 6))), plus(v128.load(slot, 6 * PITCH), sums), 6 * PITCH);
    if (width > 7)
      v128.store((slot = histogram.at(load<u8>(codes, 7))), plus(v128.load(slot, 7 * PITCH), sums), 7 * PITCH);
    if (width > 8)
      v128.store((slot = histogram.at(load<u8>(codes, 8))), plus(v128.load(slot, 8 * PITCH), sums), 8 * PITCH);
    if (width > 9)
      v128.store((slot = histogram.at(load<u8>(codes, 9))), plus(v128.load(slot, 9 * PITCH), sums), 9 * PITCH);
    if (width > 10)
      v128.store((slot = histogram.at(load<u8>(codes, 10))), plus(v128.load(slot, 10 * PITCH), sums), 10 * PITCH);
    if (width > 11)
      v128.store((slot = histogram.at(load<u8>(codes, 11))), plus(v128.load(slot, 11 * PITCH), sums), 11 * PITCH);
    if (width > 12)
      v128.store((slot = histogram.at(load<u8>(codes, 12))), plus(v128.load(slot, 12 * PITCH), sums), 12 * PITCH);
    if (width > 13)
      v128.store((slot = histogram.at(load<u8>(codes, 13))), plus(v128.load(slot, 13 * PITCH), sums), 13 * PITCH);
    if (width > 14)
      v128.store((slot = histogram.at(load<u8>(codes, 14))), plus(v128.load(slot, 14 * PITCH), sums), 14 * PITCH);
    if (width > 15)
      v128.store((slot = histogram.at(load<u8>(codes, 15))), plus(v128.load(slot, 15 * PITCH), sums), 15 * PITCH);
    cursor += ROW_BYTES;
  } while (cursor < stop);
}

/** Adds the rows to the histograms of `width` byte columns. */
export function addBytes(whole: Histogram, run: RowRun, matrix: Matrix, firstByte: i32, width: i32): void {
  const histogram = whole.from(firstByte * COLUMN_SLOTS);
  const bytes = matrix.rowBytes.at(firstByte);
  const stride = matrix.rowStride;
  switch (width) {
    case 1:
      return addPass(histogram, run, bytes, stride, 1);
    case 2:
      return addPass(histogram, run, bytes, stride, 2);
    case 3:
      return addPass(histogram, run, bytes, stride, 3);
    case 4:
      return addPass(histogram, run, bytes, stride, 4);
    case 5:
      return addPass(histogram, run, bytes, stride, 5);
    case 6:
      return addPass(histogram, run, bytes, stride, 6);
    case 7:
      return addPass(histogram, run, bytes, stride, 7);
    case 8:
      return addPass(histogram, run, bytes, stride, 8);
    case 9:
      return addPass(histogram, run, bytes, stride, 9);
    case 10:
      return addPass(histogram, run, bytes, stride, 10);
    case 11:
      return addPass(histogram, run, bytes, stride, 11);
    case 12:
      return addPass(histogram, run, bytes, stride, 12);
    case 13:
      return addPass(histogram, run, bytes, stride, 13);
    case 14:
      return addPass(histogram, run, bytes, stride, 14);
    case 15:
      return addPass(histogram, run, bytes, stride, 15);
    case 16:
      return addPass(histogram, run, bytes, stride, 16);
  }
}

function addWide(histogram: Histogram, run: RowRun, bins: Span<u16>): void {
  const rowSums = run.sums;
  for (let cursor = run.rows.at(0), stop = run.rows.at(run.count); cursor < stop; cursor += ROW_BYTES) {
    const row = load<i32>(cursor);
    const bin = bins[row];
    histogram[bin] = i64x2.add(histogram[bin], rowSums[row]);
  }
}

function addSparse(histogram: Histogram, run: RowRun, starts: Span<i32>, slots: Span<i32>): void {
  for (let index = 0; index < run.count; index++) {
    const row = run.rows[index];
    const sums = run.sums[row];
    for (let cursor = slots.at(starts[row]), stop = slots.at(starts[row + 1]); cursor < stop; cursor += sizeof<i32>()) {
      const slot = load<i32>(cursor);
      histogram[slot] = i64x2.add(histogram[slot], sums);
    }
  }
}

export function addRows(histogram: Histogram, run: RowRun, matrix: Matrix, block: FeatureBlock): void {
  if (block.bytes) addBytes(histogram, run, matrix, block.firstByte, block.bytes);
  else if (block.wideBins.exists) addWide(histogram.from(block.firstSlot), run, block.wideBins);
  else addSparse(histogram, run, matrix.sparseStarts, matrix.sparseSlots);
}

export function clearBlock(histogram: Histogram, block: FeatureBlock): void {
  for (let index = 0; index < block.featureCount; index++) {
    const feature = block.features[index];
    let cursor = histogram.at(feature.firstSlot);
    const stop = histogram.at(feature.firstSlot + feature.slots);
    for (; cursor + 4 * SLOT_BYTES <= stop; cursor += 4 * SLOT_BYTES) {
      v128.store(cursor, noSums());
      v128.store(cursor, noSums(), SLOT_BYTES);
      v128.store(cursor, noSums(), 2 * SLOT_BYTES);
      v128.store(cursor, noSums(), 3 * SLOT_BYTES);
    }
    for (; cursor < stop; cursor += SLOT_BYTES) v128.store(cursor, noSums());
  }
}

// @inline
function combineSlot(target: usize, source: usize, subtract: bool): void {
  const a = v128.load(target);
  const b = v128.load(source);
  v128.store(target, subtract ? i64x2.sub(a, b) : i64x2.add(a, b));
}

// @inline
function combineBlock(target: Histogram, source: Histogram, block: FeatureBlock, subtract: bool): void {
  for (let index = 0; index < block.featureCount; index++) {
    const feature = block.features[index];
    let to = target.at(feature.firstSlot);
    let from = source.at(feature.firstSlot);
    const stop = target.at(feature.firstSlot + feature.slots);
    for (; to + 2 * SLOT_BYTES <= stop; to += 2 * SLOT_BYTES, from += 2 * SLOT_BYTES) {
      combineSlot(to, from, subtract);
      combineSlot(to + SLOT_BYTES, from + SLOT_BYTES, subtract);
    }
    if (to < stop) combineSlot(to, from, subtract);
  }
}

export function addBlock(target: Histogram, source: Histogram, block: FeatureBlock): void {
  combineBlock(target, source, block, false);
}

export function subtractBlock(target: Histogram, source: Histogram, block: FeatureBlock): void {
  combineBlock(target, source, block, true);
}
