/** Cells that arrive as JavaScript values, from the formats that have types of their own. */
import { textPiece, type NumberPiece, type Piece, type Place } from "../columns/piece.js";
import { quote } from "../wording.js";

export interface ValueColumn {
  readonly name: string;
  readonly place: Place;
  /** What the numbers are, in milliseconds. */
  readonly unit?: NumberPiece["unit"];
  /** Set where the format gives each column one type, so that strings are meant as text. */
  readonly declared?: boolean;
}

function numbersOf(cells: ArrayLike<unknown>): Float64Array | undefined {
  const values = new Float64Array(cells.length);
  for (let row = 0; row < cells.length; row++) {
    const cell = cells[row] ?? NaN;
    if (typeof cell !== "number" && typeof cell !== "bigint") return undefined;
    values[row] = Number(cell);
  }
  return values;
}

/** Among strings, the number 1.234 must not pass for thousands. */
function unambiguous(value: number): string {
  return String(value).replace(/^-?[1-9]\d{0,2}\.\d{3}$/, "$&0");
}

export function pieceFromValues(cells: ArrayLike<unknown>, column: ValueColumn, verbatim: boolean): Piece {
  const { name, place, unit, declared } = column;
  // As text, a 64-bit id keeps all its digits.
  const values = verbatim && !unit ? undefined : numbersOf(cells);
  if (values) return { type: "number", place, digits: values, unit };

  let hasStrings = false;
  const textAt = (row: number): string => {
    const cell = cells[row] ?? "";
    if (typeof cell === "string") {
      hasStrings ||= cell !== "";
      return cell;
    }
    if (typeof cell === "number") return Number.isNaN(cell) ? "" : verbatim ? String(cell) : unambiguous(cell);
    if (typeof cell === "boolean" || typeof cell === "bigint") return String(cell);
    throw new Error(
      `Column ${quote(name)} holds a list, an object or bytes on ${place(row)}. Flatten it, or name it in the option "ignore".`,
    );
  };
  return { ...textPiece(cells.length, textAt, place), declared: declared && hasStrings };
}
