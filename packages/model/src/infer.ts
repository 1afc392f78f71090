import { compareLabels } from "./cells.js";
import { categoryColumn } from "./columns.js";
import type { ArrayRow, Column, Data, SparseMatrix } from "./data.js";
import type { Feature, Schema } from "./schema.js";
import { columnNames, hasNames, isRows, rowCount } from "./shape.js";
import { chosenPositions, typedColumns, type ColumnChoices } from "./table.js";
import { findNonNumbers } from "./transpose-rows.js";

/** Only the labels that occur, sorted: neither the order of the rows nor a file's dictionary shapes the model. */
function featureOf(column: Column): Feature {
  const { name } = column;
  if (column.type === "number") {
    const { unit, written } = column;
    return { name, type: "number", ...(unit && { unit }), ...(written && { written }) };
  }
  const { codes, labels } = column;
  const used = new Uint8Array(labels.length);
  for (let row = 0, unused = labels.length; row < codes.length && unused > 0; row++) {
    if (codes[row] < 0 || used[codes[row]]) continue;
    used[codes[row]] = 1;
    unused--;
  }
  return { name, type: "category", labels: [...new Set(labels.filter((_, code) => used[code]))].sort(compareLabels) };
}

/** Columns of only the values that occur at some positions, so that no sparse column is spread out over all rows. */
function occurringValues(data: SparseMatrix, names: readonly string[], positions: readonly number[]): Column[] {
  if (positions.length === 0) return [];
  const cells: (number[] | undefined)[] = names.map(() => undefined);
  for (const position of positions) cells[position] = [];
  for (let entry = data.rowStarts[0]; entry < data.rowStarts[data.rows]; entry++)
    cells[data.indices[entry]]?.push(data.values[entry]);
  return positions.map((position) => {
    const stored = cells[position]!;
    if (stored.length < data.rows && data.absent !== "missing") stored.push(0);
    return categoryColumn(names[position], stored);
  });
}

/** The features of training data: every column that is not ignored. Put the target in `ignore`. */
export function inferSchema(data: Data, choices: ColumnChoices = {}): Schema {
  if (rowCount(data) === 0) throw new RangeError("The data has no rows.");
  const names = columnNames(data);
  const categorical = chosenPositions(names, choices.categorical);
  const ignored = chosenPositions(names, choices.ignore);
  const named = hasNames(data);
  const kept = [...names.keys()].filter((position) => !ignored.has(position));
  // Columns that are known to be plain numbers need not be copied out to be looked at.
  const nonNumbers = isRows(data) && !named ? findNonNumbers(data as readonly ArrayRow[]) : undefined;
  const unsettled = kept.filter((position) => named || categorical.has(position) || nonNumbers?.[position]);
  const sparse = !isRows(data) && data.kind === "sparse" ? data : undefined;
  const typed = sparse ? occurringValues(sparse, names, unsettled) : typedColumns(data, names, unsettled, categorical);
  const columns = new Map(typed.map((column) => [column.name, column]));
  const features = kept.map((position): Feature => {
    const column = columns.get(names[position]);
    return column ? featureOf(column) : { name: names[position], type: "number" };
  });
  if (features.length === 0) throw new RangeError("The data has no columns to learn from.");
  const absent = sparse?.absent ?? "zero";
  const skipped = named ? [] : [...ignored].sort((a, b) => a - b);
  const missing = !isRows(data) && data.kind === "table" && data.missing;
  return { features, named, absent, ...(missing && { missing }), ...(skipped.length > 0 && { skipped }) };
}
