import { compareLabels } from "./cells.js";
import type { ArrayRow, Column, Data } from "./data.js";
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
  const columns = new Map(typedColumns(data, names, unsettled, categorical).map((column) => [column.name, column]));
  const features = kept.map((position): Feature => {
    const column = columns.get(names[position]);
    return column ? featureOf(column) : { name: names[position], type: "number" };
  });
  if (features.length === 0) throw new RangeError("The data has no columns to learn from.");
  const absent = (!isRows(data) && data.kind === "sparse" && data.absent) || "zero";
  const skipped = named ? [] : [...ignored].sort((a, b) => a - b);
  return { features, named, absent, ...(skipped.length > 0 && { skipped }) };
}
