import { fromLightGBMParams, fromXGBoostParams, train } from "boostwood";
import { testLoss, type Problem } from "../problem.js";
import { inPython } from "../processes.js";
import type { Row } from "../report.js";
import type { Bench } from "../suite.js";
import { listTables, loadTable, scoredSplits, tableProblem, type LabelledTable } from "../tables.js";
import { PARAMETER_SETS, type ParameterSet } from "./parameter-sets.js";

const OBJECTIVES = {
  xgboost: { regression: "reg:squarederror", binary: "binary:logistic", multiclass: "multi:softprob" },
  lightgbm: { regression: "regression", binary: "binary", multiclass: "multiclass" },
};
const TRANSLATORS = { xgboost: fromXGBoostParams, lightgbm: fromLightGBMParams };
const SEEDS_ON_SMALL_TABLES = 5;

const mean = (values: readonly number[]): number => values.reduce((sum, value) => sum + value) / values.length;

/** Seeds × folds. Most settings draw nothing at random, so on a small table a seed also deals the rows into other folds. */
function problemsBySeed(table: LabelledTable): Problem[][] {
  const seeds = scoredSplits(table).length > 1 ? SEEDS_ON_SMALL_TABLES : 1;
  return Array.from({ length: seeds }, (_, seed) => {
    const shifted = (row: number): number => (row + seed * 37) % table.labels.length;
    const labels = table.labels.map((_, row) => table.labels[shifted(row)]);
    return scoredSplits({ ...table, labels }).map((split) =>
      tableProblem(table, { train: split.train.map(shifted).sort(), test: split.test.map(shifted).sort() }),
    );
  });
}

/** Seeds × folds, as `problems` are. */
async function ourPredictions(
  { library, params }: ParameterSet,
  problems: Problem[][],
  threads: number,
): Promise<Float64Array[][]> {
  const { options } = TRANSLATORS[library](params);
  const predictions = problems.map((): Float64Array[] => []);
  for (const [seed, folds] of problems.entries()) {
    for (const { train: rows, test, categorical } of folds) {
      const model = await train(rows.data, { ...options, labels: rows.labels, categorical, seed, threads });
      predictions[seed].push(model.predict(test.data));
    }
  }
  return predictions;
}

async function compareOn(table: LabelledTable, untargeted: readonly ParameterSet[], threads: number): Promise<Row[]> {
  const { entry, classes } = table;
  const problems = problemsBySeed(table);
  const sets = untargeted.map((set) => {
    const objective = OBJECTIVES[set.library][entry.task];
    return { ...set, params: { ...set.params, objective, ...(classes > 2 && { num_class: classes }) } };
  });
  const lossesOf = (predictions: Float64Array[][]): number[] =>
    problems.map((folds, seed) =>
      mean(folds.map(({ task, test }, fold) => testLoss(task, test.labels, predictions[seed][fold]))),
    );

  const answers = await inPython<Float64Array[][][]>("compat.py", { action: "train_sets", sets, problems, threads });
  const rows: Row[] = [];
  for (const [index, set] of sets.entries()) {
    const theirs = lossesOf(answers[index]);
    const ours = lossesOf(await ourPredictions(set, problems, threads));
    const percent = (amount: number): number => Number(((100 * amount) / mean(theirs)).toFixed(2));
    rows.push({
      set: set.name,
      table: entry.name,
      "library's loss": mean(theirs),
      "our loss": mean(ours),
      "difference %": percent(mean(ours) - mean(theirs)),
      "library's range over seeds %":
        theirs.length > 1 ? percent(Math.max(...theirs) - Math.min(...theirs)) : undefined,
    });
  }
  return rows;
}

/** Trains each library from its own parameters, and boostwood from their translation. */
export async function compareParameterSets(bench: Bench): Promise<void> {
  const chosen = PARAMETER_SETS.filter(({ name }) => bench.flags.sets?.split(",").includes(name) ?? true);
  const rows: Row[] = [];
  for (const entry of listTables(bench.tables)) {
    const sets = chosen.filter(({ tables }) => (bench.flags.on?.split(",") ?? tables).includes(entry.name));
    if (sets.length === 0) continue;
    bench.progress(`${sets.length} sets on ${entry.name}`);
    rows.push(...(await compareOn(await loadTable(entry), sets, bench.threads[0])));
  }
  bench.report({
    title: "Test loss from translated parameters",
    rows: chosen.flatMap(({ name }) => rows.filter((row) => row.set === name)),
    note: "Small tables: the mean of five seeds, each with its own five folds.",
  });
}
