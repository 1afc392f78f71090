import { Column } from "./column";
import { countBelow, Span } from "./support/span";
import { Tree, TreeNode } from "./tree";

const ROW_BYTES = 4;

/** Fills a table that says of each bin how far it moves the left list on: by a row if it goes left, else 0. */
export function markSides(sides: Span<u8>, tree: Tree, node: TreeNode, column: Column): void {
  const leftBins = node.categoryCount ? 0 : node.bin + 1;
  const lanes = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  for (let bin = 0; bin < column.valueBins; bin += 16) {
    const goesLeft = i8x16.lt_s(lanes, i8x16.splat(min(max(leftBins - bin, 0), 16) as i8));
    v128.store(sides.at(bin), v128.and(goesLeft, i8x16.splat(ROW_BYTES as i8)));
  }
  for (let index = 0; index < node.categoryCount; index++)
    sides[tree.categories[node.firstCategory + index]] = ROW_BYTES as u8;
  sides[column.valueBins] = (node.missingLeft * ROW_BYTES) as u8;
}

/** Puts one row where its side says, and returns how far that moves the left list on. */
// @inline
function deal<Bin>(bins: Span<Bin>, sides: Span<u8>, source: usize, left: usize, right: usize): usize {
  const row = load<i32>(source);
  const side = sides[bins[row] as i32] as usize;
  store<i32>(select(left, right, side), row);
  return side;
}

/** Without branches, and returns the end of `left`. `direction` is 1 or -1, and constant once inlined. */
// @inline
function dealDense<Bin>(
  bins: Span<Bin>,
  sides: Span<u8>,
  source: usize,
  count: i32,
  left: usize,
  right: usize,
  direction: i32,
): usize {
  const step = direction * ROW_BYTES;
  // The two lists together move on as the source does, so the right one needs no cursor of its own.
  const gap = left + right - source;
  const stop = source + count * step;
  for (const unrolledStop = source + (count & ~3) * step; source != unrolledStop; source += 4 * step) {
    const both = source + gap;
    left += direction * deal(bins, sides, source, left, both - left);
    left += direction * deal(bins, sides, source + step, left, both - left + step);
    left += direction * deal(bins, sides, source + 2 * step, left, both - left + 2 * step);
    left += direction * deal(bins, sides, source + 3 * step, left, both - left + 3 * step);
  }
  for (; source != stop; source += step) left += direction * deal(bins, sides, source, left, source + gap - left);
  return left;
}

function dealSparse(column: Column, sides: Span<u8>, rows: Span<i32>, count: i32, left: usize, right: usize): usize {
  let entry = count ? countBelow(column.rows, column.entries, rows[0]) : 0;
  for (let index = 0; index < count; index++) {
    const row = rows[index];
    while (entry < column.entries && column.rows[entry] < row) entry++;
    const stored = entry < column.entries && column.rows[entry] == row;
    if (sides[stored ? column.wideBins[entry] : column.commonBin]) {
      store<i32>(left, row);
      left += ROW_BYTES;
    } else {
      store<i32>(right, row);
      right += ROW_BYTES;
    }
  }
  return left;
}

/** Deals rising rows to two lists, and returns how many went left. `left` may be `rows` itself. */
export function partition(
  column: Column,
  sides: Span<u8>,
  rows: Span<i32>,
  count: i32,
  left: Span<i32>,
  right: Span<i32>,
): i32 {
  let end: usize;
  if (column.rows.exists) end = dealSparse(column, sides, rows, count, left.at(0), right.at(0));
  else if (column.wide) end = dealDense(column.wideBins, sides, rows.at(0), count, left.at(0), right.at(0), 1);
  else end = dealDense(column.byteBins, sides, rows.at(0), count, left.at(0), right.at(0), 1);
  return ((end - left.at(0)) / ROW_BYTES) as i32;
}

/** The same from the ends of the three lists, so that two threads can meet in the middle. Not for sparse columns. */
export function partitionBackwards(
  column: Column,
  sides: Span<u8>,
  rowsEnd: Span<i32>,
  count: i32,
  leftEnd: Span<i32>,
  rightEnd: Span<i32>,
): void {
  const last = rowsEnd.at(-1);
  if (column.wide) dealDense(column.wideBins, sides, last, count, leftEnd.at(-1), rightEnd.at(-1), -1);
  else dealDense(column.byteBins, sides, last, count, leftEnd.at(-1), rightEnd.at(-1), -1);
}

export function addToRows(margins: Span<f64>, rows: Span<i32>, start: i32, end: i32, value: f64): void {
  for (let cursor = rows.at(start), stop = rows.at(end); cursor < stop; cursor += ROW_BYTES) {
    const row = load<i32>(cursor);
    margins[row] = margins[row] + value;
  }
}
