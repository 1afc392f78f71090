/** JSON Lines, which stream, and JSON documents, which are parsed whole. */
import type { Input } from "../bytes/input.js";
import { lineBatches, type Lines } from "../bytes/lines.js";
import { tidy, type Place } from "../columns/piece.js";
import type { ReadSettings } from "../options.js";
import { count, messageOf } from "../wording.js";
import { BATCH_ROWS, placeByLine, placeByRow, type RawBatch, type RawFile } from "./batch.js";
import { pieceFromValues } from "./values.js";

/** Just under the longest string that V8 can hold. */
const LONGEST_DOCUMENT = 500_000_000;
/** Python writes these bare, though JSON has no such words. Strings are matched only to be passed over. */
const PYTHON_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|NaN|Infinity/g;
/** Objects list such keys in rising order, which would sort a shuffled data frame's rows. Names lose their spaces later. */
const WHOLE_NUMBER_KEY = /([{,]\s*")(?=\d+"\s*:)/g;
const AS_JSON: Record<string, string> = { NaN: "null", Infinity: "1e999" };

function parseJson(text: string, where: string): unknown {
  const hasPythonNumber = text.includes("NaN") || text.includes("Infinity");
  try {
    return JSON.parse(hasPythonNumber ? text.replace(PYTHON_NUMBER, (word) => AS_JSON[word] ?? word) : text);
  } catch (cause) {
    throw new Error(`${where} is not valid JSON: ${messageOf(cause).replaceAll("\n", " ")}.`, { cause });
  }
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

/** Turns records into columns. A record may leave a key out, so names gather as the file goes on. */
class RecordReader {
  #names: readonly string[] = [];
  readonly #positions = new Map<string, number>();
  readonly #maxColumns: number;
  #arrayWidth?: number;

  constructor({ limits }: ReadSettings) {
    this.#maxColumns = limits.columns;
  }

  batch(records: readonly unknown[], place: Place): RawBatch {
    const added: string[] = [];
    const columns: unknown[][] = [];
    records.forEach((record, row) => {
      if (!isObject(record)) throw new Error(`Expected an object or an array on ${place(row)}.`);
      const isArray = Array.isArray(record);
      if (isArray && record.length !== (this.#arrayWidth ??= record.length)) {
        throw new Error(
          `There are ${record.length} values on ${place(row)}, but ${this.#arrayWidth} in the first row.`,
        );
      }
      for (const key of Object.keys(record)) {
        let position = this.#positions.get(key);
        if (position === undefined) {
          this.#positions.set(key, (position = this.#positions.size));
          added.push(isArray ? `f${key}` : tidy(key));
          if (position >= this.#maxColumns) {
            throw new Error(`The records have more than the limit of ${count(this.#maxColumns)} different keys.`);
          }
        }
        (columns[position] ??= new Array<unknown>(records.length))[row] = record[key];
      }
    });
    const names = (this.#names = added.length > 0 ? [...this.#names, ...added] : this.#names);
    const cellsOf = (position: number): unknown[] => columns[position] ?? new Array<unknown>(records.length);
    return {
      names,
      rows: records.length,
      place,
      piece: (position, verbatim) => pieceFromValues(cellsOf(position), { name: names[position], place }, verbatim),
    };
  }
}

function withNames(names: readonly unknown[], rows: readonly unknown[]): unknown[] {
  return rows.map((row, index) => {
    if (!Array.isArray(row) || row.length !== names.length) {
      throw new Error(`Row ${index + 1} is not a list of ${names.length} values, one for each name.`);
    }
    return Object.fromEntries(names.map((name, column): [string, unknown] => [String(name), row[column]]));
  });
}

/** A first row of nothing but strings, above a row with numbers, is a header. */
function recordsOfList(list: readonly unknown[]): readonly unknown[] {
  const [first, second] = list;
  const isText = (cell: unknown): boolean => typeof cell === "string";
  const hasNumber = Array.isArray(second) && second.some((cell) => typeof cell === "number");
  return hasNumber && Array.isArray(first) && first.every(isText) ? withNames(first, list.slice(1)) : list;
}

/** Columns by name, or, where only the outer keys are row numbers, records by those. */
function recordsOfNested(entries: readonly [string, Record<string, unknown>][]): unknown[] {
  const keys = Object.keys(entries[0]?.[1] ?? {});
  const isRowNumber = (key: string): boolean => /^ \d+$/.test(key);
  if (entries.every(([key]) => isRowNumber(key)) && !keys.every(isRowNumber))
    return entries.map(([, record]) => record);
  if (entries.some(([, column]) => Object.keys(column).length !== keys.length)) {
    throw new Error("The JSON is neither a list of records nor columns of one length.");
  }
  return keys.map((key) => Object.fromEntries(entries.map(([name, column]) => [name, column[key]])));
}

/** pandas' "table" layout calls an index without a name "index". */
function hasUnnamedIndex(schema: unknown): boolean {
  return isObject(schema) && "pandas_version" in schema && String(schema.primaryKey) === "index";
}

function withIndexUnnamed(record: unknown): unknown {
  if (!isObject(record)) return record;
  const { index, ...columns } = record;
  return { __index_level_0__: index, ...columns };
}

/** A list, a list of records under one key, one record, or one of the layouts that pandas writes. */
function recordsOf(document: unknown): readonly unknown[] {
  if (Array.isArray(document)) return recordsOfList(document);
  if (!isObject(document)) throw new Error("The JSON holds no records.");
  const { columns, data, schema } = document;
  if (Array.isArray(columns) && Array.isArray(data) && Array.isArray(data[0])) return withNames(columns, data);
  if (Array.isArray(data) && hasUnnamedIndex(schema)) return (data as unknown[]).map(withIndexUnnamed);
  const entries = Object.entries(document);
  const lists = Object.values(document).filter((value) => Array.isArray(value) && isObject(value[0]));
  if (lists.length === 1 && !Array.isArray((lists[0] as unknown[])[0])) return lists[0] as unknown[];
  const isNested = entries.every(([, value]) => isObject(value));
  return isNested ? recordsOfNested(entries as [string, Record<string, unknown>][]) : [document];
}

async function* documentBatches(lines: AsyncIterable<Lines>, reader: RecordReader): AsyncGenerator<RawBatch> {
  let text = "";
  for await (const { texts } of lines) {
    const more = texts.join("\n");
    if (text.length + more.length > LONGEST_DOCUMENT) {
      throw new Error(`A JSON document can have ${count(LONGEST_DOCUMENT)} characters. JSON Lines can have more.`);
    }
    text += `${more}\n`;
  }
  const inOrder = text.startsWith("{") ? text.replace(WHOLE_NUMBER_KEY, "$1 ") : text;
  const records = recordsOf(parseJson(inOrder, "The file"));
  for (let start = 0; start === 0 || start < records.length; start += BATCH_ROWS) {
    yield reader.batch(records.slice(start, start + BATCH_ROWS), placeByRow(start));
  }
}

async function* recordBatches(lines: AsyncIterable<Lines>, reader: RecordReader): AsyncGenerator<RawBatch> {
  for await (const { texts, numbers } of lines) {
    const records = texts.map((text, row) => parseJson(text, `Line ${numbers[row]}`));
    yield reader.batch(records, placeByLine(Int32Array.from(numbers)));
  }
}

export async function openJson(input: Input, settings: ReadSettings): Promise<RawFile> {
  const batches = lineBatches(input, settings, LONGEST_DOCUMENT);
  const seen: Lines[] = [];
  const firstLines = (): string[] => seen.flatMap(({ texts }) => texts.slice(0, 2));
  for (let next; firstLines().length < 2 && !(next = await batches.next()).done;) seen.push(next.value);
  async function* lines(): AsyncGenerator<Lines> {
    yield* seen.splice(0);
    yield* batches;
  }

  const [first = "", second = ""] = firstLines();
  const isRecordALine = settings.format === "jsonl" || /^(?:\}\{|\]\[)$/.test(first.slice(-1) + second.slice(0, 1));
  const read = isRecordALine ? recordBatches : documentBatches;
  return { batches: read(lines(), new RecordReader(settings)), namesMayGrow: true };
}
