import { fromLightGBMParams, fromXGBoostParams, train } from "boostwood";
import { testLoss, type Problem } from "../problem.js";
import { inPython } from "../processes.js";
import type { Row } from "../report.js";
import type { Bench } from "../suite.js";
import { listTables, loadTable, scoredSplits, tableProblem, type TableEntry } from "../tables.js";
import { PARAMETER_SETS, type ParameterSet } from "./parameter-sets.js";

const OBJECTIVES = {
  xgboost: { regression: "reg:squarederror", binary: "binary:logistic", multiclass: "multi:softprob" },
  lightgbm: { regression: "regression", binary: "binary", multiclass: "multiclass" },
};
const TRANSLATORS = { xgboost: fromXGBoostParams, lightgbm: fromLightGBMParams };
const SEEDS_ON_SMALL_TABLES = 5;

const mean = (values: readonly number[]): number => values.reduce((sum, value) => sum + value) / values.length;

async function compare(
  { library, name, params: settings }: ParameterSet,
  entry: TableEntry,
  threads: number,
): Promise<Row> {
  const table = await loadTable(entry);
  const problems = scoredSplits(table).map((split) => tableProblem(table, split));
  const seeds = problems.length > 1 ? SEEDS_ON_SMALL_TABLES : 1;
  const params = {
    ...settings,
    objective: OBJECTIVES[library][entry.task],
    ...(table.classes > 2 && { num_class: table.classes }),
  };
  const lossOf = (predictions: readonly Float64Array[]): number =>
    mean(problems.map(({ task, test }: Problem, fold) => testLoss(task, test.labels, predictions[fold])));

  const job = { action: "train_runs", library, params, problems, seeds, threads };
  const theirs = (await inPython<Float64Array[][]>("compat.py", job)).map(lossOf);
  const { options } = TRANSLATORS[library](params);
  const ours: number[] = [];
  for (let seed = 0; seed < seeds; seed++) {
    const predictions: Float64Array[] = [];
    for (const { train: rows, test, categorical } of problems) {
      const model = await train(rows.data, { ...options, labels: rows.labels, categorical, seed, threads });
      predictions.push(model.predict(test.data));
    }
    ours.push(lossOf(predictions));
  }
  const percent = (amount: number): number => Number(((100 * amount) / mean(theirs)).toFixed(2));
  return {
    set: name,
    table: entry.name,
    "library's loss": mean(theirs),
    "our loss": mean(ours),
    "difference %": percent(mean(ours) - mean(theirs)),
    "library's range over seeds %": seeds > 1 ? percent(Math.max(...theirs) - Math.min(...theirs)) : undefined,
  };
}

/** Trains each library from its own parameters, and boostwood from their translation. */
export async function compareParameterSets(bench: Bench): Promise<void> {
  const entries = listTables(bench.tables);
  const rows: Row[] = [];
  for (const set of PARAMETER_SETS.filter(({ name }) => bench.flags.sets?.split(",").includes(name) ?? true)) {
    const names = bench.flags.on?.split(",") ?? set.tables;
    for (const entry of entries.filter(({ name }) => names.includes(name))) {
      bench.progress(`${set.name} on ${entry.name}`);
      rows.push(await compare(set, entry, bench.threads[0]));
    }
  }
  bench.report({
    title: "Test loss from translated parameters",
    rows,
    note: "Small tables: the mean of five folds and five seeds.",
  });
}
