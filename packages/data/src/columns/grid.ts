/** A chunk of a text file, with the place of each cell in it. */

export interface EncodedText {
  readonly text: string;
  /** The same in UTF-8, which a loop reads about twice as fast. */
  readonly bytes: Uint8Array;
}

/** Rows of cells, with one byte after each cell. */
export interface Grid extends EncodedText {
  readonly rows: number;
  readonly width: number;
  /** Rows × width, and one more: where in `bytes` each cell starts. */
  readonly starts: Int32Array;
  /** Whether a cell that starts with a quote is still enclosed in a pair of them. */
  readonly hasQuotes: boolean;
}

export const CHARACTER = {
  newline: 10,
  space: 32,
  quote: 34,
  comma: 44,
  minus: 45,
  point: 46,
  zero: 48,
  colon: 58,
} as const;

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** The bytes to drop from each end of the cell that starts here. */
export function quotesAt({ bytes, hasQuotes }: Grid, start: number): number {
  return bytes[start] === CHARACTER.quote && hasQuotes ? 1 : 0;
}

/** The positions count bytes. */
export function textBetween({ text, bytes }: EncodedText, start: number, end: number): string {
  return bytes.length === text.length ? text.slice(start, end) : decoder.decode(bytes.subarray(start, end));
}

export function cellAt(grid: Grid, row: number, column: number): string {
  const { width, starts } = grid;
  const cell = row * width + column;
  const quotes = quotesAt(grid, starts[cell]);
  return textBetween(grid, starts[cell] + quotes, starts[cell + 1] - 1 - quotes);
}
