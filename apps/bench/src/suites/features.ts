import type { Row } from "../report.js";
import { sparseSynthetic } from "../shapes.js";
import type { Bench, Suite } from "../suite.js";
import { fiveSplits, listTables, loadTable, tableProblem } from "../tables.js";
import { realTable, type TrainingCase } from "../training/case.js";
import { compareTraining, COMPARE_FLAGS, percentAbove } from "../training/compare.js";
import { type CaseSettings, runBoostwood, runPeer } from "../training/contenders.js";

const housing = realTable("california_housing");

const LINEAR_LEAVES: CaseSettings = {
  boostwood: { linearLeaves: true },
  xgboost: false,
  lightgbm: { linear_tree: true },
  // With quantised gradients, linear leaves learn nothing.
  quantised: false,
};

const HOUSING_GROUPS = [
  [0, 1, 2, 3],
  [4, 5],
  [6, 7],
];

const CASES: TrainingCase[] = [
  {
    name: "goss",
    problem: realTable("adult"),
    boostwood: { sampling: "goss" },
    xgboost: false,
    lightgbm: { data_sample_strategy: "goss" },
  },
  {
    name: "gradient-sampling",
    problem: realTable("adult"),
    boostwood: { sampling: "gradient", subsample: 0.3 },
    xgboost: { sampling_method: "gradient_based", subsample: 0.3 },
    lightgbm: false,
  },
  {
    name: "extra-trees",
    problem: housing,
    boostwood: { extraTrees: true },
    xgboost: false,
    lightgbm: { extra_trees: true },
  },
  {
    name: "dart",
    problem: housing,
    boostwood: { mode: "dart", dropSelection: "uniform", dropScaling: "tree" },
    xgboost: { rate_drop: 0.1, skip_drop: 0.5 },
    lightgbm: { boosting: "dart", uniform_drop: true, xgboost_dart_mode: true },
  },
  {
    name: "forest",
    problem: housing,
    boostwood: { mode: "forest", subsample: 0.6, colsampleByNode: 0.5 },
    xgboost: { rounds: 1, num_parallel_tree: 100, eta: 1, subsample: 0.6, colsample_bynode: 0.5 },
    lightgbm: { boosting: "rf", bagging_fraction: 0.6, bagging_freq: 1, feature_fraction_bynode: 0.5 },
  },
  {
    name: "parallel-trees",
    problem: realTable("bank_marketing"),
    rounds: 50,
    boostwood: { parallelTrees: 4, subsample: 0.6 },
    xgboost: { num_parallel_tree: 4, subsample: 0.6 },
    lightgbm: false,
  },
  {
    name: "monotone",
    problem: housing,
    boostwood: { monotone: { 0: 1, 5: -1 } },
    xgboost: { monotone_constraints: "(1,0,0,0,0,-1,0,0)" },
    lightgbm: { monotone_constraints: [1, 0, 0, 0, 0, -1, 0, 0] },
  },
  {
    name: "interactions",
    problem: housing,
    boostwood: { interactions: HOUSING_GROUPS },
    xgboost: { interaction_constraints: JSON.stringify(HOUSING_GROUPS) },
    lightgbm: { interaction_constraints: HOUSING_GROUPS },
  },
  {
    name: "max-delta-step",
    problem: realTable("bank_marketing"),
    boostwood: { maxDeltaStep: 1 },
    xgboost: { max_delta_step: 1 },
    lightgbm: { max_delta_step: 1 },
  },
  {
    name: "path-smoothing",
    problem: realTable("bike_sharing"),
    boostwood: { pathSmoothing: 20 },
    xgboost: false,
    lightgbm: { path_smooth: 20 },
  },
  {
    name: "bins-by-column",
    problem: housing,
    boostwood: { maxBins: 32, maxBinsByColumn: { 6: 1024, 7: 1024 } },
    xgboost: false,
    lightgbm: { max_bin_by_feature: [32, 32, 32, 32, 32, 32, 1024, 1024] },
  },
  { name: "linear-leaves", problem: housing, ...LINEAR_LEAVES },
  {
    name: "sparse-100000x50000",
    problem: () => sparseSynthetic({ rows: 100_000, columns: 50_000, density: 0.001 }),
    rounds: 5,
    quantised: false,
    slow: true,
  },
];

async function linearLeavesBySplit(bench: Bench): Promise<void> {
  const entry = listTables(bench.tables).find(({ name }) => name === "california_housing");
  if (!bench.wants("linear-splits") || entry === undefined) return;
  const table = await loadTable(entry);
  const rows: Row[] = [];
  for (const [fold, split] of fiveSplits(table).entries()) {
    const trial = { problem: tableProblem(table, split), threads: 1, budget: 0, settings: LINEAR_LEAVES };
    const constant = (await runBoostwood({ ...trial, settings: {} })).loss;
    const linear = (await runBoostwood(trial)).loss;
    const peer = bench.flags.against === undefined ? await runPeer("LightGBM", trial) : undefined;
    rows.push({ fold, constant, linear, "% above": percentAbove(linear / constant), "LightGBM, linear": peer?.loss });
  }
  bench.report({ title: "Linear leaves on california_housing: test RMSE", rows });
}

export default {
  about: "Training with each tree feature, beside the peers that have it",
  flags: COMPARE_FLAGS,
  async run(bench) {
    await compareTraining(bench, "Tree features", CASES);
    await linearLeavesBySplit(bench);
  },
} satisfies Suite;
