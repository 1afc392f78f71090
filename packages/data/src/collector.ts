/** Gathers the pieces of the selected columns from a file's batches. */
import type { Piece, Place, RawColumn } from "./columns/piece.js";
import type { RawBatch, RawFile } from "./formats/batch.js";
import type { ReadSettings } from "./options.js";
import { checkNames, checkPresent, selectColumns, type Selected } from "./selection.js";
import { count, quote } from "./wording.js";

const DUPLICATE = -1;

function emptyPiece(rows: number, place: Place): Piece {
  return { type: "number", place, digits: new Float64Array(rows).fill(NaN) };
}

function checkCellLength(piece: Piece, name: string, limit: number): void {
  if (piece.type === "number" || piece.packed.length <= limit) return;
  const code = piece.ends.findIndex((end, index) => end - (piece.ends[index - 1] ?? 0) > limit);
  if (code < 0) return;
  throw new Error(
    `Column ${quote(name)} has a cell on ${piece.place(piece.codes.indexOf(code))} that is longer than the limit of ` +
      `${count(limit)} characters. Look for a stray quote, or name the column in the option "ignore".`,
  );
}

export class Collector {
  selected: readonly Selected[] = [];
  /** Gathered since the last `clear`. */
  rows = 0;
  #names?: readonly string[];
  #positions = new Map<string, number>();
  /** The columns to decode, and whether each is wanted verbatim. */
  #wanted = new Map<string, boolean>();
  #pieces = new Map<string, Piece[]>();
  readonly #file: RawFile;
  readonly #settings: ReadSettings;

  constructor(file: RawFile, settings: ReadSettings) {
    this.#file = file;
    this.#settings = settings;
  }

  /** Whether the file has shown every column that is wanted. */
  get complete(): boolean {
    return [...this.#wanted.keys()].every((name) => this.#positions.has(name));
  }

  checkComplete(): void {
    checkPresent(this.#names ?? [], this.selected, this.#settings);
  }

  /** Learns the batch's columns without decoding any. */
  see({ names }: RawBatch): void {
    if (names === this.#names) return;
    const settings = this.#settings;
    checkNames(names, settings);
    this.#names = names;
    this.#positions.clear();
    names.forEach((name, position) => this.#positions.set(name, this.#positions.has(name) ? DUPLICATE : position));
    this.selected = selectColumns(names, settings);
    const categorical = new Set(settings.categorical);
    this.#wanted = new Map(this.selected.map(({ source }) => [source, categorical.has(source)]));
    for (const name of settings.keep ?? []) this.#wanted.set(name, true);
    if (!this.#file.namesMayGrow) this.checkComplete();
  }

  /** Returns the batch's own pieces. */
  async add(batch: RawBatch): Promise<ReadonlyMap<string, Piece>> {
    this.see(batch);
    const added = new Map<string, Piece>();
    for (const [name, verbatim] of this.#wanted) {
      const position = this.#positions.get(name);
      if (position === DUPLICATE) throw new Error(`Two columns are named ${quote(name)}. Rename one.`);
      const piece =
        position === undefined ? emptyPiece(batch.rows, batch.place) : await batch.piece(position, verbatim);
      checkCellLength(piece, name, this.#settings.limits.cellLength);
      if (!this.#pieces.has(name)) this.#pieces.set(name, this.rows > 0 ? [emptyPiece(this.rows, batch.place)] : []);
      this.#pieces.get(name)!.push(piece);
      added.set(name, piece);
    }
    this.rows += batch.rows;
    return added;
  }

  column(source: string): RawColumn {
    return { name: source, pieces: this.#pieces.get(source) ?? [] };
  }

  /** Frees a column that has been converted. */
  release(source: string): void {
    this.#pieces.delete(source);
  }

  clear(): void {
    this.#pieces.clear();
    this.rows = 0;
  }
}
