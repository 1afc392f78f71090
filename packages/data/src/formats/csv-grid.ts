/** Two ways to a chunk's grid of cells: straight from regular text, or from the records that Papa Parse made of it. */
import { CHARACTER, type Grid } from "../columns/grid.js";

const MOST_BYTES_A_CHARACTER = 3;
/** Chunks differ a little in length. */
const HEADROOM = 1.25;

const encoder = new TextEncoder();

/** The position of the quote that closes a cell on its own line, or -1. */
function closingQuote(bytes: Uint8Array, opening: number): number {
  let index = opening + 1;
  while (bytes[index] !== CHARACTER.quote && bytes[index] !== CHARACTER.newline) index++;
  return bytes[index] === CHARACTER.quote ? index : -1;
}

/** Fills `starts` and counts the rows. Gives up at an uneven row, or a quote that does not simply enclose a cell. */
function findCells(bytes: Uint8Array, separator: number, width: number, starts: Int32Array): number | undefined {
  const { newline, quote } = CHARACTER;
  const { length } = bytes;
  let cells = 0;
  let rows = 0;
  for (let index = 0; index < length; index++) {
    const byte = bytes[index];
    if (byte === separator) starts[++cells] = index + 1;
    else if (byte > quote) continue;
    else if (byte === newline) {
      starts[++cells] = index + 1;
      if (cells !== ++rows * width) return undefined;
    } else if (byte === quote) {
      index = starts[cells] === index ? closingQuote(bytes, index) : -1;
      if (index < 0 || (bytes[index + 1] !== separator && bytes[index + 1] !== newline)) return undefined;
    }
  }
  return rows;
}

function isBlankRow(bytes: Uint8Array, separator: number, start: number): boolean {
  for (let index = start; bytes[index] !== CHARACTER.newline; index++) {
    const byte = bytes[index];
    if (byte > CHARACTER.space && byte !== CHARACTER.quote && byte !== separator) return false;
  }
  return true;
}

/** Makes grids in buffers of its own, so each is good until the next. */
export class GridMaker {
  readonly #width: number;
  readonly #separator: number;
  #bytes = new Uint8Array(0);
  #starts = new Int32Array(0);

  constructor(delimiter: string, width: number) {
    this.#width = width;
    this.#separator = delimiter.charCodeAt(0);
  }

  /**
   * Regular text has rows of one width, none of them empty, and no quote or line break within a cell. Its cells lie
   * between the separators, and none needs to become a string. The text ends in a line break.
   */
  fromRegularText(text: string): Grid | undefined {
    const bytes = this.#encode(text);
    const width = this.#width;
    const starts = this.#starts;
    const rows = findCells(bytes, this.#separator, width, starts);
    if (rows === undefined) return undefined;
    for (let row = 0; row < rows; row++) if (isBlankRow(bytes, this.#separator, starts[row * width])) return undefined;
    return { text, bytes, rows, width, starts, hasQuotes: true };
  }

  /** Every record has the full width. */
  fromRecords(records: readonly string[][]): Grid {
    const text = `${records.map((record) => record.join("\n")).join("\n")}\n`;
    const bytes = this.#encode(text);
    const starts = this.#starts;
    const isAscii = bytes.length === text.length;
    let cells = 0;
    for (const record of records) {
      for (const cell of record) starts[cells + 1] = starts[cells++] + (isAscii ? cell.length : utf8Length(cell)) + 1;
    }
    return { text, bytes, rows: records.length, width: this.#width, starts, hasQuotes: false };
  }

  #encode(text: string): Uint8Array {
    if (text.length + 2 > this.#starts.length) {
      this.#starts = new Int32Array(Math.ceil(text.length * HEADROOM) + 2);
      this.#bytes = new Uint8Array(this.#starts.length * MOST_BYTES_A_CHARACTER);
    }
    return this.#bytes.subarray(0, encoder.encodeInto(text, this.#bytes).written);
  }
}

/** Each half of a surrogate pair stands for two bytes. */
function utf8Length(text: string): number {
  let length = 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    length += code < 0x80 ? 1 : code < 0x800 || (code >= 0xd800 && code < 0xe000) ? 2 : 3;
  }
  return length;
}
