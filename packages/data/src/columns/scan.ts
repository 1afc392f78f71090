/** Makes pieces from the cells of a CSV chunk. Plain numbers are read in place, without a string for each. */
import { COMMA, FIRST_MISSING, MISSING_INDEX, SHORTEST, type NumberPiece, type Place } from "./piece.js";

/** Rows of cells in one string, with one character after each cell. */
export interface Grid {
  readonly text: string;
  readonly rows: number;
  readonly width: number;
  /** Rows × width, and one more: where each cell starts. */
  readonly starts: Int32Array;
}

/** Up to this many digits, a decimal number is an exact integer over an exact power of ten. */
const EXACT_DIGITS = SHORTEST - 1;
/** "12E3" and integers of many digits may be codes, so they are left out and keep their spelling as text. */
const LONG_FLOAT = /^-?(?:0|[1-9]\d*)(?:\.\d+(?:[eE][-+]?\d+)?|[eE][-+]\d+)$/;
const CHARACTER = { comma: 44, minus: 45, point: 46, zero: 48 } as const;
const NO_NUMBER = -1;

export function cellAt({ text, width, starts }: Grid, row: number, column: number): string {
  const cell = row * width + column;
  return text.slice(starts[cell], starts[cell + 1] - 1);
}

/** Stores the digits of a cell such as "-12.50" or "3,5" and returns its spelling. */
function scanDecimal(text: string, start: number, end: number, into: Float64Array, row: number): number {
  const first = text.charCodeAt(start) === CHARACTER.minus ? start + 1 : start;
  let digits = 0;
  let mark = end;
  for (let index = first; index < end; index++) {
    const code = text.charCodeAt(index);
    if (code >= CHARACTER.zero && code <= CHARACTER.zero + 9) digits = digits * 10 + (code - CHARACTER.zero);
    else if ((code === CHARACTER.point || code === CHARACTER.comma) && mark === end) mark = index;
    else return NO_NUMBER;
  }
  const whole = mark - first;
  const decimals = mark === end ? 0 : end - mark - 1;
  if (whole <= 0 || mark === end - 1 || whole + decimals > EXACT_DIGITS) return NO_NUMBER;
  if (whole > 1 && text.charCodeAt(first) === CHARACTER.zero) return NO_NUMBER;
  into[row] = first === start ? digits : -digits;
  return decimals > 0 && text.charCodeAt(mark) === CHARACTER.comma ? COMMA + decimals : decimals;
}

/** The same for rarer cells: missing ones, those with spaces around them, and long floats. */
function scanOther(cell: string, into: Float64Array, row: number): number {
  const text = cell.trim();
  const missing = text.length <= EXACT_DIGITS ? MISSING_INDEX.get(text) : undefined;
  if (missing !== undefined) {
    into[row] = 0;
    return FIRST_MISSING + missing;
  }
  const spelling = text === cell ? NO_NUMBER : scanDecimal(text, 0, text.length, into, row);
  if (spelling !== NO_NUMBER || !LONG_FLOAT.test(text)) return spelling;
  into[row] = Number(text);
  return SHORTEST;
}

/** A copy in the narrowest array that holds every value. */
function narrowed(digits: Float64Array): NumberPiece["digits"] {
  let bits = 0;
  for (let row = 0; row < digits.length; row++) {
    const value = digits[row];
    if (!Object.is(value | 0, value)) return digits.slice();
    bits |= value;
  }
  return bits >>> 8 === 0 ? new Uint8Array(digits) : new Int32Array(digits);
}

/** One column as numbers, if every cell is a plain number or missing. `scratch` has an entry a row. */
export function numberPiece(grid: Grid, column: number, place: Place, scratch: Float64Array): NumberPiece | undefined {
  const { text, rows, width, starts } = grid;
  let spelling: Uint8Array | undefined;
  for (let row = 0, cell = column; row < rows; row++, cell += width) {
    let spelled = scanDecimal(text, starts[cell], starts[cell + 1] - 1, scratch, row);
    if (spelled === 0) continue;
    if (spelled === NO_NUMBER) spelled = scanOther(cellAt(grid, row, column), scratch, row);
    if (spelled === NO_NUMBER) return undefined;
    (spelling ??= new Uint8Array(rows))[row] = spelled;
  }
  return { type: "number", place, digits: narrowed(scratch), spelling };
}
