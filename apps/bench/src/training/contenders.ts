import type { Measured } from "../measure.js";
import { type Matrix, type Problem, testLoss } from "../problem.js";
import { inNode, inPython } from "../processes.js";
import type { BoostwoodJob } from "./boostwood.js";
import type { InputForm, Params, TrainingCase } from "./case.js";

export const PEERS = ["XGBoost", "LightGBM", "quantised"] as const;
export type Peer = (typeof PEERS)[number];

export type CaseSettings = Omit<TrainingCase, "name" | "problem">;

export interface Trial {
  readonly problem: Problem<Matrix>;
  readonly settings: CaseSettings;
  readonly threads: number;
  /** Seconds to spend on repeats. 0 is one cold run. */
  readonly budget?: number;
}

export interface Outcome {
  readonly seconds: number;
  readonly megabytes?: number;
  readonly loss: number;
}

const ROUNDS = 100;
const BUDGET = 0.7;

export async function runBoostwood(trial: Trial, input: InputForm = "matrix"): Promise<Outcome> {
  const { problem, settings, threads, budget = BUDGET } = trial;
  const options = { rounds: settings.rounds ?? ROUNDS, threads, ...settings.boostwood };
  const job: BoostwoodJob = { problem, input, options, validate: settings.validate ?? false, budget };
  return scored(trial, await inNode(new URL("boostwood.js", import.meta.url), job));
}

/** `undefined` where the peer lacks the feature, or breaks down on it. */
export async function runPeer(peer: Peer, trial: Trial): Promise<Outcome | undefined> {
  const { problem, settings, threads, budget = BUDGET } = trial;
  const library = peer === "XGBoost" ? "xgboost" : "lightgbm";
  const own = settings[library];
  if (own === false || (peer === "quantised" && settings.quantised === false)) return undefined;
  const plain = peer === "XGBoost" ? plainXGBoost(problem) : plainLightGBM(problem, peer === "quantised");
  const { rounds = settings.rounds ?? ROUNDS, ...params }: Params = { ...plain, ...own };
  const job = { library, problem, params, rounds, threads, validate: settings.validate ?? false, budget };
  const measured = await inPython<Measured<Float64Array> | null>("training.py", job);
  return measured === null ? undefined : scored(trial, measured);
}

function scored({ problem, settings }: Trial, { seconds, megabytes, result }: Measured<Float64Array>): Outcome {
  const { task, test } = problem;
  return { seconds, megabytes, loss: settings.loss?.(test, result) ?? testLoss(task, test.labels, result) };
}

// These two spell out boostwood's plain run. A library whose softmax hessians are c times ours grows the same trees
// once its learning rate, L2 penalty and least hessian are c times ours too.

export function plainXGBoost({ task, classes }: Pick<Problem, "task" | "classes">): Params {
  const hessianFactor = task === "multiclass" ? 2 : 1;
  return {
    objective: { regression: "reg:squarederror", binary: "binary:logistic", multiclass: "multi:softprob" }[task],
    ...(task === "multiclass" && { num_class: classes }),
    tree_method: "hist",
    max_depth: 6,
    max_bin: 256,
    eta: 0.1 * hessianFactor,
    lambda: hessianFactor,
    min_child_weight: hessianFactor,
  };
}

export function plainLightGBM({ task, classes }: Pick<Problem, "task" | "classes">, quantised: boolean): Params {
  const hessianFactor = task === "multiclass" ? classes / (classes - 1) : 1;
  return {
    objective: task,
    ...(task === "multiclass" && { num_class: classes }),
    max_depth: 6,
    num_leaves: 64,
    max_bin: 256,
    learning_rate: 0.1 * hessianFactor,
    lambda_l2: hessianFactor,
    min_sum_hessian_in_leaf: hessianFactor,
    min_data_in_leaf: 1,
    max_cat_threshold: 64,
    min_data_per_group: 1,
    cat_l2: 0,
    use_quantized_grad: quantised,
    metric: "None",
    verbosity: -1,
  };
}
