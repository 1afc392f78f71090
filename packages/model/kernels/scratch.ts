/** The fixed buffers at the start of a thread's scratch space. The plan lays out the rest, from 16 KiB on. */
import { BLOCK_ROWS, MASK_BYTES } from "./layout";

const ROWS: usize = BLOCK_ROWS as usize;
const MAX_EXITS: usize = 256;

/** An empty mask, then one for each node at the top of a tree: the rows that reach it. */
export const NODE_ROWS: usize = 0;
/** A byte a row: its exit, in the order that `transposeBits` leaves. */
export const EXITS: usize = NODE_ROWS + 2 * MAX_EXITS * MASK_BYTES;
/** An i32 a row: the inverted number of its leaf. */
export const LEAVES: usize = EXITS + ROWS;
/** The rows that have not reached a leaf. */
export const WALKERS: usize = LEAVES + ROWS * 4;
/** An f64 a row: one column's values. */
export const COLUMN: usize = WALKERS + ROWS * 8;
/** An i32 a row: its value's bucket, and then its rank. */
export const RANKS: usize = COLUMN + ROWS * 8;
/** Two lots of a vector a row, for transposing. */
export const VECTORS: usize = RANKS + ROWS * 4;
export const SPARE_VECTORS: usize = VECTORS + ROWS * MASK_BYTES;
