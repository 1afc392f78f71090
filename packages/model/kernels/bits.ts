/** Masks and their transposition. */
import { BLOCK_ROWS, MASK_BYTES } from "./layout";

// @inline
export function noRows(): v128 {
  return i32x4.splat(0);
}

// @inline
export function setBit(byte: usize, bit: i32): void {
  store<u8>(byte, i32(load<u8>(byte)) | (1 << bit));
}

// @inline
export function addRow(mask: usize, row: i32): void {
  setBit(mask + (row >> 3), row & 7);
}

// @inline
export function clearMasks(masks: usize, count: i32): void {
  for (const end = masks + count * MASK_BYTES; masks < end; masks += MASK_BYTES) v128.store(masks, noRows());
}

/** The bits that differ between the high field of `a` and the low field of `b`, placed in the low field. */
// @inline
function fieldDifference(a: v128, b: v128, shift: i32, lowFields: v128): v128 {
  return v128.and(v128.xor(i64x2.shr_u(a, shift), b), lowFields);
}

/**
 * Sixteen 8 × 8 bit matrices at once: bit `i` of byte `j` of vector `k` is stored as bit `k` of byte `j` of vector `i`.
 * So eight masks become a byte a row, with row `8j + i` at `16i + j`, and the other way round.
 */
// @inline
export function transposeBits(
  a: v128,
  b: v128,
  c: v128,
  d: v128,
  e: v128,
  f: v128,
  g: v128,
  h: v128,
  target: usize,
): void {
  const nibbles = i64x2(0x0f0f0f0f0f0f0f0f, 0x0f0f0f0f0f0f0f0f);
  const ae = fieldDifference(a, e, 4, nibbles);
  const bf = fieldDifference(b, f, 4, nibbles);
  const cg = fieldDifference(c, g, 4, nibbles);
  const dh = fieldDifference(d, h, 4, nibbles);
  transposeQuarters(raise(a, ae, 4), raise(b, bf, 4), raise(c, cg, 4), raise(d, dh, 4), target);
  transposeQuarters(v128.xor(e, ae), v128.xor(f, bf), v128.xor(g, cg), v128.xor(h, dh), target + 4 * MASK_BYTES);
}

// @inline
function raise(vector: v128, difference: v128, shift: i32): v128 {
  return v128.xor(vector, i64x2.shl(difference, shift));
}

// @inline
function transposeQuarters(a: v128, b: v128, c: v128, d: v128, target: usize): void {
  const pairs = i64x2(0x3333333333333333, 0x3333333333333333);
  const ac = fieldDifference(a, c, 2, pairs);
  const bd = fieldDifference(b, d, 2, pairs);
  transposePairs(raise(a, ac, 2), raise(b, bd, 2), target);
  transposePairs(v128.xor(c, ac), v128.xor(d, bd), target + 2 * MASK_BYTES);
}

// @inline
function transposePairs(a: v128, b: v128, target: usize): void {
  const ab = fieldDifference(a, b, 1, i64x2(0x5555555555555555, 0x5555555555555555));
  v128.store(target, raise(a, ab, 1));
  v128.store(target, v128.xor(b, ab), MASK_BYTES);
}

/** Where `transposeBits` puts a row's byte. */
// @inline
export function transposedPlace(row: i32): usize {
  return ((row & 7) << 4) | (row >> 3);
}

/** A perfect shuffle of the bytes of 128 vectors. Four of them move the lane's number into the vector's. */
export function shuffleBytes(source: usize, target: usize): void {
  const half: usize = (BLOCK_ROWS / 2) * MASK_BYTES;
  for (const end = source + half; source < end; source += MASK_BYTES, target += 2 * MASK_BYTES) {
    const a = v128.load(source);
    const b = v128.load(source + half);
    v128.store(target, i8x16.shuffle(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
    v128.store(target, i8x16.shuffle(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31), MASK_BYTES);
  }
}
