/** Arrow tables in memory, by what apache-arrow and flechette have in common. It loads neither. */
import { tidy, type Piece } from "../columns/piece.js";
import { scanText, type Cells } from "../columns/scan-text.js";
import { BATCH_ROWS, placeByRow, type RawBatch, type RawFile } from "./batch.js";
import { pieceFromValues } from "./values.js";

interface ArrowType {
  readonly typeId: number;
  readonly unit?: number;
  readonly scale?: number;
}

interface ArrowColumn {
  get(row: number): unknown;
  /** The column's record batches. */
  readonly data?: readonly unknown[];
}

/** A record batch of strings in flechette. */
interface StringBatch {
  readonly values: Uint8Array;
  readonly offsets?: Int32Array | BigInt64Array;
  readonly nullCount: number;
  isValid(row: number): boolean;
}

export interface ArrowTable {
  readonly numRows: number;
  readonly schema: { readonly fields: readonly { readonly name: string; readonly type: ArrowType }[] };
  getChildAt(position: number): ArrowColumn | null;
}

/** From Arrow's Schema.fbs. */
const TYPE = { int: 2, float: 3, utf8: 5, decimal: 7, date: 8, time: 9, timestamp: 10, largeUtf8: 20 };
/** By Arrow's TimeUnit. */
const UNITS_A_SECOND = [1, 1e3, 1e6, 1e9];

export function isArrowTable(source: unknown): source is ArrowTable {
  return typeof source === "object" && source !== null && "getChildAt" in source;
}

function plainValue(value: unknown, { typeId, unit = 0, scale = 0 }: ArrowType): unknown {
  if (value === null || value === undefined) return null;
  if (typeId === TYPE.time) return (Number(value) * 1000) / UNITS_A_SECOND[unit];
  if (typeId === TYPE.date || typeId === TYPE.timestamp) return Number(value);
  // apache-arrow gives a decimal as an object that prints its digits without the point.
  if (typeId === TYPE.decimal && typeof value !== "number") return Number(`${value as bigint}e${-scale}`);
  return value;
}

/** The bytes of strings that lie end to end in one buffer, where a null takes up none. */
function stringBytes(
  { data = [] }: ArrowColumn,
  { typeId }: ArrowType,
  start: number,
  rows: number,
): Cells | undefined {
  if (data.length !== 1 || (typeId !== TYPE.utf8 && typeId !== TYPE.largeUtf8)) return undefined;
  const batch = data[0] as StringBatch;
  const { values: bytes, offsets, nullCount } = batch;
  if (!offsets || bytes.length >= 2 ** 31) return undefined;
  const starts = new Int32Array(rows + 1);
  for (let row = 0; row <= rows; row++) starts[row] = Number(offsets[start + row]);
  for (let row = 0; nullCount > 0 && row < rows; row++) {
    if (starts[row + 1] > starts[row] && !batch.isValid(start + row)) return undefined;
  }
  return { bytes, starts, rows, width: 1 };
}

function columnPiece(
  table: ArrowTable,
  position: number,
  start: number,
  { names, rows, place }: Omit<RawBatch, "piece">,
  verbatim: boolean,
): Piece {
  const { type } = table.schema.fields[position];
  const column = table.getChildAt(position)!;
  const strings = stringBytes(column, type, start, rows);
  if (strings) {
    const piece = scanText(strings, 0, place, (row) => tidy((column.get(start + row) as string | null) ?? ""));
    return { ...piece, declared: piece.packed !== "" };
  }
  if (!verbatim && (type.typeId === TYPE.int || type.typeId === TYPE.float)) {
    const digits = new Float64Array(rows);
    for (let row = 0; row < rows; row++) digits[row] = Number(column.get(start + row) ?? NaN);
    return { type: "number", place, digits };
  }
  const cells = new Array<unknown>(rows);
  for (let row = 0; row < rows; row++) cells[row] = plainValue(column.get(start + row), type);
  const isDate = type.typeId === TYPE.date || type.typeId === TYPE.timestamp;
  const unit = isDate ? "date" : type.typeId === TYPE.time ? "time" : undefined;
  return pieceFromValues(cells, { name: names[position], place, unit, declared: true }, verbatim);
}

/** The tables are parts of one, in order. */
export async function* arrowBatches(tables: AsyncIterable<ArrowTable> | ArrowTable[]): AsyncGenerator<RawBatch> {
  let names: string[] | undefined;
  let rowsBefore = 0;
  for await (const table of tables) {
    names ??= table.schema.fields.map(({ name }) => tidy(name));
    for (let start = 0; start === 0 || start < table.numRows; start += BATCH_ROWS) {
      const batch = { names, rows: Math.min(BATCH_ROWS, table.numRows - start), place: placeByRow(rowsBefore + start) };
      yield { ...batch, piece: (position, verbatim) => columnPiece(table, position, start, batch, verbatim) };
    }
    rowsBefore += table.numRows;
  }
}

export function openArrowTable(table: ArrowTable): RawFile {
  return { batches: arrowBatches([table]), rows: table.numRows };
}
