/** A spreadsheet's last row often sums the others. As a sample, it would be the largest outlier in the data. */
import type { Column, Table } from "@boostwood/model";
import { quote } from "./wording.js";

const TOTAL = /^(?:(?:grand |sub)?tota(?:ls?|le|al)|sum(?:me|a)?|gesamt(?:summe|ergebnis)?):?$/i;
/** The cells of a sheet are rounded when they are shown, and its sum is not. */
const TOLERANCE = 1e-3;

/** The last row's label, if it says "Total" and no other row's does. */
function totalLabel(column: Column): string | undefined {
  if (column.type !== "category") return undefined;
  const { codes, labels } = column;
  const last = codes.length - 1;
  const label = labels[codes[last]];
  return typeof label === "string" && TOTAL.test(label) && codes.indexOf(codes[last]) === last ? label : undefined;
}

function endsInItsSum(column: Column): boolean {
  if (column.type !== "number") return false;
  const last = column.values.at(-1)!;
  let sum = 0;
  for (const value of column.values.subarray(0, -1)) sum += value || 0;
  return last !== 0 && Math.abs(sum - last) <= TOLERANCE * Math.abs(last);
}

function withoutLastRow(column: Column): Column {
  if (column.type === "number") return { ...column, values: column.values.subarray(0, -1) };
  const codes = column.codes.subarray(0, -1);
  // Labels are in order of appearance, so one that only the last row has is the last.
  const isUnused = column.labels.length > 0 && !codes.includes(column.labels.length - 1);
  return { ...column, codes, labels: isUnused ? column.labels.slice(0, -1) : column.labels };
}

/** It takes both the word and the arithmetic to show a row of totals. */
export function withoutTotalRow(table: Table): Table {
  const { rows, columns, notes = [] } = table;
  const label = rows > 2 ? columns.map(totalLabel).find(Boolean) : undefined;
  if (label === undefined || !columns.some(endsInItsSum)) return table;
  const note = `Left out the last row, ${quote(label)}, which sums the others.`;
  return { ...table, rows: rows - 1, columns: columns.map(withoutLastRow), notes: [...notes, note] };
}
