import { Column } from "./column";
import { countBelow, ROW_BYTES, Span } from "./support/span";
import { Tree, TreeNode } from "./tree";

const ROWS_A_TURN = 8;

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

/** Without branches: each row is written to both lists, and one of them moves on. Returns the end of `left`. */
// @inline
function dealDense<Bin>(bins: Span<Bin>, sides: Span<u8>, rows: Span<i32>, count: i32, right: usize): usize {
  let source = rows.at(0);
  let left = source;
  for (const stop = rows.at(count - (count % ROWS_A_TURN)); source < stop; source += ROWS_A_TURN * ROW_BYTES) {
    // @unroll
    for (let index = 0; index < ROWS_A_TURN; index++) {
      const row = load<i32>(source, index * ROW_BYTES);
      const side = sides[bins[row] as i32] as usize;
      store<i32>(left, row);
      store<i32>(right, row, index * ROW_BYTES);
      left += side;
      right -= side;
    }
    right += ROWS_A_TURN * ROW_BYTES;
  }
  for (const stop = rows.at(count); source < stop; source += ROW_BYTES) {
    const row = load<i32>(source);
    const side = sides[bins[row] as i32] as usize;
    store<i32>(left, row);
    store<i32>(right, row);
    left += side;
    right += ROW_BYTES - side;
  }
  return left;
}

function dealSparse(column: Column, sides: Span<u8>, rows: Span<i32>, count: i32, right: usize): usize {
  let left = rows.at(0);
  let entry = countBelow(column.rows, column.entries, rows[0]);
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

/** Moves the rising rows that go left to the front, keeping both sides in order, and returns their number. */
export function partition(column: Column, sides: Span<u8>, rows: Span<i32>, count: i32, spareRows: Span<i32>): i32 {
  const right = spareRows.at(0);
  let leftEnd: usize;
  if (column.rows.exists) leftEnd = dealSparse(column, sides, rows, count, right);
  else if (column.wide) leftEnd = dealDense(column.wideBins, sides, rows, count, right);
  else leftEnd = dealDense(column.byteBins, sides, rows, count, right);
  copyRows(leftEnd, right, rows.at(count) - leftEnd);
  return ((leftEnd - rows.at(0)) / ROW_BYTES) as i32;
}

/** `memory.copy` calls out of WebAssembly, and is slow on shared memory. */
function copyRows(target: usize, source: usize, bytes: usize): void {
  const stop = target + bytes;
  for (; target + 2 * sizeof<v128>() <= stop; target += 2 * sizeof<v128>(), source += 2 * sizeof<v128>()) {
    v128.store(target, v128.load(source));
    v128.store(target, v128.load(source, sizeof<v128>()), sizeof<v128>());
  }
  for (; target < stop; target += ROW_BYTES, source += ROW_BYTES) store<i32>(target, load<i32>(source));
}
