/** Columns out of any form of data. */
import { cellError, isDate, isSmallWhole, labelFromCell, numberFromCell } from "./cells.js";
import type { CategoryColumn, Column, Data, DenseMatrix, FloatArray, Label, SparseMatrix } from "./data.js";
import { columnNames, columnPosition, isRows } from "./shape.js";
import { transposeRows } from "./transpose-rows.js";

const TILE_ROWS = 128;
const MAX_WHOLES = 2 ** 16;

export function floatsLike(values: FloatArray, length: number): FloatArray {
  return values instanceof Float32Array ? new Float32Array(length) : new Float64Array(length);
}

/** Each distinct cell becomes a label, in order of appearance. */
export function categoryColumn(name: string, cells: ArrayLike<unknown>): CategoryColumn {
  const codes = new Int32Array(cells.length);
  const codeOf = new Map<Label, number>();
  // A table finds a small whole number in a fraction of a map's time.
  const codeOfWhole = new Int32Array(Math.min(codes.length, MAX_WHOLES)).fill(-1);
  for (let row = 0; row < codes.length; row++) {
    const cell = cells[row];
    const isWhole = isSmallWhole(cell, codeOfWhole.length);
    if (isWhole && (codes[row] = codeOfWhole[cell | 0]) >= 0) continue;
    const label = labelFromCell(cell);
    if (label === undefined) throw cellError(cell, name, row, "which is no number, text, boolean or date");
    let code = label === null ? -1 : codeOf.get(label);
    if (code === undefined) codeOf.set(label!, (code = codeOf.size));
    codes[row] = code;
    if (isWhole) codeOfWhole[cell | 0] = code;
  }
  return { name, type: "category", codes, labels: [...codeOf.keys()] };
}

/** Numbers, dates and missing cells make a number column. Any text or boolean makes it a category column. */
export function columnFromCells(name: string, cells: ArrayLike<unknown>): Column {
  const values = new Float64Array(cells.length);
  let dated = false;
  for (let row = 0; row < values.length; row++) {
    const cell = cells[row];
    if (typeof cell === "number") {
      values[row] = cell;
      continue;
    }
    const label = labelFromCell(cell);
    if (label !== null && typeof label !== "number") return categoryColumn(name, cells);
    values[row] = label ?? NaN;
    dated ||= isDate(cell);
  }
  return { name, type: "number", values, ...(dated && { unit: "date" }) };
}

/** Rows are taken a few at a time, so that they stay in cache until all their columns are copied. */
function denseColumns({ rows, columns, values }: DenseMatrix, positions: readonly number[]): FloatArray[] {
  const copies = positions.map(() => floatsLike(values, rows));
  for (let start = 0; start < rows; start += TILE_ROWS) {
    const end = Math.min(rows, start + TILE_ROWS);
    for (let i = 0; i < copies.length; i++) {
      const copy = copies[i];
      for (let row = start, from = start * columns + positions[i]; row < end; row++, from += columns)
        copy[row] = values[from];
    }
  }
  return copies;
}

function sparseColumn(data: SparseMatrix, position: number): FloatArray {
  const { rows, values } = data;
  const column = floatsLike(values, rows);
  const { rowStarts, indices } = data;
  const absent = data.absent === "missing" ? NaN : 0;
  for (let row = 0; row < rows; row++) {
    const entry = findSorted(indices, position, rowStarts[row], rowStarts[row + 1]);
    column[row] = entry < 0 ? absent : values[entry];
  }
  return column;
}

export function matrixColumns(data: DenseMatrix | SparseMatrix, positions: readonly number[]): FloatArray[] {
  return data.kind === "dense"
    ? denseColumns(data, positions)
    : positions.map((position) => sparseColumn(data, position));
}

/** Where `value` stands in a rising range, or -1. */
export function findSorted(sorted: Int32Array | Float64Array, value: number, start = 0, end = sorted.length): number {
  while (start < end) {
    const middle = (start + end) >>> 1;
    if (sorted[middle] === value) return middle;
    if (sorted[middle] < value) start = middle + 1;
    else end = middle;
  }
  return -1;
}

/** One column by name or position, with its cells as the user wrote them: "1" stays text. */
export function columnOf(data: Data, column: string | number): Column {
  const names = columnNames(data);
  const position = columnPosition(names, column);
  const name = names[position];
  if (isRows(data)) return columnFromCells(name, transposeRows(data, names, [position])[0]);
  return data.kind === "table"
    ? data.columns[position]
    : { name, type: "number", values: matrixColumns(data, [position])[0] };
}

/** Translates each label that occurs once, and gives every row its label's number. Missing rows get NaN. */
export function mapLabels(column: CategoryColumn, translate: (label: Label, row: number) => number): Float64Array {
  const { codes, labels } = column;
  const values = new Float64Array(codes.length);
  const translated = new Float64Array(labels.length);
  const known = new Uint8Array(labels.length);
  for (let row = 0; row < codes.length; row++) {
    const code = codes[row];
    if (code >= 0 && !known[code]) {
      translated[code] = translate(labels[code], row);
      known[code] = 1;
    }
    values[row] = code < 0 ? NaN : translated[code];
  }
  return values;
}

/** A column as numbers: booleans are 0 and 1, text must spell a number, and NaN is missing. */
export function numbersOf(column: Column): FloatArray {
  if (column.type === "number") return column.values;
  return mapLabels(column, (label, row) => {
    const value = numberFromCell(label);
    if (value === undefined) throw cellError(label, column.name, row, "which is no number");
    return value;
  });
}
