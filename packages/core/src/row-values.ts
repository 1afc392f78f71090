/** Turns the many ways to give a value for each row into checked arrays. */
import { columnFromCells, numbersOf, type Column } from "@boostwood/model";
import { isColumnKey } from "./check-options.js";
import { distinct } from "./distinct.js";
import { show, type NameRow } from "./messages.js";
import type { ColumnKey } from "./option.js";

export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

function toColumn(name: string, cells: ArrayLike<unknown>): Column {
  if (cells instanceof Float64Array || cells instanceof Float32Array) return { name, type: "number", values: cells };
  if (ArrayBuffer.isView(cells) && typeof cells[0] === "number") {
    return { name, type: "number", values: new Float64Array(cells as ArrayLike<number>) };
  }
  return columnFromCells(name, cells);
}

/** An array option as columns. It has one entry a row, or is a list of rows or of columns, or is flat by row. */
export function columnsOf(option: string, given: unknown, rows: number, flat = false): Column[] {
  if (!isList(given)) throw new TypeError(`The option "${option}" must be an array, but is ${show(given)}.`);
  const split = (count: number, cell: (row: number, column: number) => unknown): Column[] =>
    Array.from({ length: count }, (_, column) =>
      toColumn(
        option,
        Array.from({ length: rows }, (_, row) => cell(row, column)),
      ),
    );

  if (isList(given[0])) {
    const lists = Array.from(given as ArrayLike<ArrayLike<unknown>>);
    const byRow = lists.length === rows;
    const length = byRow ? lists[0].length : rows;
    const odd = lists.findIndex((list) => !isList(list) || list.length !== length);
    if (odd >= 0) throw new RangeError(`Entry ${odd} of the option "${option}" must be a list of ${length} values.`);
    return byRow ? split(length, (row, column) => lists[row][column]) : lists.map((list) => toColumn(option, list));
  }
  if (given.length === rows) return [toColumn(option, given)];
  const width = given.length / rows;
  if (flat && width > 1 && Number.isInteger(width)) return split(width, (row, column) => given[row * width + column]);
  throw new RangeError(`The option "${option}" has ${given.length} entries, but the data has ${rows} rows.`);
}

/** The columns that an option names, or nothing if it holds values instead. Only `target` lists positions. */
export function keysOf(option: string, given: unknown): readonly ColumnKey[] | undefined {
  if (isColumnKey(given)) return [given];
  if (option === "target" && given !== undefined) {
    if (Array.isArray(given) && given.length > 0 && given.every(isColumnKey)) return given;
    throw new TypeError(`The option "target" must name one or more columns, but is ${show(given)}.`);
  }
  const isNames = option === "offsets" && Array.isArray(given) && given.every((key) => typeof key === "string");
  return isNames && given.length > 0 ? given : undefined;
}

function subject(noun: string, column: Column): string {
  return column.name === `${noun}s` ? `The ${noun}` : `The ${noun} "${column.name}"`;
}

/** Throws for a value that is missing, or beyond `limit` in size. */
export function checkPresent(noun: string, column: Column, nameRow: NameRow, limit = Number.MAX_VALUE): void {
  const [values, lowest] = column.type === "number" ? [column.values, -limit] : [column.codes, 0];
  for (let row = 0; row < values.length; row++) {
    if (values[row] >= lowest && values[row] <= limit) continue;
    const found = Math.abs(values[row]) === Infinity ? values[row] : "missing";
    throw new RangeError(`${subject(noun, column)} is ${found} in ${nameRow(row)}.`);
  }
}

/** The columns as numbers, one whole column after another. It may be the caller's own array, so never change it. */
export function readNumbers(noun: string, columns: readonly Column[], nameRow: NameRow, limit?: number): Float64Array {
  const parts = columns.map(numbersOf);
  parts.forEach((values, index) =>
    checkPresent(noun, { name: columns[index].name, type: "number", values }, nameRow, limit),
  );
  if (parts.length === 1 && parts[0] instanceof Float64Array) return parts[0];
  const numbers = new Float64Array(parts.length * parts[0].length);
  parts.forEach((values, index) => numbers.set(values, index * values.length));
  return numbers;
}

export function readWeights(columns: readonly Column[], nameRow: NameRow): Float64Array {
  if (columns.length > 1) throw new RangeError(`The option "weights" must have one number a row.`);
  const weights = readNumbers("weight", columns, nameRow);
  let total = 0;
  for (let row = 0; row < weights.length; row++) {
    if (weights[row] < 0)
      throw new RangeError(`${subject("weight", columns[0])} is negative in ${nameRow(row)}: ${weights[row]}.`);
    total += weights[row];
  }
  if (total === 0) throw new RangeError("Every weight is 0, which leaves no rows.");
  if (total === Infinity) throw new RangeError("The weights add up to more than a number can hold. Scale them down.");
  return weights;
}

/** A column of group ids from the sizes of consecutive groups. */
export function columnFromSizes(sizes: ArrayLike<unknown>, rows: number): Column {
  const list = Array.from(sizes as ArrayLike<number>);
  const total = list.every((size) => Number.isInteger(size) && size >= 0) ? list.reduce((a, b) => a + b, 0) : undefined;
  if (total !== rows) {
    const sum = total === undefined ? "" : ` that add up to ${total}`;
    throw new RangeError(
      `The option "groups" must have an id for each of the ${rows} rows, or sizes that add up to that, ` +
        `but has ${list.length} entries${sum}.`,
    );
  }
  const values = new Float64Array(rows);
  let start = 0;
  list.forEach((size, group) => values.fill(group, start, (start += size)));
  return { name: "groups", type: "number", values };
}

/** Each row's group, numbered by first appearance. */
export function readGroups(column: Column, nameRow: NameRow): Int32Array {
  checkPresent("group", column, nameRow);
  const ids = column.type === "number" ? column.values : column.codes;
  const groups = new Int32Array(ids.length);
  distinct(ids, Infinity, groups);
  return groups;
}
