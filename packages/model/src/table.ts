/** Records and arrays as a table, each column typed by all of its cells. */
import { cellError, numberFromCell } from "./cells.js";
import { categoryColumn, columnFromCells, matrixColumns, numbersOf } from "./columns.js";
import type { CategoryColumn, Column, Data, Label, Table } from "./data.js";
import { columnNames, columnPosition, isRows, rowCount } from "./shape.js";
import { transposeRows } from "./transpose-rows.js";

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
  if (wordCount === labels.length) return column;
  const votes = Int8Array.from(labels, (label, code) => (typeof label === "number" ? 1 : words[code] ? -1 : 0));
  const numberLead = codes.reduce((lead, code) => (code < 0 ? lead : lead + votes[code]), 0);
  if (numberLead <= 0 && labels.length <= wordCount * NUMERALS_PER_STRAY) return column;
  const row = codes.findIndex((code) => words[code]);
  const advice = 'Write null for a missing value, or name the column in "categorical"';
  throw cellError(labels[codes[row]], name, row, `among numbers. ${advice}`);
}

export function chosenPositions(names: readonly string[], columns: ColumnChoices["ignore"] = []): Set<number> {
  return new Set(columns.map((column) => columnPosition(names, column)));
}

function columnOfCells(name: string, cells: Float64Array | unknown[], isCategorical: boolean): Column {
  if (isCategorical) return categoryColumn(name, cells);
  if (cells instanceof Float64Array) return { name, type: "number", values: cells };
  const column = columnFromCells(name, cells);
  return column.type === "category" ? settleText(column) : column;
}

/** The columns at some positions among `names`. */
export function typedColumns(
  data: Data,
  names: readonly string[],
  positions: readonly number[],
  categorical: ReadonlySet<number>,
): Column[] {
  if (isRows(data)) {
    return transposeRows(data, names, positions).map((cells, i) =>
      columnOfCells(names[positions[i]], cells, categorical.has(positions[i])),
    );
  }
  const columns =
    data.kind === "table"
      ? positions.map((position) => data.columns[position])
      : matrixColumns(data, positions).map((values, i): Column => ({
          name: names[positions[i]],
          type: "number",
          values,
        }));
  return columns.map((column, i) =>
    categorical.has(positions[i]) && column.type === "number" ? categoryColumn(column.name, column.values) : column,
  );
}

/** Any data as a table. A table's columns are shared, not copied; a sparse matrix becomes dense. */
export function toTable(data: Data, choices: ColumnChoices = {}): Table {
  const names = columnNames(data);
  const categorical = chosenPositions(names, choices.categorical);
  const ignored = chosenPositions(names, choices.ignore);
  const kept = [...names.keys()].filter((position) => !ignored.has(position));
  return { kind: "table", rows: rowCount(data), columns: typedColumns(data, names, kept, categorical) };
}
