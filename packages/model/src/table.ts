/** Records and arrays as a table, each column typed by all of its cells. */
import { cellError, numberFromCell } from "./cells.js";
import { categoryColumn, cellsOf, columnFromCells, matrixColumn, numbersOf } from "./columns.js";
import type { CategoryColumn, Column, Data, Label, Table } from "./data.js";
import { columnNames, columnPosition, isRows, rowCount } from "./shape.js";

/** Columns by name or by position. */
export interface ColumnChoices {
  /** Read as categories whatever they hold: each distinct number becomes a label. */
  readonly categorical?: readonly (string | number)[];
  readonly ignore?: readonly (string | number)[];
}

/** A column of text is taken for numbers with strays when it spells this many distinct numbers for each word. */
const NUMERALS_PER_STRAY = 20;
const LEADING_ZERO = /^\s*0\d/;

function isWord(label: Label): boolean {
  return typeof label === "boolean" || numberFromCell(label) === undefined;
}

/** Text that only spells numbers becomes numbers, as it would in a file. Codes such as "007" stay text. */
function settleText(column: CategoryColumn): Column {
  const { name, codes, labels } = column;
  if (labels.some((label) => typeof label === "string" && LEADING_ZERO.test(label))) return column;
  const words = labels.map(isWord);
  const wordCount = words.filter(Boolean).length;
  if (wordCount === 0) return { name, type: "number", values: numbersOf(column) };
  let numberLead = 0;
  for (const code of codes) numberLead += typeof labels[code] === "number" ? 1 : words[code] ? -1 : 0;
  if (numberLead <= 0 && labels.length <= wordCount * NUMERALS_PER_STRAY) return column;
  const row = codes.findIndex((code) => words[code]);
  const advice = 'Write null for a missing value, or name the column in "categorical"';
  throw cellError(labels[codes[row]], name, row, `among numbers. ${advice}`);
}

export function chosenPositions(names: readonly string[], columns: ColumnChoices["ignore"] = []): Set<number> {
  return new Set(columns.map((column) => columnPosition(names, column)));
}

export function typedColumn(data: Data, name: string, position: number, categorical: boolean): Column {
  if (isRows(data)) {
    const cells = cellsOf(data, name, position);
    if (categorical) return categoryColumn(name, cells);
    const column = columnFromCells(name, cells);
    return column.type === "category" ? settleText(column) : column;
  }
  const column: Column =
    data.kind === "table" ? data.columns[position] : { name, type: "number", values: matrixColumn(data, position) };
  return categorical && column.type === "number" ? categoryColumn(name, column.values) : column;
}

/** Any data as a table. A table's columns are shared, not copied; a sparse matrix becomes dense. */
export function toTable(data: Data, choices: ColumnChoices = {}): Table {
  const names = columnNames(data);
  const categorical = chosenPositions(names, choices.categorical);
  const ignored = chosenPositions(names, choices.ignore);
  const columns = names.flatMap((name, position) =>
    ignored.has(position) ? [] : [typedColumn(data, name, position, categorical.has(position))],
  );
  return { kind: "table", rows: rowCount(data), columns };
}
