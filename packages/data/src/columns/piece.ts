/**
 * A column's type is known only once all of it has been seen. Until then it is kept in pieces, a batch of rows each,
 * which are compact and lose nothing: plain numbers remember how they were spelled, and other cells stay text.
 */
import type { FloatArray, NumberColumn } from "@boostwood/model";

/** Names a row of a batch as the user would look for it, such as "line 7". */
export type Place = (row: number) => string;

export interface NumberPiece {
  readonly type: "number";
  readonly place: Place;
  readonly values: FloatArray;
  /** For each cell, its count of decimals, `SHORTEST`, or `FIRST_MISSING` plus its index in `MISSING_CELLS`. */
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
const MISSING_INDEX = new Map(MISSING_CELLS.map((cell, index) => [cell, index]));

/** Up to this many digits, a decimal number is an exact integer over an exact power of ten. */
const EXACT_DIGITS = 15;
const POWERS_OF_TEN = Float64Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));
export const SHORTEST = EXACT_DIGITS + 1;
export const FIRST_MISSING = SHORTEST + 1;

/** "12E3" and integers of many digits may be codes, so they are left out and keep their spelling as text. */
const LONG_FLOAT = /^-?(?:0|[1-9]\d*)(?:\.\d+(?:[eE][-+]?\d+)?|[eE][-+]\d+)$/;
const [MINUS, POINT, ZERO] = [45, 46, 48];

export function isMissingCell(text: string): boolean {
  return MISSING_INDEX.has(text);
}

/** Stores a cell such as "-12.50" and returns its count of decimals, or returns -1 for any other cell. */
function scanDecimal(cell: string, values: Float64Array, row: number): number {
  const length = cell.length;
  if (length === 0) return -1;
  const start = cell.charCodeAt(0) === MINUS ? 1 : 0;
  let digits = 0;
  let point = length;
  for (let index = start; index < length; index++) {
    const code = cell.charCodeAt(index);
    if (code >= ZERO && code <= ZERO + 9) digits = digits * 10 + (code - ZERO);
    else if (code === POINT && point === length) point = index;
    else return -1;
  }
  const whole = point - start;
  const decimals = point === length ? 0 : length - point - 1;
  if (whole === 0 || point === length - 1 || whole + decimals > EXACT_DIGITS) return -1;
  if (whole > 1 && cell.charCodeAt(start) === ZERO) return -1;
  const size = decimals === 0 ? digits : digits / POWERS_OF_TEN[decimals];
  values[row] = start === 0 ? size : -size;
  return decimals;
}

/** Stores a rarer kind of cell and returns its spelling, or returns -1 if it has to stay text. */
function scanOther(cell: string, values: Float64Array, row: number): number {
  const text = cell.trim();
  if (LONG_FLOAT.test(text)) {
    const decimals = text === cell ? -1 : scanDecimal(text, values, row);
    if (decimals >= 0) return decimals;
    values[row] = Number(text);
    return SHORTEST;
  }
  const missing = MISSING_INDEX.get(text);
  if (missing === undefined) return scanDecimal(text, values, row);
  values[row] = NaN;
  return FIRST_MISSING + missing;
}

/** One column of some rows as numbers, if every cell is a plain number or missing. */
export function numberPiece(rows: readonly string[][], column: number, place: Place): NumberPiece | undefined {
  const values = new Float64Array(rows.length);
  let spelling: Uint8Array | undefined;
  for (let row = 0; row < rows.length; row++) {
    const cell = rows[row][column];
    let spelled = scanDecimal(cell, values, row);
    if (spelled === 0) continue;
    if (spelled < 0) spelled = scanOther(cell, values, row);
    if (spelled < 0) return undefined;
    (spelling ??= new Uint8Array(rows.length))[row] = spelled;
  }
  return { type: "number", place, values, spelling };
}

/** Text that looks the same is the same: spaces around it do not count, nor how its accents are composed. */
export function tidy(text: string): string {
  return text.trim().normalize();
}

/** `clean` runs once for each distinct cell. */
export function textPiece(
  rows: number,
  cellAt: (row: number) => string,
  place: Place,
  clean: (cell: string) => string = tidy,
): TextPiece {
  const codes = new Int32Array(rows);
  const codeOfCell = new Map<string, number>();
  const texts: string[] = [];
  for (let row = 0; row < rows; row++) {
    const cell = cellAt(row);
    let code = codeOfCell.get(cell);
    if (code === undefined) codeOfCell.set(cell, (code = texts.push(clean(cell)) - 1));
    codes[row] = code;
  }
  let end = 0;
  const ends = new Int32Array(texts.map((text) => (end += text.length)));
  return { type: "text", place, codes, packed: texts.join(""), ends };
}

export function rowsOf(piece: Piece): number {
  return piece.type === "number" ? piece.values.length : piece.codes.length;
}

export function rowsIn(pieces: readonly Piece[]): number {
  return pieces.reduce((rows, piece) => rows + rowsOf(piece), 0);
}

export function textsOf({ packed, ends }: TextPiece): string[] {
  const texts: string[] = [];
  for (let code = 0; code < ends.length; code++) texts.push(packed.slice(code === 0 ? 0 : ends[code - 1], ends[code]));
  return texts;
}

export function spell({ values, spelling, unit }: NumberPiece, row: number): string {
  const value = values[row];
  const spelled = spelling?.[row] ?? SHORTEST;
  if (spelled >= FIRST_MISSING) return MISSING_CELLS[spelled - FIRST_MISSING];
  if (Number.isNaN(value)) return "";
  if (unit === "date") return new Date(value).toISOString().replace("T00:00:00.000Z", "");
  if (unit === "time") return new Date(value).toISOString().slice("1970-01-01T".length, -"Z".length);
  if (Object.is(value, -0)) return `-${(0).toFixed(spelled % SHORTEST)}`;
  return spelled === SHORTEST ? String(value) : value.toFixed(spelled);
}

export function asText(piece: Piece): TextPiece {
  return piece.type === "text" ? piece : textPiece(piece.values.length, (row) => spell(piece, row), piece.place);
}
