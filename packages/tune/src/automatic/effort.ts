/** How much work a table gets. It is counted in rounds, not seconds, so that a seed gives one model on any machine. */
import { countUnits, holdOut, makeFolds, type Dataset, type Fold, type Targets } from "@boostwood/core";

/** The rounds for all runs together fall with the square root of a round's cost, between these bounds. */
const ROUNDS = { least: 480, most: 9000, atUnitCost: 2.5e6 };
/** What a round costs besides its cells, as further rows and columns. */
const OVERHEAD = { rows: 500, columns: 10 };
/** Enough to tell recipes apart. */
const HELD_OUT_ROWS = 2500;
const MOST_HELD_OUT_ROWS = 50_000;
/** From here on a tenth of the rows is held out at a time, and not a fifth. */
const MANY_ROWS = 10_000;
const ROUNDS_A_FOLD = 1000;

export function roundBudget({ features }: Dataset, outputs: number): number {
  const { rows, columns } = features;
  const cells = features.kind === "sparse" ? features.values.length : rows * columns;
  const cost = outputs * (cells + OVERHEAD.rows * columns + OVERHEAD.columns * (rows + OVERHEAD.rows));
  return Math.min(ROUNDS.most, Math.max(ROUNDS.least, Math.round(ROUNDS.atUnitCost / Math.sqrt(cost))));
}

/** Rows of a class that dwarfs the others tell little. */
function informativeRows({ rows, labels, classes }: Targets): number {
  if (!classes) return rows;
  const sizes = new Int32Array(classes.length);
  for (const label of labels) sizes[label]++;
  return Math.min(rows, 4 * (rows - sizes.reduce((a, b) => Math.max(a, b))));
}

/** As many folds of a cross-validation as are needed and can be afforded. */
export function chooseFolds(targets: Targets, budget: number, seed: number): Fold[] {
  const folds = Math.min(countUnits(targets), targets.rows < MANY_ROWS ? 5 : 10);
  const needed = Math.round((folds * HELD_OUT_ROWS) / informativeRows(targets));
  const used = Math.min(needed, Math.floor(budget / ROUNDS_A_FOLD));
  if (used < 2) return [holdOut(targets, Math.min(1 / folds, MOST_HELD_OUT_ROWS / targets.rows), seed)];
  return makeFolds(targets, { folds, seed, foldBy: targets.groupStarts ? "grouped" : "stratified" }).slice(0, used);
}
