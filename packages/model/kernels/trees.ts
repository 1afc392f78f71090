/** From the masks of the conditions to each row's leaf, and its value. */
import { noRows, transposeBits, transposedPlace } from "./bits";
import { BLOCK_ROWS, Fork, Job, LinearLeaf, LinearTerm, MASK_BYTES, SlicedTree, Split } from "./layout";
import { EXITS, LEAVES, NODE_ROWS, WALKERS } from "./scratch";

/** A row on its way through the forks. */
@unmanaged
class Walker {
  row: i32;
  fork: i32;
}

/**
 * Passes the rows down the top of the tree: two operations a split, for the whole block. Masks are written in order and
 * read from anywhere, since a store whose address comes late can hold up every load after it.
 */
// @inline
function splitRows(tree: SlicedTree, plan: usize, scratch: usize): void {
  let children = scratch + NODE_ROWS;
  v128.store(children, noRows());
  v128.store(children, v128.not(noRows()), MASK_BYTES);
  let next = plan + tree.splits;
  for (const end = next + tree.splitCount * offsetof<Split>(); next < end; next += offsetof<Split>()) {
    const split = changetype<Split>(next);
    const rows = v128.load(scratch + split.rows);
    const left = v128.and(rows, v128.load(scratch + split.condition));
    children += 2 * MASK_BYTES;
    v128.store(children, left);
    v128.store(children, v128.xor(rows, left), MASK_BYTES);
  }
}

// @inline
function rowsOfExit(exitRows: usize, exit: usize, scratch: usize): v128 {
  return v128.load(scratch + load<u16>(exitRows + exit * 2));
}

/** Plane `b` is the rows whose exit has bit `b` set. Transposed, the eight planes are each row's exit. */
// @inline
function numberExits(exitRows: usize, exitCount: i32, scratch: usize): void {
  let plane0 = noRows(),
    plane1 = plane0,
    plane2 = plane0,
    plane3 = plane0;
  let plane4 = plane0,
    plane5 = plane0,
    plane6 = plane0,
    plane7 = plane0;
  for (let first = 0; first < exitCount; first += 8, exitRows += 16) {
    const exit3 = rowsOfExit(exitRows, 3, scratch);
    const exit5 = rowsOfExit(exitRows, 5, scratch);
    const exit7 = rowsOfExit(exitRows, 7, scratch);
    const exit1 = rowsOfExit(exitRows, 1, scratch);
    const exits23 = v128.or(rowsOfExit(exitRows, 2, scratch), exit3);
    const exits67 = v128.or(rowsOfExit(exitRows, 6, scratch), exit7);
    const upper = v128.or(v128.or(rowsOfExit(exitRows, 4, scratch), exit5), exits67);
    const all = v128.or(v128.or(v128.or(rowsOfExit(exitRows, 0, scratch), exit1), exits23), upper);
    plane0 = v128.or(plane0, v128.or(v128.or(exit1, exit3), v128.or(exit5, exit7)));
    plane1 = v128.or(plane1, v128.or(exits23, exits67));
    plane2 = v128.or(plane2, upper);
    if (first & 8) plane3 = v128.or(plane3, all);
    if (first & 16) plane4 = v128.or(plane4, all);
    if (first & 32) plane5 = v128.or(plane5, all);
    if (first & 64) plane6 = v128.or(plane6, all);
    if (first & 128) plane7 = v128.or(plane7, all);
  }
  transposeBits(plane0, plane1, plane2, plane3, plane4, plane5, plane6, plane7, scratch + EXITS);
}

/** Adds to two neighbouring rows, whose exits are a mask's length apart. */
// @inline
function addPair(sums: usize, exits: usize, values: usize, pair: usize): void {
  const first = v128.load64_zero(values + (usize(load<u8>(exits + pair * 2 * MASK_BYTES)) << 3));
  const both = v128.load64_lane(values + (usize(load<u8>(exits + pair * 2 * MASK_BYTES, MASK_BYTES)) << 3), first, 1);
  v128.store(sums + pair * 16, f64x2.add(v128.load(sums + pair * 16), both));
}

// @inline
function addExitValues(values: usize, scratch: usize, sums: usize): void {
  for (let exits = scratch + EXITS, end = exits + MASK_BYTES; exits < end; exits++, sums += 64) {
    addPair(sums, exits, values, 0);
    addPair(sums, exits, values, 1);
    addPair(sums, exits, values, 2);
    addPair(sums, exits, values, 3);
  }
}

/** Notes where each walker has got to, and keeps those that are not at a leaf. Returns the list's new end. */
// @inline
function dropArrived(end: usize, scratch: usize): usize {
  let kept = scratch + WALKERS;
  for (let next = kept; next < end; next += offsetof<Walker>()) {
    const row = changetype<Walker>(next).row;
    const fork = changetype<Walker>(next).fork;
    store<i32>(scratch + (row << 2), fork, LEAVES);
    changetype<Walker>(kept).row = row;
    changetype<Walker>(kept).fork = fork;
    kept += offsetof<Walker>() & ~(fork >> 31);
  }
  return kept;
}

/** Every unfinished row takes one step in turn, without a branch, so that their cache misses overlap. */
function walkForks(tree: SlicedTree, plan: usize, scratch: usize): void {
  const walkers = scratch + WALKERS;
  const exits = plan + tree.exits;
  let end = walkers;
  for (let row = 0; row < BLOCK_ROWS; row++, end += offsetof<Walker>()) {
    changetype<Walker>(end).row = row;
    changetype<Walker>(end).fork = load<i32>(exits + (usize(load<u8>(scratch + transposedPlace(row), EXITS)) << 2));
  }
  while ((end = dropArrived(end, scratch)) > walkers) {
    for (let next = walkers; next < end; next += offsetof<Walker>()) {
      const walker = changetype<Walker>(next);
      const row = walker.row;
      const fork = plan + walker.fork;
      const goesLeft = (load<u32>(scratch + changetype<Fork>(fork).condition + ((row >> 5) << 2)) >> row) & 1;
      walker.fork = load<i32>(fork + (goesLeft << 2), offsetof<Fork>("right"));
    }
  }
}

// @inline
function addLeafValues(values: usize, scratch: usize, sums: usize): void {
  for (let row = 0; row < BLOCK_ROWS; row++) {
    const leaf = ~load<i32>(scratch + row * 4, LEAVES);
    store<f64>(sums + row * 8, load<f64>(sums + row * 8) + load<f64>(values + leaf * 8));
  }
}

/** Reads the values of a dense block, which starts at `block`. */
function addLinearLeaves(tree: SlicedTree, job: Job, block: usize, scratch: usize, sums: usize): void {
  const plan = job.plan;
  for (let row = 0; row < BLOCK_ROWS; row++, block += job.rowStride) {
    const number = ~load<i32>(scratch + row * 4, LEAVES);
    const leaf = plan + load<usize>(plan + tree.linearLeaves + number * 4);
    let value = changetype<LinearLeaf>(leaf).constant;
    let isMissing = false;
    let term = leaf + offsetof<LinearLeaf>();
    for (let left = changetype<LinearLeaf>(leaf).termCount; left > 0; left--, term += offsetof<LinearTerm>()) {
      const cell = block + changetype<LinearTerm>(term).column * job.columnStride;
      const input = job.isFloat32 ? f64(load<f32>(cell)) : load<f64>(cell);
      if (input != input) isMissing = true;
      value += changetype<LinearTerm>(term).coefficient * input;
    }
    if (isMissing) value = load<f64>(plan + tree.values + number * 8);
    store<f64>(sums + row * 8, load<f64>(sums + row * 8) + value);
  }
}

export function addTree(tree: SlicedTree, job: Job, firstRow: i32, scratch: usize): void {
  const plan = job.plan;
  splitRows(tree, plan, scratch);
  numberExits(plan + tree.exitRows, tree.splitCount + 1, scratch);
  if (tree.exits) walkForks(tree, plan, scratch);
  for (let i = 0; i < tree.width; i++) {
    const values = plan + tree.values + i * tree.leafCount * 8;
    const sums = scratch + job.sums + (tree.output + i) * BLOCK_ROWS * 8;
    if (tree.linearLeaves) addLinearLeaves(tree, job, job.values + firstRow * job.rowStride, scratch, sums);
    else if (tree.exits) addLeafValues(values, scratch, sums);
    else addExitValues(values, scratch, sums);
  }
}
