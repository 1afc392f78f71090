import { floatsLike } from "./columns.js";
import type { Column, Data, DenseMatrix, FeatureMatrix, FloatArray, SparseMatrix } from "./data.js";

type RowIndices = ArrayLike<number>;

function gather<T extends FloatArray | Int32Array>(target: T, source: T, rows: RowIndices): T {
  for (let i = 0; i < rows.length; i++) target[i] = source[rows[i]];
  return target;
}

function selectFloats(values: FloatArray, rows: RowIndices): FloatArray {
  return gather(floatsLike(values, rows.length), values, rows);
}

function selectColumn(column: Column, rows: RowIndices): Column {
  if (column.type === "number") return { ...column, values: selectFloats(column.values, rows) };
  return { ...column, codes: gather<Int32Array>(new Int32Array(rows.length), column.codes, rows) };
}

function selectDense(data: DenseMatrix, rows: RowIndices): DenseMatrix {
  const { columns, values: source } = data;
  const values = floatsLike(source, rows.length * columns);
  for (let i = 0, to = 0; i < rows.length; i++) {
    for (let from = rows[i] * columns, end = from + columns; from < end; from++) values[to++] = source[from];
  }
  return { ...data, rows: rows.length, values };
}

function selectSparse(data: SparseMatrix, rows: RowIndices): SparseMatrix {
  const rowStarts = new Int32Array(rows.length + 1);
  for (let i = 0; i < rows.length; i++) {
    rowStarts[i + 1] = rowStarts[i] + data.rowStarts[rows[i] + 1] - data.rowStarts[rows[i]];
  }
  const indices = new Int32Array(rowStarts[rows.length]);
  const values = floatsLike(data.values, indices.length);
  for (let i = 0; i < rows.length; i++) {
    for (let from = data.rowStarts[rows[i]], to = rowStarts[i]; to < rowStarts[i + 1]; from++, to++) {
      indices[to] = data.indices[from];
      values[to] = data.values[from];
    }
  }
  return { ...data, rows: rows.length, rowStarts, indices, values };
}

function select(data: Data | FeatureMatrix, rows: RowIndices): unknown {
  if (!("kind" in data)) return Array.from(rows, (row) => data[row]);
  switch (data.kind) {
    case "table":
      return { ...data, rows: rows.length, columns: data.columns.map((column) => selectColumn(column, rows)) };
    case "columns":
      return { ...data, rows: rows.length, values: data.values.map((values) => selectFloats(values, rows)) };
    case "dense":
      return selectDense(data, rows);
    case "sparse":
      return selectSparse(data, rows);
  }
}

/** A copy of the given rows, in the given order and in the same form. Rows may repeat. */
export function selectRows<T extends Data | FeatureMatrix>(data: T, rows: RowIndices): T {
  const count = "kind" in data ? data.rows : data.length;
  for (let i = 0; i < rows.length; i++) {
    if (!(Number.isInteger(rows[i]) && rows[i] >= 0 && rows[i] < count)) {
      throw new RangeError(`There is no row ${rows[i]} in data of ${count} rows.`);
    }
  }
  return select(data, rows) as T;
}
