import { standardized } from "../objectives/problems.js";
import { sparseSynthetic, synthetic } from "../shapes.js";
import type { Suite } from "../suite.js";
import type { TrainingCase } from "../training/case.js";
import { compareTraining, COMPARE_FLAGS } from "../training/compare.js";

interface LinearCase extends Pick<TrainingCase, "rounds" | "validate"> {
  readonly l1?: number;
  readonly l2?: number;
}

/** Each library takes its own default steps for the same rounds. XGBoost's updater is its faster one, `shotgun`. */
function linear(name: string, problem: TrainingCase["problem"], settings: LinearCase = {}): TrainingCase {
  const { l1 = 0, l2 = 0, ...run } = settings;
  return {
    name,
    problem,
    ...run,
    boostwood: { booster: "gblinear", l1, l2, tolerance: 0 },
    xgboost: { booster: "gblinear", eta: 0.5, alpha: l1, lambda: l2, verbosity: 0 },
    lightgbm: false,
  };
}

const CASES = [
  linear("breast_cancer", standardized("breast_cancer"), { l2: 0.01 }),
  linear("california_housing", standardized("california_housing")),
  linear("letter", standardized("letter"), { l2: 1e-4, rounds: 50 }),
  linear("adult", standardized("adult"), { l1: 1e-4, l2: 1e-4 }),
  linear("adult-validated", standardized("adult"), { l2: 1e-4, validate: true }),
  linear("amazon_access", standardized("amazon_access"), { l2: 1e-4 }),
  linear("500000x28", () => synthetic({ rows: 500_000, columns: 28 }), { rounds: 50 }),
  linear("2000x5000", () => synthetic({ rows: 2000, columns: 5000 }), { l1: 0.02, l2: 0.01, rounds: 50 }),
  linear("sparse-100000x50000", () => sparseSynthetic({ rows: 100_000, columns: 50_000, density: 0.001 }), {
    l2: 1e-3,
    rounds: 50,
  }),
];

export default {
  about: "The linear booster beside XGBoost's",
  flags: COMPARE_FLAGS,
  run: (bench) => compareTraining(bench, "Linear booster", CASES),
} satisfies Suite;
