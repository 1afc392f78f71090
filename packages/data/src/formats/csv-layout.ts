/** Works out from a file's first lines what separates its cells and where its header is. */
import Papa from "papaparse";
import { typeOfCell } from "../columns/infer.js";
import { isMissingCell, tidy } from "../columns/piece.js";
import type { ReadSettings } from "../options.js";
import { quote } from "../wording.js";
import { positionNames } from "./batch.js";

export interface Layout {
  readonly delimiter: string;
  readonly names: readonly string[];
  /** The records above the data: any title, and the header. */
  readonly skipped: number;
  readonly title?: string;
  readonly firstRows: readonly (readonly string[])[];
}

/** Commas come last, because decimal commas can line up as well as the delimiter does. */
const DELIMITERS = ["\t", ";", "|", ","];
export const SAMPLE_RECORDS = 200;

/** Papa Parse takes a quote that follows a space for part of the cell. */
export function cleanCell(cell: string): string {
  const quoted = cell.startsWith(" ") && /^ +"(.*)" *$/s.exec(cell);
  return tidy(quoted ? quoted[1].replaceAll('""', '"') : cell);
}

export function isBlank(cells: readonly string[]): boolean {
  return cells.every((cell) => cell.trim() === "");
}

function sampleRecords(text: string, delimiter: string): string[][] {
  const whole = text.slice(0, text.lastIndexOf("\n") + 1);
  const { data } = Papa.parse<string[]>(whole, { delimiter, newline: "\n", preview: SAMPLE_RECORDS });
  return data.map((cells) => cells.map(cleanCell));
}

/** The commonest number of cells, and how many records have it. */
function usualWidth(records: readonly string[][]): { width: number; agreeing: number } {
  const counts = new Map<number, number>();
  for (const cells of records) if (!isBlank(cells)) counts.set(cells.length, (counts.get(cells.length) ?? 0) + 1);
  const [[width, agreeing] = [0, 0]] = [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0]);
  return { width, agreeing };
}

function findDelimiter(text: string): string {
  const scores = DELIMITERS.map((delimiter) => {
    const { width, agreeing } = usualWidth(sampleRecords(text, delimiter));
    return width > 1 ? agreeing : 0;
  });
  const best = Math.max(...scores);
  return best > 0 ? DELIMITERS[scores.indexOf(best)] : ",";
}

function usedWidth(cells: readonly string[]): number {
  return cells.findLastIndex((cell) => cell !== "") + 1;
}

function isValue(cell: string): boolean {
  return typeOfCell(cell) !== "text";
}

/** The first cell may be empty, above an index. */
function looksLikeNames(cells: readonly string[], width: number): boolean {
  const areWords = cells.slice(1, width).every((cell) => !isMissingCell(cell) && !isValue(cell));
  return usedWidth(cells) === width && areWords && !isValue(cells[0]);
}

/** A title is one cell alone, or lines that are narrower than a row of names below them, or set apart from it. */
function findHeader(records: readonly string[][], width: number): number {
  const isLoneCell = (cells: string[]): boolean => width > 1 && usedWidth(cells) === 1;
  const first = records.findIndex((cells) => !isBlank(cells) && !isLoneCell(cells));
  if (first < 0) return records.findIndex((cells) => !isBlank(cells));

  const names = records.findIndex((cells, index) => index > first && looksLikeNames(cells, width));
  const top = records.findIndex((cells) => !isBlank(cells));
  if (names < 0) return first;
  const above = records.slice(top, names).filter((cells) => !isBlank(cells));
  const narrower = above.every((cells) => usedWidth(cells) !== width);
  const next = records[names + 1] ?? [];
  const setApart = above.length === 1 && isBlank(records[names - 1]) && next.some(isValue);
  return narrower || setApart ? names : first;
}

/** Numbers wherever the next row has numbers are data, unless they count up as years or pandas' default names do. */
function looksLikeData(header: readonly string[], next: readonly string[] = []): boolean {
  const values = header.filter(isValue);
  if (values.length === 0 || next.some((cell, column) => isValue(cell) && header[column] && !isValue(header[column]))) {
    return false;
  }
  const rising = values.every((cell, index) => index === 0 || Number(cell) > Number(values[index - 1]));
  const fromZero = values.every((cell, index) => cell === String(index));
  return !fromZero && !(rising && values.length > 1 && values.length < header.length);
}

/** R's write.table puts no name above the rows' names. Between commas, the extra cell could be a number's decimals. */
function hasRowNames(header: readonly string[], records: readonly string[][], delimiter: string): boolean {
  const rows = records.filter((cells) => !isBlank(cells));
  const isOneWider = rows.every((cells) => cells.length === header.length + 1) && rows.some((cells) => cells.at(-1));
  return delimiter !== "," && isOneWider && new Set(rows.map(([name]) => name)).size === rows.length;
}

export function findLayout(text: string, { delimiter: given, header, skipLines }: ReadSettings): Layout {
  const delimiter = given === "tab" ? "\t" : (given ?? findDelimiter(text));
  const records = sampleRecords(text, delimiter);
  const top = records.findIndex((cells) => !isBlank(cells));
  if (top < 0) throw new Error("The file is empty.");
  const usual = usualWidth(records).width;
  const filled = records.filter((cells) => cells.length === usual).map(usedWidth);
  const width = Math.max(...filled);
  if (header === false) return { delimiter, names: positionNames(usual), skipped: 0, firstRows: records };

  const index = skipLines === undefined ? findHeader(records, width) : top;
  const cells = records[index];
  const next = records.slice(index + 1).find((record) => !isBlank(record));
  if (header === undefined && looksLikeData(cells, next)) {
    throw new Error(
      `The first row looks like data, not like column names: ${quote(cells.join(delimiter))}. ` +
        'Set the option "header" to false if the file has no names, or to true if these are the names.',
    );
  }
  const firstRows = records.slice(index + 1);
  const named = hasRowNames(cells, firstRows, delimiter) ? ["", ...cells] : cells;
  const names = named.slice(0, Math.max(usedWidth(named), width)).map((name, column) => name || `Unnamed: ${column}`);
  const title = index > top ? records[top].join(" ").trim() : undefined;
  return { delimiter, names, skipped: index + 1, title, firstRows };
}
