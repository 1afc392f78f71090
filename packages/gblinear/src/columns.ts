/** Any encoded matrix, a column at a time. */
import type { DenseMatrix, FeatureMatrix, SparseMatrix } from "@boostwood/model";

/** A column's stored values. They are only valid until the next column is read. */
export interface Column {
  readonly values: Float64Array;
  /** The row of each value, rising. Left out where every row has one. */
  readonly rows?: Int32Array;
  /** What the other rows hold: 0 or NaN. */
  readonly absent: number;
}

/** Columns of a row-major matrix that are read together, so that each trip to memory serves several. */
const BATCH = 4;

export function columnReader(features: FeatureMatrix): (column: number) => Column {
  if (features.kind === "sparse") return sparseReader(features);
  if (features.kind === "dense") return denseReader(features);
  const values = new Float64Array(features.rows);
  return (column) => {
    values.set(features.values[column]);
    return { values, absent: 0 };
  };
}

/** The columns must be read in order. */
function denseReader(matrix: DenseMatrix): (column: number) => Column {
  const batch = new Float64Array(Math.min(BATCH, matrix.columns) * matrix.rows);
  return (column) => {
    const place = column % BATCH;
    if (place === 0) readBatch(matrix, column, batch);
    return { values: batch.subarray(place * matrix.rows, (place + 1) * matrix.rows), absent: 0 };
  };
}

function readBatch({ rows, columns, values }: DenseMatrix, first: number, batch: Float64Array): void {
  const count = Math.min(BATCH, columns - first);
  for (let row = 0; row < rows; row++) {
    for (let place = 0; place < count; place++) batch[place * rows + row] = values[row * columns + first + place];
  }
}

function sparseReader(matrix: Required<SparseMatrix>): (column: number) => Column {
  const { rowStarts, indices, values: cells } = matrix;
  const starts = new Int32Array(matrix.columns + 1);
  for (let entry = rowStarts[0]; entry < rowStarts[matrix.rows]; entry++) starts[indices[entry] + 1]++;
  for (let column = 0; column < matrix.columns; column++) starts[column + 1] += starts[column];
  const cursors = starts.slice();
  // Found first, so that the scattered stores below know their addresses early and can overlap.
  const places = new Int32Array(rowStarts[matrix.rows]);
  for (let entry = rowStarts[0]; entry < places.length; entry++) places[entry] = cursors[indices[entry]]++;
  const rows = new Int32Array(starts[matrix.columns]);
  const values = new Float64Array(rows.length);
  for (let row = 0; row < matrix.rows; row++) {
    for (let entry = rowStarts[row], end = rowStarts[row + 1]; entry < end; entry++) {
      const place = places[entry];
      const value = cells[entry];
      rows[place] = row;
      values[place] = value;
    }
  }
  return (column) => ({
    values: values.subarray(starts[column], starts[column + 1]),
    rows: rows.subarray(starts[column], starts[column + 1]),
    absent: matrix.absent === "zero" ? 0 : NaN,
  });
}

/** The column's value in each of `count` rows. */
export function everyValue({ values, rows, absent }: Column, count: number): Float64Array {
  if (!rows) return values;
  const all = new Float64Array(count).fill(absent);
  for (let entry = 0; entry < rows.length; entry++) all[rows[entry]] = values[entry];
  return all;
}
