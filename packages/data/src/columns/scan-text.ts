/** Finds the distinct cells of a column by their bytes, so that only those become strings. */
import type { Grid } from "./grid.js";
import { packTexts, type Place, type TextPiece } from "./piece.js";

/** A CSV chunk, or an Arrow column of strings. A cell runs up to the start of the next. */
export type Cells = Pick<Grid, "bytes" | "starts" | "rows" | "width">;

const FNV_PRIME = 0x01000193;
const GOLDEN_RATIO = 0x9e3779b1;

function hashOf(bytes: Uint8Array, start: number, end: number): number {
  let hash = 0;
  for (let index = start; index < end; index++) hash = Math.imul(hash ^ bytes[index], FNV_PRIME);
  return Math.imul(hash, GOLDEN_RATIO);
}

function areSame({ bytes, starts }: Cells, cell: number, other: number): boolean {
  const start = starts[cell];
  const otherStart = starts[other];
  const length = starts[cell + 1] - start;
  if (starts[other + 1] - otherStart !== length) return false;
  for (let index = 0; index < length; index++) if (bytes[start + index] !== bytes[otherStart + index]) return false;
  return true;
}

/** `textAt` runs once for each distinct cell. */
export function scanText(cells: Cells, column: number, place: Place, textAt: (row: number) => string): TextPiece {
  const { bytes, rows, width, starts } = cells;
  const unusedBits = Math.clz32(rows) - 1;
  /** A hash table that is at most half full. A slot holds one more than the first row of some text, or 0. */
  const slots = new Int32Array(2 ** (32 - unusedBits));
  const codes = new Int32Array(rows);
  const texts: string[] = [];
  for (let row = 0, cell = column; row < rows; row++, cell += width) {
    let slot = hashOf(bytes, starts[cell], starts[cell + 1]) >>> unusedBits;
    while (slots[slot] > 0 && !areSame(cells, cell, (slots[slot] - 1) * width + column)) {
      slot = (slot + 1) & (slots.length - 1);
    }
    if (slots[slot] > 0) codes[row] = codes[slots[slot] - 1];
    else {
      slots[slot] = row + 1;
      codes[row] = texts.push(textAt(row)) - 1;
    }
  }
  return packTexts(codes, texts, place);
}
