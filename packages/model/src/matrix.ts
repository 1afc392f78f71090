import { cellError, describe, numberFromCell } from "./cells.js";
import type { DenseMatrix, FloatArray, SparseMatrix } from "./data.js";
import { positionName } from "./shape.js";

type Numbers = ArrayLike<number | bigint | null | undefined>;

export interface SparseParts {
  readonly columns: number;
  /** One entry a row, and a last one that is the number of stored values: SciPy's `indptr`. */
  readonly rowStarts: ArrayLike<number>;
  /** The column of each stored value. */
  readonly indices: ArrayLike<number>;
  readonly values: Numbers;
  readonly absent?: SparseMatrix["absent"];
}

function checkColumns(columns: number): void {
  if (!Number.isInteger(columns) || columns < 1 || columns >= 2 ** 31) {
    throw new RangeError(`"columns" must be a whole number above 0, not ${describe(columns)}.`);
  }
}

function checkArray(values: ArrayLike<unknown>, name: string): void {
  if (!Array.isArray(values) && !ArrayBuffer.isView(values)) {
    throw new TypeError(`"${name}" must be an array or a typed array, not ${describe(values)}.`);
  }
}

function toFloats(values: Numbers, place: (index: number) => [row: number, column: number]): FloatArray {
  if (values instanceof Float32Array || values instanceof Float64Array) return values;
  const floats = new Float64Array(values.length);
  for (let i = 0; i < floats.length; i++) {
    const value = numberFromCell(values[i]);
    if (value === undefined) throw cellError(values[i], positionName(place(i)[1]), place(i)[0], "which is no number");
    floats[i] = value;
  }
  return floats;
}

function toIndices(values: ArrayLike<number>, name: string, limit: number): Int32Array {
  checkArray(values, name);
  for (let i = 0; i < values.length; i++) {
    if (!(Number.isInteger(values[i]) && values[i] >= 0 && values[i] <= limit)) {
      throw new RangeError(`${name}[${i}] must be a whole number from 0 to ${limit}, not ${describe(values[i])}.`);
    }
  }
  return values instanceof Int32Array ? values : Int32Array.from(values);
}

/** Rows of numbers, one after another. A Float32Array or Float64Array is used as it is, without a copy. */
export function matrix(values: Numbers, shape: { readonly columns: number }): DenseMatrix {
  checkArray(values, "values");
  const columns = shape?.columns;
  checkColumns(columns);
  if (values.length % columns !== 0) {
    throw new RangeError(`${values.length} values do not make whole rows of ${columns} columns.`);
  }
  const floats = toFloats(values, (index) => [Math.floor(index / columns), index % columns]);
  return { kind: "dense", rows: values.length / columns, columns, values: floats };
}

function hasRisingColumns({ rows, rowStarts, indices }: SparseMatrix): boolean {
  for (let row = 0; row < rows; row++) {
    for (let i = rowStarts[row] + 1; i < rowStarts[row + 1]; i++) if (indices[i] <= indices[i - 1]) return false;
  }
  return true;
}

function sortColumns(sparse: SparseMatrix): SparseMatrix {
  const { rows, rowStarts, indices, values } = sparse;
  const order = indices.map((_, i) => i);
  for (let row = 0; row < rows; row++) {
    const entries = order.subarray(rowStarts[row], rowStarts[row + 1]).sort((a, b) => indices[a] - indices[b]);
    const repeat = entries.find((entry, i) => i > 0 && indices[entry] === indices[entries[i - 1]]);
    if (repeat !== undefined) throw new RangeError(`Row ${row} stores column ${indices[repeat]} twice.`);
  }
  return { ...sparse, indices: order.map((i) => indices[i]), values: values.map((_, i) => values[order[i]]) };
}

/** Compressed sparse rows. Int32Array indices in rising order and float values are used without a copy. */
export function sparseMatrix(parts: SparseParts): SparseMatrix {
  const { columns, absent } = parts;
  checkColumns(columns);
  checkArray(parts.values, "values");
  if (absent !== undefined && absent !== "zero" && absent !== "missing") {
    throw new RangeError(`"absent" must be "zero" or "missing", not ${describe(absent)}.`);
  }
  const stored = parts.values.length;
  const indices = toIndices(parts.indices, "indices", columns - 1);
  if (indices.length !== stored) throw new RangeError(`There are ${indices.length} indices for ${stored} values.`);
  const rowStarts = toIndices(parts.rowStarts, "rowStarts", stored);
  const rows = rowStarts.length - 1;
  if (rowStarts[0] !== 0 || rowStarts[rows] !== stored || rowStarts.some((start, i) => start < rowStarts[i - 1])) {
    throw new RangeError(`"rowStarts" must rise from 0 to the number of values, ${stored}.`);
  }
  const values = toFloats(parts.values, (index) => [rowStarts.findIndex((start) => start > index) - 1, indices[index]]);
  const sparse: SparseMatrix = { kind: "sparse", rows, columns, rowStarts, indices, values, ...(absent && { absent }) };
  return hasRisingColumns(sparse) ? sparse : sortColumns(sparse);
}
