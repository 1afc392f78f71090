/** Reads a column of plain numbers in place, without a string for each. */
import { cellAt, CHARACTER, quotesAt, type Grid } from "./grid.js";
import { COMMA, DIVISORS, FIRST_MISSING, MISSING_INDEX, SHORTEST, type NumberPiece, type Place } from "./piece.js";

/** Up to this many digits, a decimal number is an exact integer over an exact power of ten. */
const EXACT_DIGITS = SHORTEST - 1;
/** "12E3" and integers of many digits may be codes, so they are left out and keep their spelling as text. */
const LONG_FLOAT = /^-?(?:0|[1-9]\d*)(?:\.\d+(?:[eE][-+]?\d+)?|[eE][-+]\d+)$/;
const NO_NUMBER = -1;
const EMPTY = FIRST_MISSING + MISSING_INDEX.get("")!;
// V8 folds a module's own constants into its loops, and not those that it imports.
const { space: SPACE, comma: COMMA_MARK, minus: MINUS, point: POINT, zero: ZERO } = CHARACTER;

/**
 * Stores the digits of a cell such as "-12.50" or "3,5" and returns its spelling.
 * `SHORTEST` means a number with too many digits to be read this way.
 */
function scanDecimal(bytes: Uint8Array, start: number, end: number, into: Float64Array, row: number): number {
  const first = bytes[start] === MINUS ? start + 1 : start;
  let digits = 0;
  let mark = first;
  // The byte after a cell is no digit.
  for (let digit; (digit = bytes[mark] - ZERO) >>> 0 <= 9; mark++) digits = digits * 10 + digit;
  const whole = mark - first;
  if (whole === 0 || (whole > 1 && bytes[first] === ZERO)) return NO_NUMBER;
  if (mark < end && bytes[mark] !== POINT && bytes[mark] !== COMMA_MARK) return NO_NUMBER;
  for (let index = mark + 1; index < end; index++) {
    const digit = bytes[index] - ZERO;
    if (digit >>> 0 > 9) return NO_NUMBER;
    digits = digits * 10 + digit;
  }
  into[row] = first === start ? digits : -digits;
  if (mark === end) return whole > EXACT_DIGITS ? NO_NUMBER : 0;
  const decimals = end - mark - 1;
  if (decimals === 0) return NO_NUMBER;
  if (whole + decimals > EXACT_DIGITS) return bytes[mark] === POINT ? SHORTEST : NO_NUMBER;
  return bytes[mark] === COMMA_MARK ? COMMA + decimals : decimals;
}

/** The same for a cell that is empty, or has quotes or spaces around it. */
function scanPadded(grid: Grid, cell: number, into: Float64Array, row: number): number {
  const { bytes, starts } = grid;
  const quotes = quotesAt(grid, starts[cell]);
  let start = starts[cell] + quotes;
  let end = starts[cell + 1] - 1 - quotes;
  while (start < end && bytes[start] === SPACE) start++;
  while (start < end && bytes[end - 1] === SPACE) end--;
  into[row] = 0;
  return start === end ? EMPTY : scanDecimal(bytes, start, end, into, row);
}

/** The same for rarer cells: words for a missing value, and those with an exponent. */
function scanOther(cell: string, into: Float64Array, row: number): number {
  const text = cell.trim();
  const missing = text.length <= EXACT_DIGITS ? MISSING_INDEX.get(text) : undefined;
  into[row] = 0;
  return missing !== undefined ? FIRST_MISSING + missing : LONG_FLOAT.test(text) ? SHORTEST : NO_NUMBER;
}

/** The value of a short number such as "-12.50", or NaN for anything else. */
export function plainNumber(bytes: Uint8Array, start: number, end: number, scratch: Float64Array): number {
  const spelling = scanDecimal(bytes, start, end, scratch, 0);
  return spelling >= 0 && spelling < SHORTEST ? scratch[0] / DIVISORS[spelling] : NaN;
}

/** A copy in the narrowest array that holds every value. */
function narrowed(digits: Float64Array): NumberPiece["digits"] {
  const integers = new Int32Array(digits.length);
  let bits = 0;
  for (let row = 0; row < digits.length; row++) {
    const value = digits[row];
    const integer = value | 0;
    if (integer !== value || Object.is(value, -0)) return digits.slice();
    bits |= integers[row] = integer;
  }
  return bits >>> 8 === 0 ? new Uint8Array(integers) : bits >>> 16 === 0 ? new Uint16Array(integers) : integers;
}

/** Indicator columns are most of many wide tables, and need none of the checks of other numbers. */
function singleDigits({ bytes, rows, width, starts }: Grid, column: number): Uint8Array | undefined {
  if (rows === 0 || starts[column + 1] - starts[column] !== 2) return undefined;
  const digits = new Uint8Array(rows);
  for (let row = 0, cell = column; row < rows; row++, cell += width) {
    const digit = bytes[starts[cell]] - ZERO;
    if (digit >>> 0 > 9 || starts[cell + 1] - starts[cell] !== 2) return undefined;
    digits[row] = digit;
  }
  return digits;
}

/** One column as numbers, if every cell is a plain number or missing. `scratch` has an entry a row. */
export function scanNumbers(grid: Grid, column: number, place: Place, scratch: Float64Array): NumberPiece | undefined {
  const digits = singleDigits(grid, column);
  if (digits) return { type: "number", place, digits, spelling: undefined };

  const { bytes, rows, width, starts } = grid;
  let spelling: Uint8Array | undefined;
  for (let row = 0, cell = column; row < rows; row++, cell += width) {
    let spelled = scanDecimal(bytes, starts[cell], starts[cell + 1] - 1, scratch, row);
    if (spelled === 0) continue;
    if (spelled === NO_NUMBER) spelled = scanPadded(grid, cell, scratch, row);
    if (spelled === NO_NUMBER) spelled = scanOther(cellAt(grid, row, column), scratch, row);
    if (spelled === NO_NUMBER) return undefined;
    if (spelled === SHORTEST) scratch[row] = Number(cellAt(grid, row, column));
    (spelling ??= new Uint8Array(rows))[row] = spelled;
  }
  return { type: "number", place, digits: narrowed(scratch), spelling };
}
