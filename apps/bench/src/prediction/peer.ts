import type { Matrix, Problem } from "../problem.js";
import { inPython } from "../processes.js";
import type { InputForm, Params } from "../training/case.js";

export const BUDGET_SECONDS = 0.25;

/** A model for a peer to train. Both sides then predict from that same model. */
export interface PeerModel {
  /** Default: XGBoost. */
  readonly library?: "XGBoost" | "LightGBM";
  readonly params?: Params;
  /** Default: 100. */
  readonly rounds?: number;
}

export interface PeerAnswer {
  readonly file: Uint8Array;
  /** For the test rows, on each number of threads. */
  readonly seconds: readonly number[];
  readonly predictions: Float64Array;
  /** For each of the forms asked for: the time to make a matrix of it, which `seconds` leaves out. */
  readonly conversionSeconds: Partial<Record<InputForm, number>>;
  readonly loadSeconds: number;
}

export function runPeer(
  model: PeerModel,
  problem: Problem<Matrix>,
  threads: readonly number[],
  inputs: readonly InputForm[] = [],
): Promise<PeerAnswer> {
  const { library = "XGBoost", params = {}, rounds = 100 } = model;
  const forms = inputs.filter((input) => input === "arrays" || input === "records");
  return inPython("prediction.py", { library, params, rounds, problem, threads, forms, budget: BUDGET_SECONDS });
}

/** A time is only worth reporting for the right answer. The peers sum in float32. */
export function checkAgreement(ours: ArrayLike<number>, theirs: ArrayLike<number>): void {
  for (let i = 0; i < ours.length; i++) {
    if (!(Math.abs(ours[i] - theirs[i]) <= 1e-3 * Math.max(1, Math.abs(theirs[i])))) {
      throw new Error(`Prediction ${i} is ${ours[i]}, but the peer's is ${theirs[i]}.`);
    }
  }
}
