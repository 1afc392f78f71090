/** From the masks of the conditions to each row's leaf, and its value. */
import { clearMasks, noRows, transposeBits, transposedPlace } from "./bits";
import { BLOCK_ROWS, Fork, Job, LinearLeaf, LinearTerm, MASK_BYTES, SlicedTree, Split } from "./layout";
import { EXIT_ROWS, EXITS, LEAVES, SPLIT_ROWS, WALKERS } from "./scratch";

/** A row on its way through the forks. */
@unmanaged
class Walker {
  row: i32;
  fork: i32;
}

/** Passes the rows down the top of the tree: two operations a split, for the whole block. */
// @inline
function splitRows(tree: SlicedTree, plan: usize, scratch: usize): void {
  const count = tree.splitCount;
  // Exits are read eight at a time.
  clearMasks(scratch + EXIT_ROWS + (count & ~7) * MASK_BYTES, 8);
  let reached = scratch + SPLIT_ROWS;
  v128.store(reached, v128.not(noRows()));
  let next = plan + tree.splits;
  for (const end = reached + count * MASK_BYTES; reached < end; reached += MASK_BYTES, next += offsetof<Split>()) {
    const split = changetype<Split>(next);
    const rows = v128.load(reached);
    const left = v128.and(rows, v128.load(scratch + split.condition));
    v128.store(scratch + split.left, left, EXIT_ROWS);
    v128.store(scratch + split.right, v128.xor(rows, left), EXIT_ROWS);
  }
}

/** Plane `b` is the rows whose exit has bit `b` set. Transposed, the eight planes are each row's exit. */
// @inline
function numberExits(exitCount: i32, scratch: usize): void {
  let plane0 = noRows(),
    plane1 = plane0,
    plane2 = plane0,
    plane3 = plane0;
  let plane4 = plane0,
    plane5 = plane0,
    plane6 = plane0,
    plane7 = plane0;
  for (let first = 0; first < exitCount; first += 8) {
    const exits = scratch + EXIT_ROWS + first * MASK_BYTES;
    const exit3 = v128.load(exits, 3 * MASK_BYTES);
    const exit5 = v128.load(exits, 5 * MASK_BYTES);
    const exit7 = v128.load(exits, 7 * MASK_BYTES);
    const exit1 = v128.load(exits, MASK_BYTES);
    const exits23 = v128.or(v128.load(exits, 2 * MASK_BYTES), exit3);
    const exits67 = v128.or(v128.load(exits, 6 * MASK_BYTES), exit7);
    const upper = v128.or(v128.or(v128.load(exits, 4 * MASK_BYTES), exit5), exits67);
    const all = v128.or(v128.or(v128.or(v128.load(exits), exit1), exits23), upper);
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

/** Notes where a row has got to, and keeps it among the walkers unless that is a leaf. Returns the list's new end. */
// @inline
function arrive(row: i32, child: i32, end: usize, scratch: usize): usize {
  store<i32>(scratch + (row << 2), child, LEAVES);
  changetype<Walker>(end).row = row;
  changetype<Walker>(end).fork = child;
  return end + (offsetof<Walker>() & ~(child >> 31));
}

/** Every unfinished row takes one step in turn, without a branch, so that their cache misses overlap. */
function walkForks(tree: SlicedTree, plan: usize, scratch: usize): void {
  const walkers = scratch + WALKERS;
  const exits = plan + tree.exits;
  let end = walkers;
  for (let row = 0; row < BLOCK_ROWS; row++) {
    end = arrive(row, load<i32>(exits + (usize(load<u8>(scratch + transposedPlace(row), EXITS)) << 2)), end, scratch);
  }
  while (end > walkers) {
    let kept = walkers;
    for (let walker = walkers; walker < end; walker += offsetof<Walker>()) {
      const row = changetype<Walker>(walker).row;
      const fork = plan + changetype<Walker>(walker).fork;
      const goesLeft = (load<u32>(scratch + changetype<Fork>(fork).condition + ((row >> 5) << 2)) >> row) & 1;
      kept = arrive(row, load<i32>(fork + (goesLeft << 2), offsetof<Fork>("right")), kept, scratch);
    }
    end = kept;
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
  numberExits(tree.splitCount + 1, scratch);
  if (tree.exits) walkForks(tree, plan, scratch);
  for (let i = 0; i < tree.width; i++) {
    const values = plan + tree.values + i * tree.leafCount * 8;
    const sums = scratch + job.sums + (tree.output + i) * BLOCK_ROWS * 8;
    if (tree.linearLeaves) addLinearLeaves(tree, job, job.values + firstRow * job.rowStride, scratch, sums);
    else if (tree.exits) addLeafValues(values, scratch, sums);
    else addExitValues(values, scratch, sums);
  }
}
