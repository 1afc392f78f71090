import { BYTE_CODES } from "./column";
import { FeatureBlock, Matrix } from "./matrix";
import { Histogram, noSums, Sums } from "./sums";
import { Span } from "./support/span";

/** A byte column's slots, padded by a cache line so that equal bins of neighbours fall in different cache sets. */
const COLUMN_SLOTS = BYTE_CODES + 4;
const SLOT_BYTES = 16;
const PITCH = COLUMN_SLOTS * SLOT_BYTES;
const CACHE_LINE = 64;

/** The rows that can be gathered at once. */
export const GATHER_ROWS = 8192;

export function columnSlots(): i32 {
  return COLUMN_SLOTS;
}

export function gatherRows(): i32 {
  return GATHER_ROWS;
}

/** Some rows, with their sums side by side. */
@unmanaged
export class Gathered {
  rows: Span<i32>;
  count: i32;
  sums: Span<Sums>;
  /** The address of each row's bytes. */
  addresses: Span<usize>;
  /** Keeps the loads that warm the cache from being optimised away. */
  touched: i32;
}

/** WebAssembly cannot prefetch, but this loop is short enough for its cache misses to overlap. */
export function gather(into: Gathered, matrix: Matrix, rowSums: Span<Sums>, rows: Span<i32>, count: i32): void {
  const sums = into.sums;
  const addresses = into.addresses;
  const rowBytes = matrix.rowBytes.at(0);
  const stride = matrix.rowStride as usize;
  const lastByte = max(min(matrix.rowStride, CACHE_LINE) - 1, 0) as usize;
  let touched = 0;
  for (let index = 0; index < count; index++) {
    const row = rows[index];
    const address = rowBytes + (row as usize) * stride;
    touched += load<u8>(address) + load<u8>(address + lastByte);
    addresses[index] = address;
    sums[index] = rowSums[row];
  }
  into.rows = rows;
  into.count = count;
  into.touched = touched;
}

/** Unrolled by hand because only literal offsets become part of the instruction. `width` is constant once inlined. */
// @inline
function addByteColumns(histogram: Histogram, gathered: Gathered, firstByte: usize, width: i32): void {
  let next = gathered.sums.at(0);
  const stop = gathered.addresses.at(gathered.count);
  for (let cursor = gathered.addresses.at(0); cursor < stop; cursor += sizeof<usize>(), next += SLOT_BYTES) {
    const row = load<usize>(cursor) + firstByte;
    const sums = v128.load(next);
    let slot = histogram.at(load<u8>(row));
    v128.store(slot, i64x2.add(v128.load(slot), sums));
    if (width == 1) continue;
    slot = histogram.at(load<u8>(row, 1));
    v128.store(slot, i64x2.add(v128.load(slot, PITCH), sums), PITCH);
    if (width == 2) continue;
    slot = histogram.at(load<u8>(row, 2));
    v128.store(slot, i64x2.add(v128.load(slot, 2 * PITCH), sums), 2 * PITCH);
    if (width == 3) continue;
    slot = histogram.at(load<u8>(row, 3));
    v128.store(slot, i64x2.add(v128.load(slot, 3 * PITCH), sums), 3 * PITCH);
    if (width == 4) continue;
    slot = histogram.at(load<u8>(row, 4));
    v128.store(slot, i64x2.add(v128.load(slot, 4 * PITCH), sums), 4 * PITCH);
    if (width == 5) continue;
    slot = histogram.at(load<u8>(row, 5));
    v128.store(slot, i64x2.add(v128.load(slot, 5 * PITCH), sums), 5 * PITCH);
    if (width == 6) continue;
    slot = histogram.at(load<u8>(row, 6));
    v128.store(slot, i64x2.add(v128.load(slot, 6 * PITCH), sums), 6 * PITCH);
    if (width == 7) continue;
    slot = histogram.at(load<u8>(row, 7));
    v128.store(slot, i64x2.add(v128.load(slot, 7 * PITCH), sums), 7 * PITCH);
  }
}

function addBytes(histogram: Histogram, gathered: Gathered, firstByte: usize, width: i32): void {
  if (width == 8) addByteColumns(histogram, gathered, firstByte, 8);
  else if (width == 7) addByteColumns(histogram, gathered, firstByte, 7);
  else if (width == 6) addByteColumns(histogram, gathered, firstByte, 6);
  else if (width == 5) addByteColumns(histogram, gathered, firstByte, 5);
  else if (width == 4) addByteColumns(histogram, gathered, firstByte, 4);
  else if (width == 3) addByteColumns(histogram, gathered, firstByte, 3);
  else if (width == 2) addByteColumns(histogram, gathered, firstByte, 2);
  else addByteColumns(histogram, gathered, firstByte, 1);
}

function addWide(histogram: Histogram, gathered: Gathered, bins: Span<u16>): void {
  const rows = gathered.rows;
  const sums = gathered.sums;
  for (let index = 0, count = gathered.count; index < count; index++) {
    const bin = bins[rows[index]];
    histogram[bin] = i64x2.add(histogram[bin], sums[index]);
  }
}

function addSparse(histogram: Histogram, gathered: Gathered, starts: Span<i32>, slots: Span<i32>): void {
  for (let index = 0; index < gathered.count; index++) {
    const row = gathered.rows[index];
    const sums = gathered.sums[index];
    for (let entry = starts[row], end = starts[row + 1]; entry < end; entry++) {
      const slot = slots[entry];
      histogram[slot] = i64x2.add(histogram[slot], sums);
    }
  }
}

export function addRows(histogram: Histogram, gathered: Gathered, matrix: Matrix, block: FeatureBlock): void {
  if (block.bytes) addBytes(histogram.from(block.firstSlot), gathered, block.firstByte, block.bytes);
  else if (block.wideBins.exists) addWide(histogram.from(block.firstSlot), gathered, block.wideBins);
  else addSparse(histogram, gathered, matrix.sparseStarts, matrix.sparseSlots);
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
