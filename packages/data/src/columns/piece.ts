/**
 * A column's type is known only once all of it has been seen. Until then it is kept in pieces, a batch of rows each,
 * which are compact and lose nothing: plain numbers remember how they were spelled, and other cells stay text.
 */
import type { NumberColumn } from "@boostwood/model";

/** Names a row of a batch as the user would look for it, such as "line 7". */
export type Place = (row: number) => string;

export interface NumberPiece {
  readonly type: "number";
  readonly place: Place;
  /** Each cell without its decimal mark, which mostly fits a small integer. Without `spelling`, the value itself. */
  readonly digits: Uint8Array | Uint16Array | Int32Array | Float64Array;
  readonly spelling?: Uint8Array;
  readonly unit?: NumberColumn["unit"];
}

export interface TextPiece {
  readonly type: "text";
  readonly place: Place;
  /** Indices into the distinct texts. */
  readonly codes: Int32Array;
  /** The distinct texts end to end, since millions of small strings would take several times the memory. */
  readonly packed: string;
  readonly ends: Int32Array;
  /** Set where the format says that these are strings, so that "12" is no number. */
  readonly declared?: boolean;
}

export type Piece = NumberPiece | TextPiece;

export interface RawColumn {
  readonly name: string;
  readonly pieces: readonly Piece[];
}

/** What stands for "no value" among numbers, dates and booleans. In a text column only the empty cell does. */
// prettier-ignore
const MISSING_CELLS = [
  "", "NA", "N/A", "n/a", "na", "N/a", "n.a.", "N.A.", "NaN", "nan", "NAN", "-nan", "null", "NULL", "Null", "None", "none",
  "NaT", "<NA>", "?", "#N/A", "#NA", "\\N", "-", "--", "–", "—", ".",
];
export const MISSING_INDEX = new Map(MISSING_CELLS.map((cell, index) => [cell, index]));

/** A spelling is a count of decimals after a point, or one of these. */
export const SHORTEST = 16;
/** Plus the count of decimals. */
export const COMMA = 32;
/** Plus the index in `MISSING_CELLS`. */
export const FIRST_MISSING = 64;

/** By spelling, what turns a cell's digits into its value. */
export const DIVISORS = Float64Array.from({ length: FIRST_MISSING + MISSING_CELLS.length }, (_, spelling) =>
  spelling >= FIRST_MISSING ? NaN : Number(`1e${spelling % SHORTEST}`),
);

const MAY_COMPOSE = /[\u0300-\uffff]/;

export function isMissingCell(text: string): boolean {
  return MISSING_INDEX.has(text);
}

/** Text that looks the same is the same: spaces around it do not count, nor how its accents are composed. */
export function tidy(text: string): string {
  return MAY_COMPOSE.test(text) ? text.trim().normalize() : text.trim();
}

export function textPiece(rows: number, cellAt: (row: number) => string, place: Place): TextPiece {
  const codes = new Int32Array(rows);
  const codeOfCell = new Map<string, number>();
  const texts: string[] = [];
  for (let row = 0; row < rows; row++) {
    const cell = cellAt(row);
    let code = codeOfCell.get(cell);
    if (code === undefined) codeOfCell.set(cell, (code = texts.push(tidy(cell)) - 1));
    codes[row] = code;
  }
  return packTexts(codes, texts, place);
}

export function packTexts(codes: Int32Array, texts: readonly string[], place: Place): TextPiece {
  const ends = new Int32Array(texts.length);
  for (let code = 0, end = 0; code < texts.length; code++) ends[code] = end += texts[code].length;
  return { type: "text", place, codes, packed: texts.join(""), ends };
}

export function rowsOf(piece: Piece): number {
  return piece.type === "number" ? piece.digits.length : piece.codes.length;
}

export function rowsIn(pieces: readonly Piece[]): number {
  return pieces.reduce((rows, piece) => rows + rowsOf(piece), 0);
}

export function textsOf({ packed, ends }: TextPiece): string[] {
  const texts: string[] = [];
  for (let code = 0; code < ends.length; code++) texts.push(packed.slice(code === 0 ? 0 : ends[code - 1], ends[code]));
  return texts;
}

export function valueAt({ digits, spelling }: NumberPiece, row: number): number {
  return spelling ? digits[row] / DIVISORS[spelling[row]] : digits[row];
}

/** The first row from `start` on whose spelling is at least `least` and below `limit`, or -1. */
export function findSpelling({ spelling }: NumberPiece, start: number, least: number, limit: number): number {
  if (!spelling) return -1;
  for (let row = start; row < spelling.length; row++) if (spelling[row] >= least && spelling[row] < limit) return row;
  return -1;
}

/** Cells that are spelled as `thousands` have a mark that sets off no decimals. */
export function fillValues({ digits, spelling }: NumberPiece, values: Float64Array, thousands: number): void {
  values.set(digits);
  if (!spelling) return;
  for (let row = 0; row < values.length; row++) if (spelling[row] !== thousands) values[row] /= DIVISORS[spelling[row]];
}

export function spell(piece: NumberPiece, row: number): string {
  const value = valueAt(piece, row);
  const spelling = piece.spelling?.[row] ?? SHORTEST;
  if (spelling >= FIRST_MISSING) return MISSING_CELLS[spelling - FIRST_MISSING];
  if (Number.isNaN(value)) return "";
  if (piece.unit === "date") return new Date(value).toISOString().replace("T00:00:00.000Z", "");
  if (piece.unit === "time") return new Date(value).toISOString().slice("1970-01-01T".length, -"Z".length);
  const text = (Object.is(value, -0) ? "-" : "") + (spelling === SHORTEST ? value : value.toFixed(spelling % COMMA));
  return spelling > COMMA ? text.replace(".", ",") : text;
}

export function asText(piece: Piece): TextPiece {
  return piece.type === "text" ? piece : textPiece(piece.digits.length, (row) => spell(piece, row), piece.place);
}
