/** Records and arrays, encoded one row at a time. */
import { describe } from "./cells.js";
import type { ArrayRow, Cell, DenseMatrix, RecordRow } from "./data.js";
import { encodersOf, type CrossEncoder } from "./encode-cell.js";
import { encodedWidth, featureName, featurePositions, missingFeatureError } from "./match.js";
import type { Schema } from "./schema.js";
import { checkRow, columnNames, hasCell, isArrayRow, type Rows } from "./shape.js";

/** Writes a row's features and crosses from `offset` on. `index` only serves error messages. */
type RowEncoder<Row> = (row: Row, target: Float64Array, offset: number, index?: number) => void;

/** Writes the encoded rows from `start` up to `end` into `target`, one after another. */
export type RangeEncoder = (start: number, end: number, target: Float64Array) => void;

function appendCrosses(crosses: readonly CrossEncoder[], target: Float64Array, offset: number, count: number): void {
  for (let cross = 0; cross < crosses.length; cross++) target[offset + count + cross] = crosses[cross](target, offset);
}

/** Copies numbers from `first` on, and returns where it met anything else. A loop with a call in it is 3 times slower. */
function copyNumbers(row: ArrayRow, first: number, end: number, target: Float64Array, offset: number): number {
  for (let position = first; position < end; position++) {
    const cell = row[position];
    if (typeof cell !== "number") return position;
    target[offset + position] = cell;
  }
  return end;
}

/** For arrays of the same width and kind as `sample`. */
function arrayEncoder(schema: Schema, sample: ArrayRow): RowEncoder<ArrayRow> {
  const positions = featurePositions(schema, sample.length);
  const { cells, changed, crosses } = encodersOf(schema, ArrayBuffer.isView(sample));
  const count = cells.length;
  // Plain features come in runs, each of which ends at one that is encoded on its own.
  const runEnds = [...changed, count];
  const picked = new Array<Cell>(count);
  return (row, target, offset, index) => {
    if (positions) {
      for (let feature = 0; feature < count; feature++) picked[feature] = row[positions[feature]];
      row = picked;
    }
    if (runEnds.length === 1 && (row instanceof Float32Array || row instanceof Float64Array)) {
      target.set(row, offset);
    } else {
      for (let feature = 0, run = 0; feature < count; feature++) {
        feature = copyNumbers(row, feature, runEnds[run], target, offset);
        if (feature === runEnds[run]) run++;
        if (feature < count) target[offset + feature] = cells[feature](row[feature], index);
      }
    }
    appendCrosses(crosses, target, offset, count);
  };
}

/** `onAbsent` hears of each feature that a record has no key for. Unless it throws, the value is missing. */
function recordEncoder(schema: Schema, onAbsent: (name: string, row: RecordRow) => void): RowEncoder<RecordRow> {
  const { cells, plain, crosses, featureOf } = encodersOf(schema, false);
  const count = cells.length;
  const latestKeys: string[] = [];
  const latestFeatures: number[] = [];

  function aliasOf(key: string, row: RecordRow): number {
    const name = featureName(schema, key);
    return hasCell(row, name) ? -1 : (featureOf.get(name) ?? -1);
  }

  /** For a record with getters, or without a key for each feature. */
  const encodeByName: RowEncoder<RecordRow> = (row, target, offset, index) => {
    const aliases = schema.underscored && new Map(Object.keys(row).map((key) => [featureName(schema, key), key]));
    schema.features.forEach(({ name }, feature) => {
      const key = hasCell(row, name) ? name : aliases ? aliases.get(name) : undefined;
      if (key === undefined) onAbsent(name, row);
      target[offset + feature] = key === undefined ? NaN : cells[feature](row[key], index);
    });
  };

  return (row, target, offset, index) => {
    // V8 reads `row[key]` inside for-in straight from its slot, several times faster than a look-up by name.
    let position = 0;
    let found = 0;
    for (const key in row) {
      if (position === latestKeys.length || key !== latestKeys[position]) {
        latestKeys[position] = key;
        latestFeatures[position] = featureOf.get(key) ?? aliasOf(key, row);
      }
      const feature = latestFeatures[position++];
      if (feature < 0) continue;
      const cell = row[key];
      if (typeof cell === "number" && plain[feature] === 1) target[offset + feature] = cell;
      else target[offset + feature] = cells[feature](cell, index);
      found++;
    }
    if (found !== count) encodeByName(row, target, offset, index);
    appendCrosses(crosses, target, offset, count);
  };
}

export function rowsEncoder(schema: Schema, rows: Rows): RangeEncoder {
  const first = rows[0];
  const present = new Set<string>();
  // A key may be left out of some records, but one that no record has is a mistake.
  const onAbsent = (name: string): void => {
    if (present.size === 0) for (const key of columnNames(rows)) present.add(key).add(featureName(schema, key));
    if (!present.has(name)) throw missingFeatureError(schema, name, [...present]);
  };
  const width = isArrayRow(first) ? first.length : undefined;
  const encode = isArrayRow(first) ? arrayEncoder(schema, first) : recordEncoder(schema, onAbsent);
  const stride = encodedWidth(schema);
  return (start, end, target) => {
    for (let row = start; row < end; row++) {
      checkRow(rows[row], row, width);
      encode(rows[row] as RecordRow & ArrayRow, target, (row - start) * stride, row);
    }
  };
}

export function matrixEncoder(schema: Schema, { columns, values }: DenseMatrix): RangeEncoder {
  const positions = featurePositions(schema, columns);
  const { cells, changed, crosses } = encodersOf(schema, true);
  const count = cells.length;
  const stride = encodedWidth(schema);
  const keepsLayout = !positions && stride === count;
  return (start, end, target) => {
    if (keepsLayout) target.set(values.subarray(start * columns, end * columns));
    for (let row = start, offset = 0; row < end; row++, offset += stride) {
      for (let f = 0; !keepsLayout && f < count; f++)
        target[offset + f] = values[row * columns + (positions ? positions[f] : f)];
      for (const feature of changed) target[offset + feature] = cells[feature](target[offset + feature], row);
      appendCrosses(crosses, target, offset, count);
    }
  };
}

/** Each call overwrites the last call's array. A record must have a key for every feature. */
export function singleRowEncoder(schema: Schema): (row: RecordRow | ArrayRow) => Float64Array {
  const encoded = new Float64Array(encodedWidth(schema));
  const encodeRecord = recordEncoder(schema, (name, row) => {
    throw missingFeatureError(schema, name, Object.keys(row));
  });
  let latest: { length: number; isTyped: boolean; encode: RowEncoder<ArrayRow> } | undefined;
  return (row) => {
    if (isArrayRow(row)) {
      const isTyped = ArrayBuffer.isView(row);
      if (latest?.length !== row.length || latest.isTyped !== isTyped) {
        latest = { length: row.length, isTyped, encode: arrayEncoder(schema, row) };
      }
      latest.encode(row, encoded, 0);
    } else if (typeof row === "object" && row !== null) {
      encodeRecord(row, encoded, 0);
    } else {
      throw new TypeError(`A row must be a record or an array, not ${describe(row)}.`);
    }
    return encoded;
  };
}
