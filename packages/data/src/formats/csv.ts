/** CSV and its relatives, a chunk at a time. Papa Parse reads every chunk that is not plainly regular. */
import Papa from "papaparse";
import type { Input } from "../bytes/input.js";
import { tooManyEmptyRows } from "../bytes/lines.js";
import { textChunks } from "../bytes/text.js";
import { cellAt, type Grid } from "../columns/grid.js";
import type { Place } from "../columns/piece.js";
import { scanNumbers } from "../columns/scan-numbers.js";
import { scanText } from "../columns/scan-text.js";
import type { Limits, ReadSettings } from "../options.js";
import { count, quote } from "../wording.js";
import { placeByLine, type RawBatch, type RawFile } from "./batch.js";
import { GridMaker } from "./csv-grid.js";
import { cleanCell, findLayout, isBlank, SAMPLE_RECORDS, type Layout } from "./csv-layout.js";

/** Long enough to repeat its texts, and short enough for the processor's cache. Wide files need more, to hold some rows. */
const CHUNK_LENGTH = 1 << 19;
const CHUNK_LENGTH_A_COLUMN = 1 << 10;
const LONGEST_CHUNK = 1 << 23;
const LONGEST_SAMPLE = 1 << 20;

function countLines(text: string): number {
  let lines = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) lines++;
  return lines;
}

interface Split {
  readonly batch: RawBatch;
  /** How much of the text made whole records. */
  readonly length: number;
}

/** Splits text into records that all have the header's width, and knows the line of each. */
class RecordSplitter {
  readonly #layout: Layout;
  readonly #limits: Limits;
  readonly #grids: GridMaker;
  #line: number;
  #toSkip: number;
  #emptyRows = 0;
  /** The start of a record that is not complete yet. */
  rest = "";
  /**
   * A hollow row is empty but has all its separators, so it may be a sample with every value missing. Training has no
   * use for one, but without it predictions would not line up with the file. Those after the last data are padding.
   */
  readonly #keepsHollowRows: boolean;
  /** The lines of the hollow rows that wait for data to follow them. */
  readonly #hollowLines: number[] = [];
  firstSkippedLine?: number;

  constructor(layout: Layout, { limits, skipLines = 0, schema, include }: ReadSettings) {
    this.#keepsHollowRows = schema !== undefined && !include?.length;
    this.#layout = layout;
    this.#limits = limits;
    this.#grids = new GridMaker(layout.delimiter, layout.names.length);
    this.#line = skipLines + 1;
    this.#toSkip = layout.skipped;
  }

  split(text: string): RawBatch {
    const whole = text.slice(0, text.lastIndexOf("\n") + 1);
    const { batch, length } = this.#splitRegular(whole) ?? this.#parse(whole);
    this.rest = text.slice(length);
    if (this.rest.length > this.#limits.rowLength) throw this.unfinishedRow();
    return batch;
  }

  #splitRegular(text: string): Split | undefined {
    const grid = this.#toSkip > 0 || this.#hollowLines.length > 0 ? undefined : this.#grids.fromRegularText(text);
    if (!grid) return undefined;
    const place = placeFromLine(this.#line);
    this.#line += grid.rows;
    return { batch: batchOfGrid(this.#layout.names, grid, place), length: text.length };
  }

  #parse(text: string): Split {
    const { names, delimiter } = this.#layout;
    const parser = new Papa.Parser({ delimiter, newline: "\n", fastMode: false });
    const { data, errors, meta } = parser.parse(text, 0, true) as Papa.ParseResult<string[]>;
    const hasBreaksInCells = countLines(text) !== data.length;
    const malformed = errors.at(0)?.row;

    const records: string[][] = [];
    const lines: number[] = [];
    const hollow = names.map(() => "");
    for (let index = 0; index < data.length && index !== malformed; index++) {
      const cells = data[index];
      if (this.#toSkip > 0) this.#toSkip--;
      else if (this.#accept(cells)) {
        for (const line of this.#hollowLines.splice(0)) {
          lines.push(line);
          records.push(hollow);
        }
        lines.push(this.#line);
        records.push(cells.length > names.length ? cells.slice(0, names.length) : cells);
      }
      this.#line += hasBreaksInCells ? 1 + countLines(cells.join("")) : 1;
    }
    if (malformed !== undefined) {
      throw new Error(`Line ${this.#line} has a quote inside a quoted cell, or a quote that is not closed.`);
    }
    return {
      batch: batchOfGrid(names, this.#grids.fromRecords(records), placeByLine(Int32Array.from(lines))),
      length: meta.cursor,
    };
  }

  unfinishedRow(): Error {
    if (this.rest.includes("\n")) return new Error(`Line ${this.#line} opens a quote that is never closed.`);
    return new Error(`Line ${this.#line} is longer than the limit of ${count(this.#limits.rowLength)} characters.`);
  }

  /** False for an empty row. */
  #accept(cells: readonly string[]): boolean {
    if (isBlank(cells)) {
      if (cells.length >= this.#layout.names.length) {
        if (this.#keepsHollowRows) this.#hollowLines.push(this.#line);
        else this.firstSkippedLine ??= this.#line;
      }
      if (++this.#emptyRows <= this.#limits.emptyRows) return false;
      throw tooManyEmptyRows(this.#limits.emptyRows);
    }
    const { names, delimiter } = this.#layout;
    if (cells.length === names.length || (cells.length > names.length && isBlank(cells.slice(names.length)))) {
      return true;
    }
    const advice = cells.length > names.length ? ` A cell that holds ${quote(delimiter)} needs quotes around it.` : "";
    throw new Error(
      `Line ${this.#line} has ${cells.length} ${cells.length === 1 ? "cell" : "cells"}, but the header has ` +
        `${names.length}: ${quote(cells.join(delimiter))}.${advice}`,
    );
  }
}

function placeFromLine(first: number): Place {
  return (row) => `line ${first + row}`;
}

function batchOfGrid(names: readonly string[], grid: Grid, place: Place): RawBatch {
  const scratch = new Float64Array(grid.rows);
  return {
    names,
    rows: grid.rows,
    place,
    piece: (column, verbatim) =>
      (verbatim ? undefined : scanNumbers(grid, column, place, scratch)) ??
      scanText(grid, column, place, (row) => cleanCell(cellAt(grid, row, column))),
  };
}

/** Enough text to find the layout in, after the lines that the user skips. */
async function readSample(chunks: AsyncIterator<string>, { skipLines = 0, limits }: ReadSettings): Promise<string> {
  let text = "";
  let lines = 0;
  while (lines < SAMPLE_RECORDS && (lines < 3 || text.length < LONGEST_SAMPLE)) {
    const next = await chunks.next();
    if (next.done) break;
    let start = 0;
    for (; skipLines > 0 && next.value.includes("\n", start); skipLines--) start = next.value.indexOf("\n", start) + 1;
    if (skipLines > 0) continue;
    lines += countLines(next.value.slice(start));
    text += next.value.slice(start);
    if (text.length > limits.rowLength * (lines + 1)) {
      throw new Error(`A line is longer than the limit of ${count(limits.rowLength)} characters.`);
    }
  }
  if (text.includes("\0"))
    throw new Error('The file has NUL characters. If it is UTF-16 text, set the option "encoding" to "utf-16le".');
  return text;
}

export async function openCsv(input: Input, settings: ReadSettings): Promise<RawFile> {
  const chunks = textChunks(input, settings.encoding);
  const sample = await readSample(chunks, settings);
  const layout = findLayout(sample, settings);
  const chunkLength = Math.min(Math.max(CHUNK_LENGTH, layout.names.length * CHUNK_LENGTH_A_COLUMN), LONGEST_CHUNK);

  const splitter = new RecordSplitter(layout, settings);
  const notes = layout.title === undefined ? [] : [`Skipped the title above the header: ${quote(layout.title)}.`];

  async function* batches(): AsyncGenerator<RawBatch> {
    // The header makes its chunk irregular, so that one is kept short.
    yield splitter.split(sample);
    let text = splitter.rest;
    for await (const chunk of chunks) {
      text += chunk;
      // Doubling keeps the time for one huge record linear.
      if (text.length < Math.max(chunkLength, 2 * splitter.rest.length)) continue;
      yield splitter.split(text);
      text = splitter.rest;
    }
    const last = splitter.split(text);
    if (splitter.rest !== "") throw splitter.unfinishedRow();
    if (splitter.firstSkippedLine)
      notes.push(`Skipped rows whose cells are all empty, the first on line ${splitter.firstSkippedLine}.`);
    yield last;
  }

  return { batches: batches(), clues: { hasSemicolons: layout.delimiter === ";", firstRows: layout.firstRows }, notes };
}
