/** How the loops over a block of rows find their numbers. Addresses are in bytes. kernels/index.ts follows this. */

/** A row's way at a split. It is ASTRAY if an earlier split on the same feature already led it off the path. */
export const LEFT = 0;
export const RIGHT = 1;
export const ASTRAY = 2;
export const WAYS = 3;

/** A polynomial is held as its values at some points, which the loops take in groups of this many. */
export const GROUP = 4;
/** What the loops keep for a row or a way: a group for the left branch, then one for the right. */
export const PAIR = 2 * GROUP;
export const NUMBER_BYTES = Float64Array.BYTES_PER_ELEMENT;
export const PAIR_BYTES = PAIR * NUMBER_BYTES;

/** Columns and ways are padded to a multiple of this many rows. What the padding holds is never read back. */
export const ROW_STEP = 8;

/** The index of an address in a float64 view. */
export function indexOf(address: number): number {
  return address >> 3;
}
