import { sparseSynthetic, synthetic } from "../shapes.js";
import type { Suite } from "../suite.js";
import type { InputForm, TrainingCase } from "../training/case.js";
import { compareTraining, COMPARE_FLAGS } from "../training/compare.js";

const inputs: InputForm[] = ["matrix", "float64", "table", "arrays", "records"];

const CASES: TrainingCase[] = [
  { name: "1000x20", problem: () => synthetic({ rows: 1000, columns: 20 }), inputs },
  { name: "100000x20", problem: () => synthetic({ rows: 100_000, columns: 20 }), inputs },
  { name: "sparse-1000x200", problem: () => sparseSynthetic({ rows: 1000, columns: 200, density: 0.05 }) },
  { name: "sparse-100000x500", problem: () => sparseSynthetic({ rows: 100_000, columns: 500, density: 0.04 }) },
];

export default {
  about: "Training from matrices, tables, arrays, records and sparse rows. The peers get a ready matrix",
  flags: COMPARE_FLAGS,
  run: (bench) => compareTraining(bench, "Interfaces", CASES),
} satisfies Suite;
