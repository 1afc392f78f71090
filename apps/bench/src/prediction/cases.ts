import { sparseSynthetic, synthetic, type Shape } from "../shapes.js";
import { realTable, type InputForm, type TrainingCase } from "../training/case.js";
import type { PeerModel } from "./peer.js";

export interface PredictionCase extends PeerModel, Pick<TrainingCase, "name" | "problem" | "inputs"> {}

const shaped = (shape: Partial<Shape>) => () => synthetic({ rows: 20_000, columns: 28, testRows: 50_000, ...shape });
const sparse = (columns: number, density: number) => () => sparseSynthetic({ rows: 10_000, columns, density });
const EVERY_FORM: readonly InputForm[] = ["matrix", "float64", "table", "arrays", "records"];
const LEAF_WISE = { grow_policy: "lossguide", max_depth: 0, max_leaves: 255 };

export const CASES: readonly PredictionCase[] = [
  { name: "28-columns", problem: shaped({}), inputs: EVERY_FORM },
  { name: "100-columns", problem: shaped({ columns: 100, testRows: 20_000 }), inputs: EVERY_FORM },
  {
    name: "5000-columns",
    problem: shaped({ rows: 500, columns: 5000, testRows: 2000, classes: 0 }),
    params: { max_bin: 16, colsample_bynode: 0.1 },
  },
  { name: "10-rows", problem: shaped({ testRows: 10 }) },
  { name: "200-rows", problem: shaped({ testRows: 200 }) },
  { name: "10-trees", problem: shaped({}), rounds: 10 },
  { name: "2000-trees", problem: shaped({ rows: 5000, testRows: 10_000, classes: 0 }), rounds: 2000 },
  { name: "depth-12", problem: shaped({ rows: 50_000, testRows: 20_000, classes: 0 }), params: { max_depth: 12 } },
  { name: "255-leaves", problem: shaped({ classes: 0, testRows: 20_000 }), params: LEAF_WISE },
  { name: "90%-missing", problem: shaped({ missing: 0.9 }) },
  { name: "one-hot", problem: shaped({ columns: 200, oneHot: 20, testRows: 20_000 }) },
  { name: "categories", problem: shaped({ categories: [3, 10, 50, 300, 3000], testRows: 20_000 }) },
  { name: "100-classes", problem: shaped({ rows: 5000, testRows: 5000, classes: 100 }), rounds: 10 },
  { name: "sparse-1000", problem: sparse(1000, 0.02) },
  { name: "sparse-50000", problem: sparse(50_000, 0.001), rounds: 50 },
  { name: "lightgbm", problem: shaped({ testRows: 20_000 }), library: "LightGBM" },
  {
    name: "lightgbm-255-leaves",
    problem: shaped({ testRows: 10_000 }),
    library: "LightGBM",
    params: { num_leaves: 255 },
  },
  {
    name: "lightgbm-linear-leaves",
    problem: shaped({ testRows: 10_000, classes: 0 }),
    library: "LightGBM",
    params: { linear_tree: true },
  },
  ...["adult", "flights", "letter"].map((name) => ({
    name,
    problem: realTable(name),
    rounds: name === "letter" ? 30 : 100,
  })),
];
