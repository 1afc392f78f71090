/** Turns binned columns into the row-major forms that histograms are built from. */
import { Column } from "./column";
import { Span } from "./support/span";

const TRANSPOSE_ROWS = 256;

/** The rows of one column that are outside its common bin. */
@unmanaged
export class Entries {
  rows: Span<i32>;
  bins: Span<u16>;
  count: i32;
}

/** Fills `entries` from a sparse or byte column, and returns their number. */
export function listEntries(entries: Entries, column: Column, rows: i32): i32 {
  let count = 0;
  if (column.rows.exists) {
    for (let entry = 0; entry < column.entries; entry++) {
      entries.rows[count] = column.rows[entry];
      entries.bins[count] = column.wideBins[entry];
      count += i32((column.wideBins[entry] as i32) != column.commonBin);
    }
  } else {
    const common = i8x16.splat(column.commonBin as i8);
    for (let first = 0; first < rows; first += 16) {
      let uncommon = i8x16.bitmask(i8x16.ne(v128.load(column.byteBins.at(first)), common));
      if (rows - first < 16) uncommon &= (1 << (rows - first)) - 1;
      for (; uncommon; uncommon &= uncommon - 1) {
        const row = first + ctz(uncommon);
        entries.rows[count] = row;
        entries.bins[count++] = column.byteBins[row];
      }
    }
  }
  entries.count = count;
  return count;
}

/** Marks the entries' rows in the bit set, unless one of them is marked already. Returns whether it did. */
export function claimRows(entries: Entries, taken: Span<u32>): bool {
  for (let entry = 0; entry < entries.count; entry++) {
    const row = entries.rows[entry];
    if (taken[row >> 5] & (1 << row)) return false;
  }
  for (let entry = 0; entry < entries.count; entry++) {
    const row = entries.rows[entry];
    taken[row >> 5] = taken[row >> 5] | (1 << row);
  }
  return true;
}

export function addToBundle(entries: Entries, bundle: Span<u8>, firstCode: i32): void {
  for (let entry = 0; entry < entries.count; entry++) {
    bundle[entries.rows[entry]] = (firstCode + entries.bins[entry]) as u8;
  }
}

/** Gives each row's code in `joint` a further digit. May run 15 rows past the end. */
export function addToJoint(joint: Span<u8>, digits: Span<u8>, placeValue: i32, rows: i32): void {
  for (let row = 0; row < rows; row += 16) {
    // No product exceeds a byte, so the two in a 16-bit lane do not meet.
    const values = i16x8.mul(v128.load(digits.at(row)), i16x8.splat(placeValue as i16));
    v128.store(joint.at(row), i8x16.add(v128.load(joint.at(row)), values));
  }
}

/** Counts the entries in their rows and, once there are `slots` to write to, appends them there. */
export function addToSparseRows(entries: Entries, cursors: Span<i32>, slots: Span<i32>, firstSlot: i32): void {
  for (let entry = 0; entry < entries.count; entry++) {
    const row = entries.rows[entry];
    if (slots.exists) slots[cursors[row]] = firstSlot + entries.bins[entry];
    cursors[row] = cursors[row] + 1;
  }
}

@unmanaged
export class TransposeJob {
  columns: Span<Span<u8>>;
  columnCount: i32;
  rows: i32;
  rowsPerTask: i32;
  rowBytes: Span<u8>;
  rowStride: i32;
}

/** Copies byte columns into rows, a few hundred rows at a time so that both sides stay in the cache. */
export function transpose(job: TransposeJob, task: i32): void {
  const taskEnd = min(job.rows, (task + 1) * job.rowsPerTask);
  const stride = job.rowStride as usize;
  for (let start = task * job.rowsPerTask; start < taskEnd; start += TRANSPOSE_ROWS) {
    const end = min(taskEnd, start + TRANSPOSE_ROWS);
    for (let index = 0; index < job.columnCount; index++) {
      const column = job.columns[index];
      let target = job.rowBytes.at(index) + (start as usize) * stride;
      for (let row = start; row < end; row++, target += stride) store<u8>(target, column[row]);
    }
  }
}
