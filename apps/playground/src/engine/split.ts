import { plural, spreadRows } from "@boostwood/report";
import { columnOf, selectRows, type Table } from "boostwood";

const HELD_OUT_SHARE = 0.2;

/**
 * Sets a fifth of the rows aside for the report, and leaves out those without an answer. Each class is split on its
 * own, so that the model has seen every class that it is asked about.
 */
export function splitRows(
  table: Table,
  target: string,
  isClasses: boolean,
  onNote: (note: string) => void,
): { training: Table; heldOut: Table } {
  const column = columnOf(table, target);
  const strata = new Map<number, number[]>();
  let unanswered = 0;
  for (let row = 0; row < table.rows; row++) {
    const value = column.type === "category" ? column.codes[row] : column.values[row];
    const stratum = isClasses || column.type === "category" ? value : 0;
    if (column.type === "category" ? value < 0 : Number.isNaN(value)) unanswered++;
    else if (strata.has(stratum)) strata.get(stratum)!.push(row);
    else strata.set(stratum, [row]);
  }
  if (unanswered > 0) onNote(`Left out ${plural(unanswered, "row")} with no value for “${target}”.`);

  const heldOut = new Set<number>();
  for (const rows of strata.values()) {
    for (const place of spreadRows(rows.length, Math.round(HELD_OUT_SHARE * rows.length))) heldOut.add(rows[place]);
  }
  if (heldOut.size === 0) {
    throw new RangeError(`Too few rows share a value of “${target}” to learn from some and test on others.`);
  }
  const answered = Int32Array.from([...strata.values()].flat()).sort();
  return {
    training: selectRows(
      table,
      answered.filter((row) => !heldOut.has(row)),
    ),
    heldOut: selectRows(table, Int32Array.from(heldOut).sort()),
  };
}
