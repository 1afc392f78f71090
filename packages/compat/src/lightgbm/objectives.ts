/** LightGBM's objectives, as models and parameters both name them. */
import type { Json, ObjectiveSpec, OutputTransform } from "@boostwood/model";

/** Gives one of the objective's parameters as a number, or `fallback` if it is not set. */
export type ReadSetting = (name: string, fallback: number) => number;

export interface LightGBMObjective {
  readonly transform: OutputTransform["type"];
  readonly classifies?: true;
  spec(read: ReadSetting): ObjectiveSpec;
}

function withLogisticSettings(name: string, read: ReadSetting): ObjectiveSpec {
  const sigmoid = read("sigmoid", 1);
  const scalePosWeight = read("scale_pos_weight", 1);
  return { name, ...(sigmoid !== 1 && { sigmoid }), ...(scalePosWeight !== 1 && { scalePosWeight }) };
}

export const lightgbmObjectives: Readonly<Record<string, LightGBMObjective>> = {
  regression: { transform: "identity", spec: () => ({ name: "squared" }) },
  regression_l1: { transform: "identity", spec: () => ({ name: "absolute" }) },
  huber: { transform: "identity", spec: (read) => ({ name: "huber", delta: read("alpha", 0.9) }) },
  fair: { transform: "identity", spec: (read) => ({ name: "fair", scale: read("fair_c", 1), newton: true }) },
  quantile: { transform: "identity", spec: (read) => ({ name: "quantile", alpha: read("alpha", 0.9) }) },
  mape: { transform: "identity", spec: () => ({ name: "absolutePercentage" }) },
  poisson: {
    transform: "exp",
    spec: (read) => ({ name: "poisson", maxDeltaStep: read("poisson_max_delta_step", 0.7) }),
  },
  gamma: { transform: "exp", spec: () => ({ name: "gamma" }) },
  tweedie: { transform: "exp", spec: (read) => ({ name: "tweedie", power: read("tweedie_variance_power", 1.5) }) },
  binary: { transform: "sigmoid", classifies: true, spec: (read) => withLogisticSettings("logistic", read) },
  cross_entropy: { transform: "sigmoid", spec: () => ({ name: "logistic" }) },
  cross_entropy_lambda: { transform: "softplus", spec: () => ({ name: "crossEntropyLambda" }) },
  multiclass: { transform: "softmax", classifies: true, spec: () => ({ name: "softmax", hessianFactor: "friedman" }) },
  multiclassova: { transform: "sigmoid", classifies: true, spec: (read) => withLogisticSettings("oneVsAll", read) },
  lambdarank: {
    transform: "identity",
    spec: (read) => ({
      name: "lambdaRank",
      truncation: read("lambdarank_truncation_level", 30),
      sigmoid: read("sigmoid", 1),
      normalize: read("lambdarank_norm", 1) !== 0,
      normalizeGaps: read("lambdarank_norm", 1) !== 0,
    }),
  },
  rank_xendcg: { transform: "identity", spec: () => ({ name: "rankCrossEntropy" }) },
};

/** LightGBM's objectives that are the one named here. */
export const lightgbmNames = (ours: string | undefined): (LightGBMObjective & { readonly name: string })[] =>
  Object.entries(lightgbmObjectives)
    .map(([name, objective]) => ({ name, ...objective }))
    .filter((objective) => objective.spec((_, fallback) => fallback).name === ours);

/** The parameters that hold an objective's settings, where LightGBM's defaults are not the same. */
export function lightgbmSettings(spec: ObjectiveSpec): Record<string, Json | undefined> {
  switch (spec.name) {
    case "squared":
      return { reg_sqrt: spec.sqrt || undefined };
    case "huber":
      return { alpha: spec.delta ?? 1 };
    case "quantile":
      return { alpha: [spec.alpha ?? 0.5].flat()[0] };
    case "fair":
      return { fair_c: spec.scale };
    case "poisson":
      return { poisson_max_delta_step: spec.maxDeltaStep };
    case "tweedie":
      return { tweedie_variance_power: spec.power };
    case "lambdaRank":
      return { sigmoid: spec.sigmoid, lambdarank_truncation_level: spec.truncation, lambdarank_norm: spec.normalize };
    default:
      return { sigmoid: spec.sigmoid, scale_pos_weight: spec.scalePosWeight };
  }
}
