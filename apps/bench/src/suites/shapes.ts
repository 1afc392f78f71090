import { synthetic } from "../shapes.js";
import type { Suite } from "../suite.js";
import type { TrainingCase } from "../training/case.js";
import { compareTraining, COMPARE_FLAGS } from "../training/compare.js";

const rows = 100_000;

const CASES: TrainingCase[] = [
  { name: "2000000x20", problem: () => synthetic({ rows: 2_000_000, columns: 20 }) },
  { name: "2000x5000", problem: () => synthetic({ rows: 2000, columns: 5000, testRows: 4000 }), rounds: 15 },
  { name: "100-classes", problem: () => synthetic({ rows: 10_000, columns: 20, classes: 100 }), rounds: 15 },
  {
    name: "255-leaves",
    problem: () => synthetic({ rows, columns: 28 }),
    boostwood: { growth: "leafwise", maxLeaves: 255 },
    xgboost: { grow_policy: "lossguide", max_leaves: 255, max_depth: 0 },
    lightgbm: { num_leaves: 255, max_depth: -1 },
  },
  {
    name: "depth-12",
    problem: () => synthetic({ rows, columns: 28 }),
    rounds: 50,
    boostwood: { maxDepth: 12 },
    xgboost: { max_depth: 12 },
    lightgbm: { max_depth: 12, num_leaves: 4096 },
  },
  { name: "2000-rounds", problem: () => synthetic({ rows: 5000, columns: 20, classes: 0 }), rounds: 2000 },
  { name: "90%-missing", problem: () => synthetic({ rows, columns: 100, missing: 0.9 }) },
  { name: "one-hot", problem: () => synthetic({ rows, columns: 200, oneHot: 20 }) },
  { name: "categories", problem: () => synthetic({ rows, columns: 12, categories: [5000, 2000, 1000, 50] }) },
  { name: "weights", problem: () => synthetic({ rows, columns: 28, classes: 0, weighted: true }) },
  {
    name: "sampling",
    problem: () => synthetic({ rows, columns: 50 }),
    boostwood: { subsample: 0.7, colsampleByTree: 0.7 },
    xgboost: { subsample: 0.7, colsample_bytree: 0.7 },
    lightgbm: { bagging_fraction: 0.7, bagging_freq: 1, feature_fraction: 0.7 },
  },
  {
    name: "validation-auc",
    problem: () => synthetic({ rows, columns: 28, testRows: 25_000 }),
    validate: true,
    boostwood: { metrics: ["auc"] },
    xgboost: { eval_metric: "auc" },
    lightgbm: { metric: "auc" },
  },
];

export default {
  about: "Training on tall, wide, deep, long, gappy and categorical shapes",
  flags: COMPARE_FLAGS,
  run: (bench) => compareTraining(bench, "Shapes", CASES),
} satisfies Suite;
