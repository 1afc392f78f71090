/** Which form data has, and what its rows and columns are. */
import { describe } from "./cells.js";
import type { ArrayRow, Data, RecordRow, Table } from "./data.js";
import { didYouMean } from "./suggest.js";

export type Rows = readonly RecordRow[] | readonly ArrayRow[];

/** The name of a column that has only a position. */
export function positionName(position: number): string {
  return `f${position}`;
}

export function isRows(data: Data): data is Rows {
  return Array.isArray(data);
}

export function isArrayRow(row: unknown): row is ArrayRow {
  return Array.isArray(row) || ArrayBuffer.isView(row);
}

/** Whether the columns have names of their own, as in tables and records. */
export function hasNames(data: Data): boolean {
  return isRows(data) ? !isArrayRow(data[0]) : data.kind === "table";
}

/** Also refuses anything that is not data. */
export function rowCount(data: Data): number {
  if (isRows(data)) return data.length;
  if (data?.kind === "table" || data?.kind === "dense" || data?.kind === "sparse") return data.rows;
  if ((data as unknown) instanceof Promise) throw new TypeError("The data is a promise. Await it first.");
  const hint = ArrayBuffer.isView(data) ? " Wrap it: matrix(values, { columns })." : "";
  throw new TypeError(
    `Data must be a table, a matrix, or an array of records or arrays, not ${describe(data)}.${hint}`,
  );
}

/** Refuses a row that is not a record or, where `width` is given, not an array of that width. */
export function checkRow(row: unknown, index: number, width?: number): void {
  if (typeof row !== "object" || row === null) {
    throw new TypeError(`Row ${index} must be a record or an array, not ${describe(row)}.`);
  }
  if (isArrayRow(row) !== (width !== undefined)) {
    throw new TypeError(`Row ${index} is ${describe(row)}, unlike row 0. Use only records or only arrays.`);
  }
  if (isArrayRow(row) && row.length !== width) {
    throw new RangeError(`Row ${index} has ${row.length} values, but row 0 has ${width}.`);
  }
}

/** Getters count, but what every object inherits, such as `constructor`, does not. */
export function hasCell(record: RecordRow, name: string): boolean {
  return name in Object.prototype ? Object.hasOwn(record, name) : name in record;
}

function recordKeys(records: readonly RecordRow[]): string[] {
  const names = new Set<string>();
  const latest: string[] = [];
  for (let row = 0; row < records.length; row++) {
    checkRow(records[row], row);
    let position = 0;
    for (const name in records[row]) {
      if (name !== latest[position]) names.add((latest[position] = name));
      position++;
    }
  }
  return [...names];
}

function tableNames({ columns, rows }: Table): string[] {
  const names = new Set<string>();
  for (const column of columns) {
    const { length } = column.type === "number" ? column.values : column.codes;
    if (length !== rows) throw new RangeError(`Column ${describe(column.name)} has ${length} rows, not ${rows}.`);
    if (names.has(column.name)) throw new RangeError(`Two columns are named ${describe(column.name)}.`);
    names.add(column.name);
  }
  return [...names];
}

/** For records, every key of any record, in order of appearance. Positions are named `f0`, `f1`… */
export function columnNames(data: Data): string[] {
  rowCount(data);
  if (!isRows(data) && data.kind === "table") return tableNames(data);
  if (hasNames(data)) return recordKeys(data as readonly RecordRow[]);
  const length = isRows(data) ? (data[0] as ArrayRow).length : data.columns;
  return Array.from({ length }, (_, position) => positionName(position));
}

export function missingColumnError(name: string, candidates: readonly string[]): RangeError {
  return new RangeError(`The data has no column ${describe(name)}.${didYouMean(name, candidates)}`);
}

/** The position of a column that is given by name or by position. */
export function columnPosition(names: readonly string[], column: string | number): number {
  if (typeof column === "number") {
    if (names[column] !== undefined) return column;
    throw new RangeError(`The data has no column ${column}: its positions go from 0 to ${names.length - 1}.`);
  }
  const position = names.indexOf(column);
  if (position < 0) throw missingColumnError(String(column), names);
  return position;
}
