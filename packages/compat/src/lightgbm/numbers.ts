/** Reads lists of decimal numbers without a string for each, which would take half of a model's loading time. */

const SPACE = 32;
const MINUS = 45;
const POINT = 46;
const DIGIT_ZERO = 48;
/** LightGBM writes 17 digits. The first 9, times the scale of the other 8, are still exact. */
const HEAD_FULL = 1e8;
const TAIL_DIGITS = 8;
/** All that a float64 holds exactly. */
const POWERS_OF_TEN = /* @__PURE__ */ Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));
const LONGEST_CHARACTER = 4;
const SPLITTER = 2 ** 27 + 1;

const encoder = /* @__PURE__ */ new TextEncoder();
let buffer = /* @__PURE__ */ new Uint8Array(0);

/** Good until the next call, and up to the first other character. A loop reads bytes much faster than a sliced string. */
function asAscii(text: string): Uint8Array {
  if (buffer.length < text.length + LONGEST_CHARACTER) buffer = new Uint8Array(2 * text.length + LONGEST_CHARACTER);
  encoder.encodeInto(text, buffer);
  return buffer;
}

/** The upper 26 bits, so that products of such halves are exact. */
function upperHalf(value: number): number {
  const scaled = SPLITTER * value;
  return scaled - (scaled - value);
}

/** (head + tail) / divisor, corrected by the exact remainder, for a sum that is too long for a float64. */
function divideSum(head: number, tail: number, divisor: number): number {
  const sum = head + tail;
  const quotient = sum / divisor;
  const product = quotient * divisor;
  const a = upperHalf(quotient);
  const b = upperHalf(divisor);
  const productError = a * b - product + a * (divisor - b) + (quotient - a) * b + (quotient - a) * (divisor - b);
  const sumError = tail - (sum - head);
  return quotient + (sum - product - productError + sumError) / divisor;
}

function parseReal(word: string, key: string): number {
  const value = Number(word);
  if (!Number.isNaN(value)) return value;
  if (word === "inf") return Infinity;
  if (word === "-inf") return -Infinity;
  if (/^-?nan/.test(word)) return NaN;
  throw new Error(`${key} holds ${JSON.stringify(word.slice(0, 40))}, which is not a number`);
}

/** Fills `numbers` from a list with spaces between its entries, and returns how many there were. */
export function scanNumbers(text: string, numbers: Float64Array, key: string): number {
  const { length } = text;
  const bytes = asAscii(text);
  let count = 0;
  for (let at = 0; at < length; at++) {
    const first = bytes[at];
    if (first === SPACE) continue;
    const start = at;
    if (first === MINUS) at++;
    let head = 0;
    let tail = 0;
    let tailDigits = 0;
    let digits = 0;
    let point = -1;
    let code = SPACE;
    for (; at < length && tailDigits <= TAIL_DIGITS; at++) {
      code = bytes[at];
      const digit = code - DIGIT_ZERO;
      if (digit >>> 0 <= 9) {
        digits++;
        if (head < HEAD_FULL) head = head * 10 + digit;
        else {
          tail = tail * 10 + digit;
          tailDigits++;
        }
      } else if (code === POINT && point < 0) point = digits;
      else break;
    }
    const decimals = point < 0 ? 0 : digits - point;
    const ended = at === length || code === SPACE;
    if (ended && digits > 0 && tailDigits <= TAIL_DIGITS && decimals < POWERS_OF_TEN.length) {
      const divisor = POWERS_OF_TEN[decimals];
      const size = tailDigits > 0 ? divideSum(head * POWERS_OF_TEN[tailDigits], tail, divisor) : head / divisor;
      numbers[count++] = first === MINUS ? -size : size;
    } else {
      at = text.indexOf(" ", at);
      if (at < 0) at = length;
      numbers[count++] = parseReal(text.slice(start, at), key);
    }
  }
  return count;
}
