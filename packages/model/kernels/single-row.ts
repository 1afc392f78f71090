/** One row through many trees. Unlike a plan, this layout is built where it is used, and holds real addresses. */

/** Trees that step together. Their loads overlap, and they stop when the last of them has reached a leaf. */
const TILE_TREES: usize = 20;
/** The low bit of a link. */
const IS_SET: usize = 1;

/** A column's value, once for each side that missing values can take, so that one comparison decides a split. */
@unmanaged
export class Cell {
  /** NaN is at most no threshold. */
  missingRight: f64;
  /** Minus infinity, which stands for NaN here, is at most every threshold. */
  missingLeft: f64;
}

/** A leaf is its own right child, and compares NaN. */
@unmanaged
export class Node {
  /** For a leaf, its value. For a category set, the low word is the set's bit within the input. */
  threshold: f64;
  /** A half of a `Cell`, or the word that says which sets hold the row's category. */
  input: usize;
  /** The right child, which follows the left one. */
  link: usize;
}

@unmanaged
export class Walk {
  row: usize;
  /** An i32 for each column that has a `Cell`. */
  columns: usize;
  columnCount: i32;
  cells: usize;
  /** The address of a node for each tree: its root, and the leaf that the row reaches. */
  roots: usize;
  reached: usize;
  /** For each tree, the address of the f64 that it adds to. 0 where the caller adds up the leaves. */
  targets: usize;
  /** The most steps that any tree takes. */
  depth: i32;
  hasSets: bool;
}

// @inline
function fillCells(walk: Walk, isFloat32: bool): void {
  const row = walk.row;
  const lowest = f64x2.splat(-Infinity);
  let column = walk.columns;
  for (
    let cell = walk.cells, end = column + walk.columnCount * 4;
    column < end;
    column += 4, cell += offsetof<Cell>()
  ) {
    const value = isFloat32
      ? f64x2.promote_low_f32x4(v128.load32_splat(row + load<i32>(column) * 4))
      : v128.load64_splat(row + load<i32>(column) * 8);
    v128.store(cell, i64x2.shuffle(value, f64x2.pmax(lowest, value), 0, 2));
  }
}

// @inline
function childOf(node: Node, hasSets: bool): usize {
  const isAtMost = usize(load<f64>(node.input) <= node.threshold);
  if (!hasSets) return node.link - isAtMost * offsetof<Node>();
  const isMember = usize((load<u32>(node.input) & load<u32>(changetype<usize>(node))) != 0);
  const isSet = node.link & IS_SET;
  return node.link - isSet - ((isMember & isSet) | (isAtMost & ~isSet)) * offsetof<Node>();
}

// @inline
function walkTile(first: usize, end: usize, depth: i32, hasSets: bool): void {
  for (; depth > 0; depth--) {
    let moved: usize = 0;
    for (let place = first; place < end; place += 4) {
      const node = load<usize>(place);
      const child = childOf(changetype<Node>(node), hasSets);
      store<usize>(place, child);
      moved |= child ^ node;
    }
    if (!moved) break;
  }
}

/** A sum stays in a register while neighbouring trees add to it. */
// @inline
function addLeaves(reached: usize, targets: usize, trees: i32): void {
  for (const end = targets + trees * 4; targets < end;) {
    const target = load<usize>(targets);
    let sum = load<f64>(target);
    do {
      sum += changetype<Node>(load<usize>(reached)).threshold;
      reached += 4;
      targets += 4;
    } while (targets < end && load<usize>(targets) == target);
    store<f64>(target, sum);
  }
}

/** Takes the row to a leaf in each of the first `trees` trees. */
export function walkTrees(walk: Walk, trees: i32, isFloat32: bool): void {
  // Constant arguments let the compiler make a loop for each case.
  if (isFloat32) fillCells(walk, true);
  else fillCells(walk, false);
  // The last vector runs over into padding.
  for (let offset = 0; offset < trees * 4; offset += 16)
    v128.store(walk.reached + offset, v128.load(walk.roots + offset));
  for (let first = walk.reached, last = first + trees * 4; first < last; first += TILE_TREES * 4) {
    const end = min(first + TILE_TREES * 4, last);
    if (walk.hasSets) walkTile(first, end, walk.depth, true);
    else walkTile(first, end, walk.depth, false);
  }
  if (walk.targets) addLeaves(walk.reached, walk.targets, trees);
}
