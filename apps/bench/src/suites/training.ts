import { synthetic } from "../shapes.js";
import type { Suite } from "../suite.js";
import { realTable, type TrainingCase } from "../training/case.js";
import { compareTraining, COMPARE_FLAGS } from "../training/compare.js";

const SIZES = [
  [500_000, 28],
  [50_000, 100],
  [5000, 100],
  [569, 30],
];

const CASES: TrainingCase[] = [
  ...SIZES.map(([rows, columns]) => ({ name: `${rows}x${columns}`, problem: () => synthetic({ rows, columns }) })),
  ...["covertype", "adult", "flights", "letter"].map((name) => ({ name, problem: realTable(name) })),
];

export default {
  about: "A plain run of 100 rounds to depth 6, on four synthetic sizes and four real tables",
  flags: COMPARE_FLAGS,
  run: (bench) => compareTraining(bench, "Training", CASES),
} satisfies Suite;
