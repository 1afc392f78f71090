import { compareLabels } from "./cells.js";
import type { Column, Data } from "./data.js";
import type { Feature, Schema } from "./schema.js";
import { columnNames, hasNames, isRows, rowCount } from "./shape.js";
import { chosenPositions, typedColumn, type ColumnChoices } from "./table.js";

/** Only the labels that occur, sorted: neither the order of the rows nor a file's dictionary shapes the model. */
function featureOf(column: Column): Feature {
  const { name } = column;
  if (column.type === "number") return { name, type: "number", ...(column.unit && { unit: column.unit }) };
  const { codes, labels } = column;
  const used = new Uint8Array(labels.length);
  for (let row = 0; row < codes.length; row++) if (codes[row] >= 0) used[codes[row]] = 1;
  return { name, type: "category", labels: [...new Set(labels.filter((_, code) => used[code]))].sort(compareLabels) };
}

/** The features of training data: every column that is not ignored. Put the target in `ignore`. */
export function inferSchema(data: Data, choices: ColumnChoices = {}): Schema {
  if (rowCount(data) === 0) throw new RangeError("The data has no rows.");
  const names = columnNames(data);
  const categorical = chosenPositions(names, choices.categorical);
  const ignored = chosenPositions(names, choices.ignore);
  const isMatrix = !isRows(data) && data.kind !== "table";
  const features = names.flatMap((name, position): Feature[] => {
    if (ignored.has(position)) return [];
    if (isMatrix && !categorical.has(position)) return [{ name, type: "number" }];
    return [featureOf(typedColumn(data, name, position, categorical.has(position)))];
  });
  if (features.length === 0) throw new RangeError("The data has no columns to learn from.");
  const named = hasNames(data);
  const absent = (!isRows(data) && data.kind === "sparse" && data.absent) || "zero";
  const skipped = named ? [] : [...ignored].sort((a, b) => a - b);
  return { features, named, absent, ...(skipped.length > 0 && { skipped }) };
}
