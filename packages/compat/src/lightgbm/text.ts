/** Splits LightGBM's model text into its sections. */

export interface ModelText {
  readonly header: Fields;
  readonly trees: readonly Fields[];
  /** The training parameters, by canonical name. */
  readonly parameters: ReadonlyMap<string, string>;
  /** The JSON that the Python package appends. */
  readonly pandasCategories: string | undefined;
  /** Whether the file ends as a whole one does. Predictions need nothing after the trees, but for category labels. */
  readonly whole: boolean;
}

const SPACE = 32;
const MINUS = 45;
const POINT = 46;
const DIGIT_ZERO = 48;
/** Whole numbers of this many digits are exact. */
const EXACT_DIGITS = 15;
const POWERS_OF_TEN = /* @__PURE__ */ Float64Array.from({ length: EXACT_DIGITS + 1 }, (_, power) =>
  Number(`1e${power}`),
);

/** The `key=value` lines of the header or of one tree. */
export class Fields extends Map<string, string> {
  text(key: string): string {
    const value = this.get(key);
    if (value === undefined) throw new Error(`${key} is missing`);
    return value;
  }

  number(key: string): number {
    return this.numbers(key, 1)[0];
  }

  /** A list of exactly `count` numbers with spaces between them. */
  numbers(key: string, count: number): Float64Array {
    const text = count === 0 ? "" : this.text(key);
    const numbers = count >= 0 && count <= text.length ? new Float64Array(count) : undefined;
    if (numbers && scanNumbers(text, numbers, key) === count) return numbers;
    throw new Error(`${key} should have ${count} ${count === 1 ? "entry" : "entries"}`);
  }
}

/** Returns how many numbers there were. Most have so few digits that one division is exact, and need no string. */
function scanNumbers(text: string, numbers: Float64Array, key: string): number {
  // Thresholds and leaves have 17 digits, which it would only waste time to go through twice.
  const mostDigits = text.length > numbers.length * EXACT_DIGITS ? 0 : EXACT_DIGITS;
  let count = 0;
  for (let at = 0; at < text.length; at++) {
    const first = text.charCodeAt(at);
    if (first === SPACE) continue;
    const start = at;
    if (first === MINUS) at++;
    let digits = 0;
    let whole = 0;
    let point = -1;
    for (; at < text.length && digits <= mostDigits; at++) {
      const code = text.charCodeAt(at);
      if (code === POINT && point < 0) point = digits;
      else if (code < DIGIT_ZERO || code > DIGIT_ZERO + 9) break;
      else {
        whole = whole * 10 + (code - DIGIT_ZERO);
        digits++;
      }
    }
    const ended = at === text.length || text.charCodeAt(at) === SPACE;
    if (ended && digits > 0 && digits <= EXACT_DIGITS) {
      const size = point < 0 ? whole : whole / POWERS_OF_TEN[digits - point];
      numbers[count++] = first === MINUS ? -size : size;
    } else {
      at = text.indexOf(" ", at);
      if (at < 0) at = text.length;
      numbers[count++] = parseReal(text.slice(start, at), key);
    }
  }
  return count;
}

function parseReal(word: string, key: string): number {
  const value = Number(word);
  if (!Number.isNaN(value)) return value;
  if (word === "inf") return Infinity;
  if (word === "-inf") return -Infinity;
  if (/^-?nan/.test(word)) return NaN;
  throw new Error(`${key} holds ${JSON.stringify(word.slice(0, 40))}, which is not a number`);
}

export function splitModelText(text: string): ModelText {
  const header = new Fields();
  const trees: Fields[] = [];
  const parameters = new Map<string, string>();
  let pandasCategories: string | undefined;
  let inTrees = true;

  for (const line of text.split("\n")) {
    // Not `trim`: a feature's name may end in a space of another kind.
    const content = line.endsWith("\r") ? line.slice(0, -1) : line;
    if (inTrees) {
      const equals = content.indexOf("=");
      const key = (equals < 0 ? content : content.slice(0, equals)).trim();
      if (key === "end of trees") inTrees = false;
      else if (key === "Tree") trees.push(new Fields());
      else if (key !== "") (trees.at(-1) ?? header).set(key, equals < 0 ? "" : content.slice(equals + 1));
    } else if (content.startsWith("pandas_categorical:")) pandasCategories = content.slice(content.indexOf(":") + 1);
    else {
      const match = /^\[(\w+): (.*)\]/.exec(content);
      if (match) parameters.set(match[1], match[2]);
    }
  }
  if (inTrees) throw new Error('the file is cut short: "end of trees" is missing');
  const whole = pandasCategories !== undefined || text.trimEnd().endsWith("end of parameters");
  return { header, trees, parameters, pandasCategories, whole };
}
