/** Whether a table fits in memory, and can then be trained on. */
import type { ReadSettings } from "./options.js";
import { count } from "./wording.js";

/** A file whose start suggests this many times the limit is refused without reading on. */
const SURELY_TOO_LARGE = 1.5;
/** Measured for trees with one output: scores, gradients and row orders, and two copies of the bins. */
const TRAINING_BYTES = { aRow: 60, aCell: 2.3 };

export function checkSize(rows: number, columns: number, isExact: boolean, { limits }: ReadSettings): void {
  const held = limits.cells / columns;
  const trained = limits.trainingBytes / (TRAINING_BYTES.aRow + TRAINING_BYTES.aCell * columns);
  const fitting = Math.min(held, trained);
  if (rows <= fitting * (isExact ? 1 : SURELY_TOO_LARGE)) return;
  const limit =
    held < trained
      ? `the ${count(limits.cells)} cells that fit in memory`
      : `training can hold in ${count(limits.trainingBytes)} bytes`;
  throw new Error(
    `The table has ${isExact ? "at least" : "about"} ${count(rows)} rows of ${count(columns)} columns, which is more ` +
      `than ${limit}. ${count(fitting)} rows would fit: take a sample, or name columns in the option "ignore".`,
  );
}
