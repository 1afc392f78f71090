import { mapLabels, matrixColumns } from "./columns.js";
import type { Column, ColumnMatrix, Data, DenseMatrix, FeatureMatrix, FloatArray } from "./data.js";
import { encodersOf } from "./encode-cell.js";
import { matrixEncoder, rowsEncoder, type RangeEncoder } from "./encode-rows.js";
import { encodeSparse } from "./encode-sparse.js";
import { encodedWidth, featurePositions, matchColumns } from "./match.js";
import type { Schema } from "./schema.js";
import { columnNames, isRows, rowCount } from "./shape.js";

/** Rows that are encoded a range at a time. */
export interface LazyRows {
  readonly kind: "lazy";
  readonly rows: number;
  readonly columns: number;
  readonly encode: RangeEncoder;
}

/** What predictors read. */
export type Input = FeatureMatrix | LazyRows;

/** On average, for sparse rows. */
export function cellsPerRow(input: Input): number {
  return input.kind === "sparse" ? input.rowStarts[input.rows] / input.rows : input.columns;
}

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

function hasEncodedLayout(schema: Schema, data: DenseMatrix): boolean {
  return !featurePositions(schema, data.columns) && !schema.crosses?.length;
}

/** Whether encoding would change no value, as when the categories are already numbered from 0. */
function hasEncodedValues(schema: Schema, { rows, columns, values }: DenseMatrix): boolean {
  const { cells, changed } = encodersOf(schema, true);
  for (let row = 0; row < rows && changed.length > 0; row++) {
    for (const feature of changed) {
      const value = values[row * columns + feature];
      if (!Object.is(cells[feature](value, row), value)) return false;
    }
  }
  return true;
}

/** By columns, so that those that need no encoding keep their precision and size. */
function encodeDense(schema: Schema, data: DenseMatrix): FeatureMatrix {
  if (hasEncodedLayout(schema, data) && hasEncodedValues(schema, data)) return data;
  const positions = featurePositions(schema, data.columns) ?? [...schema.features.keys()];
  const columns = matrixColumns(data, positions).map((values, feature): Column => {
    return { name: schema.features[feature].name, type: "number", values };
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

/** Like `encodeFeatures`, but leaves rows that need converting until they are read. */
export function encodeLazily(schema: Schema, data: Data): Input {
  const shape = { kind: "lazy", rows: rowCount(data), columns: encodedWidth(schema) } as const;
  if (isRows(data)) return { ...shape, encode: rowsEncoder(schema, data) };
  if (data.kind === "dense" && !(hasEncodedLayout(schema, data) && encodersOf(schema, true).changed.length === 0)) {
    return { ...shape, encode: matrixEncoder(schema, data) };
  }
  return encodeFeatures(schema, data);
}

/** Returns a function that gives one encoded row. Each call overwrites the last call's array. */
export function rowReader(features: Input): (row: number) => Float64Array {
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
  return (row) => {
    if (features.kind === "lazy") features.encode(row, row + 1, current);
    else if (features.kind === "dense")
      for (let f = 0; f < columns; f++) current[f] = features.values[row * columns + f];
    else for (let f = 0; f < columns; f++) current[f] = features.values[f][row];
    return current;
  };
}
