import type { Input } from "../bytes/input.js";
import type { Clues } from "../columns/notation.js";
import type { Piece, Place } from "../columns/piece.js";
import type { ReadSettings } from "../options.js";

/** Some rows of a file. Only the columns that are asked for are decoded, before the next batch is. */
export interface RawBatch {
  /** The same array for every batch, unless these rows bring new columns. */
  readonly names: readonly string[];
  readonly rows: number;
  readonly place: Place;
  /** `verbatim` asks for numbers as text, exactly as the file spells them. */
  piece(position: number, verbatim: boolean): Piece | Promise<Piece>;
}

export interface RawFile {
  /** At least one batch, even for a file without rows. */
  readonly batches: AsyncIterable<RawBatch> | Iterable<RawBatch>;
  /** Set where the format states it ahead of the rows. */
  readonly rows?: number;
  /** Set where later rows may bring new columns. */
  readonly namesMayGrow?: boolean;
  readonly clues?: Clues;
  /** May grow as the batches are read. */
  readonly notes?: readonly string[];
}

export type Format = (input: Input, settings: ReadSettings) => RawFile | Promise<RawFile>;

/** For formats that have no lines. */
export const BATCH_ROWS = 1 << 14;

export function placeByLine(lines: ArrayLike<number>): Place {
  return (row) => `line ${lines[row]}`;
}

export function placeByRow(rowsBefore: number): Place {
  return (row) => `row ${rowsBefore + row + 1}`;
}

/** What columns without names are called, here and in a model trained on arrays. */
export function positionNames(width: number): string[] {
  return Array.from({ length: width }, (_, position) => `f${position}`);
}
