import { mapLabels, matrixColumn } from "./columns.js";
import type { Column, ColumnMatrix, Data, DenseMatrix, FeatureMatrix, FloatArray } from "./data.js";
import { encodersOf } from "./encode-cell.js";
import { rowsEncoder } from "./encode-rows.js";
import { encodeSparse } from "./encode-sparse.js";
import { encodedWidth, featurePositions, matchColumns } from "./match.js";
import type { Schema } from "./schema.js";
import { columnNames, isRows, rowCount } from "./shape.js";

function encodeColumns(schema: Schema, rows: number, columns: readonly Column[], numeric: boolean): ColumnMatrix {
  const { cells, plain } = encodersOf(schema, numeric);
  const values = columns.map((column, feature): FloatArray => {
    if (column.type === "category") return mapLabels(column, cells[feature]);
    if (plain[feature]) return column.values;
    const encoded = new Float64Array(rows);
    for (let row = 0; row < rows; row++) encoded[row] = cells[feature](column.values[row], row);
    return encoded;
  });
  return withCrosses(schema, rows, values);
}

/** Appends the crosses to the encoded features. */
export function withCrosses(schema: Schema, rows: number, columns: readonly FloatArray[]): ColumnMatrix {
  const { crosses } = encodersOf(schema, false);
  const values = [...columns];
  const current = new Float64Array(columns.length);
  schema.crosses?.forEach(({ features }, cross) => {
    const codes = new Float64Array(rows);
    for (let row = 0; row < rows; row++) {
      for (const feature of features) current[feature] = values[feature][row];
      codes[row] = crosses[cross](current, 0);
    }
    values.push(codes);
  });
  return { kind: "columns", rows, columns: values.length, values };
}

function encodeDense(schema: Schema, data: DenseMatrix): FeatureMatrix {
  const positions = featurePositions(schema, data.columns);
  const { plain, crosses } = encodersOf(schema, true);
  if (!positions && crosses.length === 0 && !plain.includes(0)) return data;
  const columns = schema.features.map(({ name }, feature): Column => {
    return { name, type: "number", values: matrixColumn(data, positions?.[feature] ?? feature) };
  });
  return encodeColumns(schema, data.rows, columns, true);
}

/** Reads data as the schema says, with the crosses after the features. Plain numeric matrices and columns are shared. */
export function encodeFeatures(schema: Schema, data: Data): FeatureMatrix {
  const rows = rowCount(data);
  if (isRows(data)) {
    const columns = encodedWidth(schema);
    const values = new Float64Array(rows * columns);
    rowsEncoder(schema, data)(0, rows, values);
    return { kind: "dense", rows, columns, values };
  }
  if (data.kind === "sparse") return encodeSparse(schema, data);
  if (data.kind === "dense") return encodeDense(schema, data);
  const columns = matchColumns(schema, columnNames(data)).map((position) => data.columns[position]);
  return encodeColumns(schema, rows, columns, false);
}

/** Returns a function that gives one encoded row. Each call overwrites the last call's array. */
export function rowReader(features: FeatureMatrix): (row: number) => Float64Array {
  const { columns } = features;
  const current = new Float64Array(columns);
  if (features.kind === "sparse") {
    const { rowStarts, indices, values } = features;
    const absent = features.absent === "zero" ? 0 : NaN;
    let [start, end] = [0, 0];
    current.fill(absent);
    return (row) => {
      for (let entry = start; entry < end; entry++) current[indices[entry]] = absent;
      start = rowStarts[row];
      end = rowStarts[row + 1];
      for (let entry = start; entry < end; entry++) current[indices[entry]] = values[entry];
      return current;
    };
  }
  const { kind, values } = features;
  return (row) => {
    if (kind === "dense") for (let f = 0; f < columns; f++) current[f] = values[row * columns + f];
    else for (let f = 0; f < columns; f++) current[f] = values[f][row];
    return current;
  };
}
