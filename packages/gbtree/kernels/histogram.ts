/** Adds rows into histograms. */
import { BYTE_CODES } from "./column";
import { FeatureBlock, Matrix } from "./matrix";
import { Histogram, SLOT_BYTES, Sums } from "./sums";
import { ROW_BYTES, Span } from "./support/span";

/** A byte column's slots, padded by a cache line so that equal bins of neighbours fall in different cache sets. */
const COLUMN_SLOTS = BYTE_CODES + 4;
const PITCH = COLUMN_SLOTS * SLOT_BYTES;
const CACHE_LINE = 64;
/** Rows that take less than this in all stay in a near cache. */
const CACHED_BYTES: u64 = 4 << 20;
/** The most byte columns added in one pass over the rows. Fewer would fit the L1 cache, but are slower. */
const PASS_COLUMNS = 16;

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

// @inline
export function beginRun(run: RowRun, rowSums: Span<Sums>, rows: Span<i32>, count: i32): void {
  run.rows = rows;
  run.count = count;
  run.sums = rowSums;
}

/** WebAssembly cannot prefetch, but the loops that touch scattered rows are short enough to overlap their misses. */
export function warmCache(run: RowRun, matrix: Matrix): void {
  const rows = run.rows;
  const count = run.count;
  const stride = matrix.rowStride;
  const inSequence = rows[count - 1] - rows[0] < 2 * count;
  if (inSequence || (matrix.rows as u64) * (stride + SLOT_BYTES) < CACHED_BYTES) return;
  run.touched = touch(run.sums.at(0), SLOT_BYTES, rows, count) + touch(matrix.rowBytes.at(0), stride, rows, count);
  if (stride > CACHE_LINE) run.touched += touch(matrix.rowBytes.at(CACHE_LINE), stride, rows, count);
  if (stride > sizeof<i32>() && CACHE_LINE % stride) {
    run.touched += touch(matrix.rowBytes.at(stride - sizeof<i32>()), stride, rows, count);
  }
}

/**
 * Each row and each code is loaded ahead of the store before it, which saves a quarter of the time. The row after the
 * last is therefore read too. `width` is constant once inlined.
 */
// @inline
function addPass(histogram: Histogram, run: RowRun, bytes: usize, stride: usize, width: i32): void {
  const rowSums = run.sums;
  const stop = run.rows.at(run.count);
  let cursor = run.rows.at(0);
  let nextCodes = bytes + load<u32>(cursor) * stride;
  let nextSums = rowSums[load<i32>(cursor)];
  let code = load<u8>(nextCodes);
  do {
    const codes = nextCodes;
    const sums = nextSums;
    const nextRow = load<i32>(cursor, ROW_BYTES);
    nextCodes = bytes + (nextRow as usize) * stride;
    nextSums = rowSums[nextRow];
    // @unroll
    for (let column = 0; column < PASS_COLUMNS; column++) {
      if (column < width) {
        const slot = histogram.at(code);
        code = column + 1 < width ? load<u8>(codes, column + 1) : load<u8>(nextCodes);
        v128.store(slot, i64x2.add(v128.load(slot, column * PITCH), sums), column * PITCH);
      }
    }
    cursor += ROW_BYTES;
  } while (cursor < stop);
}

function addBytes(whole: Histogram, run: RowRun, matrix: Matrix, block: FeatureBlock): void {
  const histogram = whole.from(block.firstSlot);
  const bytes = matrix.rowBytes.at(block.firstByte);
  const width = block.bytes;
  // @unroll
  for (let last = 0; last < PASS_COLUMNS; last++) {
    if (width == last + 1) return addPass(histogram, run, bytes, matrix.rowStride, last + 1);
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
  if (block.bytes) addBytes(histogram, run, matrix, block);
  else if (block.wideBins.exists) addWide(histogram.from(block.firstSlot), run, block.wideBins);
  else addSparse(histogram, run, matrix.sparseStarts, matrix.sparseSlots);
}
