/** Two ways to a chunk's grid of cells: straight from regular text, or from the records that Papa Parse made of it. */
import type { Grid } from "../columns/scan.js";

const NEWLINE = 10;
const EMPTY_ROW = /[\s,;|]*?\n/y;

/**
 * Without quotes, empty rows or rows of another width, cells simply lie between the separators. Finding them there is
 * what makes reading about three times as fast, since no cell becomes a string. The text ends in a line break.
 */
export function gridFromRegularText(text: string, delimiter: string, width: number, rows: number): Grid | undefined {
  if (rows * width > text.length || text.includes('"')) return undefined;
  const separator = delimiter.charCodeAt(0);
  const starts = new Int32Array(rows * width + 1);
  let cells = 0;
  let rowEnd = width;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code === separator) starts[++cells] = index + 1;
    else if (code === NEWLINE) {
      starts[++cells] = index + 1;
      EMPTY_ROW.lastIndex = starts[rowEnd - width];
      if (cells !== rowEnd || EMPTY_ROW.test(text)) return undefined;
      rowEnd += width;
    }
  }
  return { text, rows, width, starts };
}

/** Every record has `width` cells. */
export function gridFromRecords(records: readonly string[][], width: number): Grid {
  const starts = new Int32Array(records.length * width + 1);
  let cells = 0;
  for (const record of records) {
    for (let column = 0; column < width; column++, cells++)
      starts[cells + 1] = starts[cells] + record[column].length + 1;
  }
  return { text: `${records.map((record) => record.join("\n")).join("\n")}\n`, rows: records.length, width, starts };
}
