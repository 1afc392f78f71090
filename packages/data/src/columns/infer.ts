/** Decides a column's type from all of its cells. */
import { readDate, readTime } from "./dates.js";
import type { Notation, Quantity } from "./notation.js";
import { hasLeadingZero, isLongInteger, readBoolean, readNumber } from "./numbers.js";
import { rowsIn, textsOf, valueAt, type NumberPiece, type RawColumn, type TextPiece } from "./piece.js";
import { remembering } from "./remember.js";

export type ColumnType = Quantity | "boolean" | "text";

/** Up to this share of other cells, they are slips in a column of quantities, not a sign that it is text. */
const STRAY_SHARE = 0.05;
/** So are any number of cells with one of a few words, such as "unknown", among many different quantities. */
const FEW_WORDS = 3;
const MANY_QUANTITIES = 50;

interface Tally {
  cells: number;
  /** Stops growing past `MANY_QUANTITIES`. */
  readonly distinct: Set<string | number>;
}

export function typeOfCell(text: string): ColumnType {
  if (readBoolean(text) !== undefined) return "boolean";
  if (readNumber(text)) return "number";
  if (!/\d/.test(text)) return "text";
  return readDate(text) ? "date" : readTime(text) ? "time" : "text";
}

class Census {
  readonly tallies = new Map<ColumnType, Tally>();
  /** Set by a cell that proves the column to be text. */
  isText = false;
  hasLongIntegers = false;
  readonly #typeOf = remembering(typeOfCell);

  add(type: ColumnType, value: string | number, cells: number): void {
    let tally = this.tallies.get(type);
    if (!tally) this.tallies.set(type, (tally = { cells: 0, distinct: new Set() }));
    tally.cells += cells;
    if (tally.distinct.size <= MANY_QUANTITIES) tally.distinct.add(value);
  }

  addNumbers(piece: NumberPiece): void {
    for (let row = 0; row < piece.digits.length; row++) {
      const value = valueAt(piece, row);
      if (!Number.isNaN(value)) this.add(piece.unit ?? "number", value, 1);
    }
  }

  addTexts(piece: TextPiece, notation: Notation): void {
    const cells = new Int32Array(piece.ends.length);
    for (let row = 0; row < piece.codes.length; row++) cells[piece.codes[row]]++;
    textsOf(piece).forEach((text, code) => {
      if (notation.isMissing(text)) return;
      const type = this.#typeOf(text);
      const isDeclaredText = piece.declared && type !== "date" && type !== "time";
      if (isDeclaredText || hasLeadingZero(text)) this.isText = true;
      this.hasLongIntegers ||= isLongInteger(text);
      this.add(type, text, cells[code]);
    });
  }
}

/**
 * A column of quantities with a few stray cells keeps its type, so that reading it names the first of them.
 * One that the user calls categorical is text, unless it has only booleans, or only numbers that stay distinct.
 */
export function inferType({ pieces }: RawColumn, notation: Notation, isCategorical: boolean): ColumnType {
  if (pieces.every((piece) => piece.type === "number")) return pieces.find((piece) => piece.unit)?.unit ?? "number";

  const rows = rowsIn(pieces);
  const census = new Census();
  for (const piece of pieces) {
    if (piece.type === "text") census.addTexts(piece, notation);
    else census.addNumbers(piece);
    const words = census.tallies.get("text");
    const manyWords = words && words.distinct.size > FEW_WORDS && words.cells > rows * STRAY_SHARE;
    if (census.isText || manyWords) return "text";
  }

  const tallies = [...census.tallies].sort(([, a], [, b]) => b.distinct.size - a.distinct.size || b.cells - a.cells);
  const only = tallies.length > 1 ? undefined : (tallies[0]?.[0] ?? "number");
  if (isCategorical) return (only === "number" && !census.hasLongIntegers) || only === "boolean" ? only : "text";
  if (only) return only;
  const [type, main] = tallies.find(([type]) => type !== "text" && type !== "boolean") ?? [];
  if (!type || !main) return "text";

  const others = tallies.map(([, tally]) => tally).filter((tally) => tally !== main);
  const strays = others.reduce((sum, tally) => sum + tally.cells, 0);
  const strayWords = others.reduce((sum, tally) => sum + tally.distinct.size, 0);
  const rare = strays < main.cells && strays <= Math.max(1, (strays + main.cells) * STRAY_SHARE);
  return rare || (strayWords <= FEW_WORDS && main.distinct.size > MANY_QUANTITIES) ? type : "text";
}
