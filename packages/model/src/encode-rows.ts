/** Records and arrays, encoded one row at a time. */
import type { ArrayRow, RecordRow } from "./data.js";
import { encodersOf } from "./encode-cell.js";
import { featurePositions, missingFeatureError } from "./match.js";
import type { Schema } from "./schema.js";
import { cellOf, checkRow, columnNames, hasCell, isArrayRow, type Rows } from "./shape.js";

/** Writes a row's features and crosses from `offset` on. `index` only serves error messages. */
export type RowEncoder<Row> = (row: Row, target: Float64Array, offset: number, index?: number) => void;

export function arrayEncoder(schema: Schema, width: number): RowEncoder<ArrayRow> {
  const positions = featurePositions(schema, width);
  const { cells, plain, crosses } = encodersOf(schema, true);
  const count = cells.length;
  return (row, target, offset, index) => {
    for (let feature = 0; feature < count; feature++) {
      const cell = row[positions ? positions[feature] : feature];
      target[offset + feature] = typeof cell === "number" && plain[feature] ? cell : cells[feature](cell, index);
    }
    for (let cross = 0; cross < crosses.length; cross++)
      target[offset + count + cross] = crosses[cross](target, offset);
  };
}

/** `onAbsent` hears of each feature that a record has no key for. Unless it throws, the value is missing. */
export function recordEncoder(schema: Schema, onAbsent: (name: string, row: RecordRow) => void): RowEncoder<RecordRow> {
  const { cells, plain, crosses } = encodersOf(schema, false);
  const names = schema.features.map((feature) => feature.name);
  const featureOf = new Map(names.map((name, feature) => [name, feature]));
  const count = names.length;
  const latestKeys: string[] = [];
  const latestFeatures: number[] = [];
  return (row, target, offset, index) => {
    // V8 reads `row[key]` inside for-in straight from its slot, several times faster than a look-up by name.
    let position = 0;
    let found = 0;
    for (const key in row) {
      if (key !== latestKeys[position]) {
        latestKeys[position] = key;
        latestFeatures[position] = featureOf.get(key) ?? -1;
      }
      const feature = latestFeatures[position++];
      if (feature < 0) continue;
      const cell = row[key];
      target[offset + feature] = typeof cell === "number" && plain[feature] ? cell : cells[feature](cell, index);
      found++;
    }
    for (let feature = 0; found < count && feature < count; feature++) {
      const cell = cellOf(row, names[feature]);
      if (cell === undefined && !hasCell(row, names[feature])) onAbsent(names[feature], row);
      target[offset + feature] = cells[feature](cell, index);
    }
    for (let cross = 0; cross < crosses.length; cross++)
      target[offset + count + cross] = crosses[cross](target, offset);
  };
}

/** Returns the function that writes the rows from `start` up to `end` into `target`, `stride` values apart. */
export function rowsEncoder(
  schema: Schema,
  rows: Rows,
): (start: number, end: number, target: Float64Array, stride: number) => void {
  const width = isArrayRow(rows[0]) ? rows[0].length : undefined;
  const present = new Set<string>();
  // A key may be left out of some records, but one that no record has is a mistake.
  const onAbsent = (name: string): void => {
    if (present.has(name)) return;
    const hasIt = (row: unknown, index: number): boolean => (checkRow(row, index), hasCell(row as RecordRow, name));
    if (!rows.some(hasIt)) throw missingFeatureError(schema, name, columnNames(rows));
    present.add(name);
  };
  const encode = width === undefined ? recordEncoder(schema, onAbsent) : arrayEncoder(schema, width);
  return (start, end, target, stride) => {
    for (let row = start; row < end; row++) {
      checkRow(rows[row], row, width);
      encode(rows[row] as RecordRow & ArrayRow, target, (row - start) * stride, row);
    }
  };
}
