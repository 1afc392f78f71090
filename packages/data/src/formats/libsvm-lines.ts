/** Parses lines of LibSVM text. Plain numbers are read in place, without a string for each. */
import type { Lines } from "../bytes/lines.js";
import { CHARACTER, textBetween, type EncodedText } from "../columns/grid.js";
import { plainNumber } from "../columns/scan-numbers.js";
import type { ReadSettings } from "../options.js";
import { count, quote } from "../wording.js";

/** The rows of some lines. `rowEnds` counts from the start of this part. */
export interface Part {
  readonly labels: Float64Array;
  readonly queries: Float64Array;
  readonly rowEnds: Int32Array;
  readonly indices: Int32Array;
  readonly values: Float64Array;
  readonly lastIndex: number;
}

const WORD_NUMBERS = new Map(Object.entries({ nan: NaN, inf: Infinity, "+inf": Infinity, "-inf": -Infinity }));
const SHORTEST_ENTRY = "0:0 ".length;
const { newline: NEWLINE, space: SPACE, colon: COLON } = CHARACTER;

/** Steps through the tokens of lines that each end in a line break. */
class Tokens {
  start = 0;
  end = -1;
  /** Where the token has its first colon, or -1. */
  colon = -1;
  /** Of the file, for errors. */
  line = 0;
  readonly #source: EncodedText;
  readonly #scratch = new Float64Array(1);

  constructor(text: string) {
    this.#source = { text, bytes: new TextEncoder().encode(text) };
  }

  beginLine(line: number): void {
    this.line = line;
    this.end++;
  }

  /** False at the end of the line. */
  next(): boolean {
    const { bytes } = this.#source;
    let at = this.end;
    while (bytes[at] <= SPACE && bytes[at] !== NEWLINE) at++;
    this.start = at;
    this.colon = -1;
    for (; bytes[at] > SPACE; at++) if (bytes[at] === COLON && this.colon < 0) this.colon = at;
    this.end = at;
    return at > this.start;
  }

  text(start = this.start, end = this.end): string {
    return textBetween(this.#source, start, end);
  }

  /** NaN where the text is no number. */
  #number(start: number, end: number): number {
    const plain = plainNumber(this.#source.bytes, start, end, this.#scratch);
    return Number.isNaN(plain) && start < end ? Number(this.text(start, end)) : plain;
  }

  index(): number {
    return this.#number(this.start, this.colon);
  }

  /** What follows the colon, or a label. */
  value(): number {
    const start = Math.max(this.start, this.colon + 1);
    const value = this.#number(start, this.end);
    if (!Number.isNaN(value)) return value;
    return WORD_NUMBERS.get(this.text(start).toLowerCase()) ?? this.refuse("where LibSVM has a number or index:value");
  }

  refuse(why: string): never {
    throw new Error(`Line ${this.line} has ${quote(this.text())}, ${why}.`);
  }
}

function withoutComment(text: string): string {
  const comment = text.indexOf("#");
  return comment < 0 ? text : text.slice(0, comment);
}

export function parseLines({ texts, numbers }: Lines, { schema, limits }: ReadSettings): Part {
  const text = `${texts.map(withoutComment).join("\n")}\n`;
  const tokens = new Tokens(text);
  const [labels, queries, rowEnds]: number[][] = [[], [], []];
  const indices = new Int32Array(Math.ceil(text.length / SHORTEST_ENTRY));
  const values = new Float64Array(indices.length);
  // A column that a model never saw is an extra column, and those are ignored.
  const width = schema?.features.length ?? Infinity;
  let stored = 0;
  let lastIndex = 0;
  for (const line of numbers) {
    tokens.beginLine(line);
    if (!tokens.next()) continue;
    const hasLabel = tokens.colon < 0;
    labels.push(hasLabel ? tokens.value() : NaN);
    let query = NaN;
    for (let more = !hasLabel || tokens.next(); more; more = tokens.next()) {
      if (tokens.colon < 0) tokens.refuse("where LibSVM has index:value");
      const index = tokens.index();
      const value = tokens.value();
      if (Number.isInteger(index) && index >= 0 && index < limits.sparseColumns) {
        if (index >= width) continue;
        indices[stored] = index;
        values[stored++] = value;
        if (index > lastIndex) lastIndex = index;
      } else if (tokens.text().startsWith("qid:")) query = value;
      else tokens.refuse(`but an index is a whole number from 0 to ${count(limits.sparseColumns - 1)}`);
    }
    queries.push(query);
    rowEnds.push(stored);
  }
  return {
    labels: new Float64Array(labels),
    queries: new Float64Array(queries),
    rowEnds: new Int32Array(rowEnds),
    indices: indices.slice(0, stored),
    values: values.slice(0, stored),
    lastIndex,
  };
}
