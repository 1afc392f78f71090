/**
 * Prediction works on blocks of 128 rows. A mask is one vector with a bit for each row of the block.
 *
 * A plan is a model laid out for that. It holds no addresses, so that it can be copied into any memory: its fields are
 * offsets, from the plan's own start or, where they say so, from the start of a thread's scratch space.
 */
export const BLOCK_ROWS: i32 = 128;
export const MASK_BYTES: i32 = 16;

/** Turns one column into the masks of the conditions on it: thresholds, or a group of category sets. */
@unmanaged
export class Channel {
  /** A value's bucket is `(value - origin) × scale`, rounded, and clamped from 0 to `lastBucket`. */
  origin: f64;
  scale: f64;
  lastBucket: f64;
  column: i32;
  /** Rising f64: the thresholds, or the codes that the sets hold. Infinities follow, for searches to run into. */
  cuts: usize;
  cutCount: i32;
  /** An i32 for each bucket: how many cuts lie in earlier buckets. */
  buckets: usize;
  /** No bucket holds more cuts than this, a power of two. */
  bucketCuts: i32;
  /** In scratch: for each cut, and one spare, the rows at or below it. Or for each set, the rows in it. */
  masks: usize;
  /** In scratch: the same with the missing rows added. Where no split needs these, it is `masks`. */
  masksWithMissing: usize;
  /** Set where every split sends missing values left, so that `masks` itself holds them. */
  alwaysMissingLeft: bool;
  /** 0 for thresholds. */
  setCount: i32;
  /** A row of bits for each code, then for any other code, then for missing: the sets that hold it. */
  members: usize;
  memberBytes: i32;
  /** In scratch: the `Presence` of a sparse column with thresholds, or for each row the address of its members. */
  state: usize;
}

/** Which rows of a sparse block store a value, and which of those store NaN. */
@unmanaged
export class Presence {
  stored: v128;
  missing: v128;
}

/** Divides the rows that reached a node. The nth split of a tree fills the nth pair of masks after the root's. */
@unmanaged
export class Split {
  /** In scratch: the rows that go left. */
  condition: u32;
  /** In scratch: the node's own mask, in `NODE_ROWS`. */
  rows: u32;
}

/** A split below a tree's exits, which rows pass one by one. A child is a plan offset, or a leaf's number inverted. */
@unmanaged
export class Fork {
  condition: u32;
  right: i32;
  left: i32;
}

/** Its terms follow it. */
@unmanaged
export class LinearLeaf {
  constant: f64;
  termCount: i32;
}

@unmanaged
export class LinearTerm {
  coefficient: f64;
  column: i32;
}

/** The top of a tree is split by masks, and rows leave it by at most 256 exits. */
@unmanaged
export class SlicedTree {
  splits: usize;
  splitCount: i32;
  /** For each exit a u16: its mask in scratch. The empty mask fills up the last eight. */
  exitRows: usize;
  /** For each exit an i32, as for a fork's child. 0 where the exits are the leaves themselves. */
  exits: usize;
  /** Width × leaves, f64. */
  values: usize;
  leafCount: i32;
  /** For each leaf, the offset of its `LinearLeaf`. 0 where all leaves are constant. */
  linearLeaves: usize;
  output: i32;
  width: i32;
}

@unmanaged
export class Job {
  /** What an entry that a sparse row does not store means. */
  absent: f64;
  plan: usize;
  channels: usize;
  channelCount: i32;
  /** For each column up to `columnCount`, the offset of the first of its channels, which are adjacent, or 0. */
  channelOfColumn: usize;
  columnCount: i32;
  trees: usize;
  treeCount: i32;
  intercept: usize;
  outputs: i32;

  /** The addresses and sizes from here on are real ones. Each thread has `scratchBytes`. */
  scratch: usize;
  scratchBytes: i32;
  /** In scratch: outputs × 128, f64. */
  sums: usize;

  rows: i32;
  /** Whole blocks. A dense value is at `values + row × rowStride + column × columnStride`. */
  values: usize;
  isFloat32: bool;
  rowStride: i32;
  columnStride: i32;
  /** 0 for dense rows. The first start is the number of the entry at `values` and `indices`. */
  rowStarts: usize;
  indices: usize;
  /** The result: rows × outputs, f64. */
  margins: usize;
}
