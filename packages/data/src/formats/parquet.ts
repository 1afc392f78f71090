/** Parquet files, a row group at a time. */
import { parquetMetadataAsync, parquetRead, parquetSchema } from "hyparquet";
import type { AsyncBuffer, FileMetaData, SchemaElement } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { seekableOf, type Input } from "../bytes/input.js";
import { tidy } from "../columns/piece.js";
import type { ReadSettings } from "../options.js";
import { count, messageOf } from "../wording.js";
import { placeByRow, type RawBatch, type RawFile } from "./batch.js";
import { pieceFromValues, type ValueColumn } from "./values.js";

const DAY = 86_400_000;
const UNITS_A_MILLISECOND = { MILLIS: 1, MICROS: 1e3, NANOS: 1e6 };

/** Milliseconds with their fractions, where the default is a Date. */
const parsers = {
  timestampFromMilliseconds: Number,
  timestampFromMicroseconds: (micros: bigint) => Number(micros / 1000n) + Number(micros % 1000n) / 1e3,
  timestampFromNanoseconds: (nanos: bigint) => Number(nanos / 1_000_000n) + Number(nanos % 1_000_000n) / 1e6,
  dateFromDays: (days: number) => days * DAY,
};

function unitOf({ type, converted_type, logical_type }: SchemaElement): ValueColumn["unit"] {
  const kind = logical_type?.type ?? converted_type ?? type ?? "";
  return /^(?:DATE|TIMESTAMP|INT96)/.test(kind) ? "date" : logical_type?.type === "TIME" ? "time" : undefined;
}

function unreadable(cause: unknown): never {
  throw new Error(`The Parquet file cannot be read: ${messageOf(cause)}.`, { cause });
}

async function bufferOf(input: Input): Promise<AsyncBuffer> {
  const seekable = await seekableOf(input);
  return { byteLength: seekable.size, slice: (start, end = seekable.size) => seekable.read(start, end) };
}

function concatenated(pages: readonly ArrayLike<unknown>[]): unknown[] {
  const cells = new Array<unknown>(pages.reduce((length, page) => length + page.length, 0));
  let row = 0;
  for (const page of pages) for (let index = 0; index < page.length; index++) cells[row++] = page[index];
  return cells;
}

async function readCells(
  source: { file: AsyncBuffer; metadata: FileMetaData },
  { name, logical_type }: SchemaElement,
  rowStart: number,
  rowEnd: number,
): Promise<ArrayLike<unknown>> {
  if (rowEnd === rowStart) return [];
  const pages: ArrayLike<unknown>[] = [];
  await parquetRead({
    ...source,
    columns: [name],
    rowStart,
    rowEnd,
    compressors,
    parsers,
    onChunk: ({ columnData }) => void pages.push(columnData),
  }).catch(unreadable);
  const cells = pages.length === 1 ? pages[0] : concatenated(pages);
  if (logical_type?.type !== "TIME") return cells;
  return Array.from(cells, (cell) => Number(cell ?? NaN) / UNITS_A_MILLISECOND[logical_type.unit]);
}

export async function openParquet(input: Input, { limits }: ReadSettings): Promise<RawFile> {
  const file = await bufferOf(input);
  const metadata = await parquetMetadataAsync(file).catch(unreadable);
  const bytes = metadata.row_groups.reduce((sum, group) => sum + Number(group.total_byte_size), 0);
  if (bytes > limits.bytes) {
    throw new Error(`The file decompresses to more than the limit of ${count(limits.bytes)} bytes.`);
  }
  const elements = parquetSchema(metadata).children.map(({ element }) => element);
  const names = elements.map(({ name }) => tidy(name));

  function batch(start: number, rows: number): RawBatch {
    const place = placeByRow(start);
    return {
      names,
      rows,
      place,
      async piece(position, verbatim) {
        const cells = await readCells({ file, metadata }, elements[position], start, start + rows);
        const unit = unitOf(elements[position]);
        return pieceFromValues(cells, { name: names[position], place, unit, declared: true }, verbatim);
      },
    };
  }

  let rows = 0;
  const batches = metadata.row_groups.map(({ num_rows }) => {
    rows += Number(num_rows);
    return batch(rows - Number(num_rows), Number(num_rows));
  });
  return { batches: batches.length > 0 ? batches : [batch(0, 0)], rows };
}
