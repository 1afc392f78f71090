/** XGBoost's objectives, as models and parameters both name them. */
import type { ObjectiveSpec, OutputTransform } from "@boostwood/model";

/** Gives the text of one of the objective's parameters, or undefined if it has none. */
export type ReadSetting = (name: string) => string | undefined;

export interface XGBoostObjective {
  readonly transform: OutputTransform;
  readonly classifies?: true;
  spec(read: ReadSetting): ObjectiveSpec;
}

/** `"[2E-1,5E-1]"`, `"(0.2, 0.5)"` or `"0.5"`. */
export const parseNumbers = (text: string): number[] =>
  text
    .split(/[\s,()[\]]+/)
    .filter(Boolean)
    .map(Number);

/** A float32 is stored as 0.699999988 and was typed as 0.7. */
export function asTyped(value: number): number {
  const short = Number(value.toPrecision(6));
  return Math.fround(short) === Math.fround(value) ? short : value;
}

const setting = (read: ReadSetting, name: string, fallback: number): number => asTyped(Number(read(name) ?? fallback));

function levels(read: ReadSetting, name: string): number | number[] {
  const values = parseNumbers(read(name) ?? "").map(asTyped);
  return values.length === 1 ? values[0] : values;
}

function logistic(read: ReadSetting): ObjectiveSpec {
  const scalePosWeight = setting(read, "scale_pos_weight", 1);
  return scalePosWeight === 1 ? { name: "logistic" } : { name: "logistic", scalePosWeight };
}

/** How XGBoost writes a count that was left unset. */
const UNSET = 2 ** 32 - 1;

function ranking(name: string, read: ReadSetting): ObjectiveSpec {
  const pairs = Number(read("lambdarank_num_pair_per_sample") ?? UNSET);
  return {
    name,
    truncation: pairs === UNSET || read("lambdarank_pair_method") === "mean" ? 32 : pairs,
    normalize: read("lambdarank_normalization") !== "0",
    normalizeGaps: read("lambdarank_score_normalization") !== "0",
    hessianFactor: 2,
  };
}

const identity = { type: "identity" } as const;
const sigmoid = { type: "sigmoid", scale: 1 } as const;
const exp = { type: "exp" } as const;
const softmax: XGBoostObjective = {
  transform: { type: "softmax" },
  classifies: true,
  spec: () => ({ name: "softmax", hessianFactor: 2 }),
};
const squared: XGBoostObjective = { transform: identity, spec: () => ({ name: "squared" }) };

export const xgboostObjectives: Readonly<Record<string, XGBoostObjective>> = {
  "reg:squarederror": squared,
  "reg:linear": squared,
  "reg:squaredlogerror": { transform: identity, spec: () => ({ name: "squaredLog", link: "identity" }) },
  "reg:absoluteerror": { transform: identity, spec: () => ({ name: "absolute", smooth: true }) },
  "reg:pseudohubererror": {
    transform: identity,
    spec: (read) => ({ name: "pseudoHuber", delta: setting(read, "huber_slope", 1), newton: true }),
  },
  "reg:quantileerror": {
    transform: { type: "sorted" },
    spec: (read) => ({ name: "quantile", alpha: levels(read, "quantile_alpha") }),
  },
  "reg:expectileerror": {
    transform: { type: "cumulativeSoftplus" },
    spec: (read) => ({ name: "expectile", alpha: levels(read, "expectile_alpha") }),
  },
  "count:poisson": {
    transform: exp,
    spec: (read) => ({ name: "poisson", maxDeltaStep: setting(read, "max_delta_step", 0.7) }),
  },
  "reg:gamma": { transform: exp, spec: () => ({ name: "gamma" }) },
  "reg:tweedie": {
    transform: exp,
    spec: (read) => ({ name: "tweedie", power: setting(read, "tweedie_variance_power", 1.5) }),
  },
  "binary:logistic": { transform: sigmoid, classifies: true, spec: logistic },
  "reg:logistic": { transform: sigmoid, spec: logistic },
  "binary:logitraw": { transform: identity, spec: logistic },
  "binary:hinge": { transform: { type: "step" }, classifies: true, spec: () => ({ name: "hinge" }) },
  "multi:softprob": softmax,
  "multi:softmax": softmax,
  "rank:ndcg": {
    transform: identity,
    spec: (read) => ({
      ...ranking("lambdaRank", read),
      gain: read("ndcg_exp_gain") === "0" ? "linear" : "exponential",
    }),
  },
  "rank:pairwise": { transform: identity, spec: (read) => ranking("pairwise", read) },
  "rank:map": { transform: identity, spec: () => ({ name: "lambdaMap" }) },
  "survival:cox": { transform: exp, spec: () => ({ name: "cox" }) },
  "survival:aft": {
    transform: exp,
    spec: (read) => ({
      name: "aft",
      distribution: read("aft_loss_distribution") ?? "normal",
      scale: setting(read, "aft_loss_distribution_scale", 1),
    }),
  },
};

const PROBABILITY_FLOOR = 1e-6;
export const EXPECTILE_GAP_FLOOR = 1e-6;

/** XGBoost gives `base_score` as a prediction for some objectives, and as a margin for the rest. */
export function baseScoreMargins(scores: readonly number[], transform: OutputTransform): number[] {
  return scores.map((score, output) => {
    switch (transform.type) {
      case "sigmoid": {
        const clamped = Math.min(Math.max(score, PROBABILITY_FLOOR), Math.fround(1 - PROBABILITY_FLOOR));
        // XGBoost's own float32 steps: near 1, their rounding moves the margin by several percent of a unit.
        return -Math.log(Math.fround(1 / clamped) - 1);
      }
      case "exp":
        return Math.log(score);
      case "cumulativeSoftplus": {
        if (output === 0) return score;
        const gap = Math.max(score - scores[output - 1] - EXPECTILE_GAP_FLOOR, EXPECTILE_GAP_FLOOR);
        return gap + Math.log(-Math.expm1(-gap));
      }
      default:
        return score;
    }
  });
}
