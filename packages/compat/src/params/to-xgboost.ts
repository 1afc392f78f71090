import { applyTransform, type ObjectiveSpec } from "@boostwood/model";
import { xgboostObjectives } from "../xgboost/objectives.js";
import { REFITTED, XGBOOST_OBJECTIVE_NOTES } from "./from-xgboost.js";
import { isRecord } from "./given.js";
import { Ours } from "./ours.js";
import type { DataFacts, LibraryParameters } from "./parameter.js";
import { xgboostTable } from "./xgboost-table.js";

type Params = Record<string, unknown>;

const CATEGORY_LIMITS = ["categoryL2", "minSamplesCategorySplit"];

/** The parameters under which XGBoost trains as boostwood does with these options. */
export function toXGBoostParams(options: object, facts: DataFacts = {}): LibraryParameters {
  const ours = new Ours(xgboostTable, options, facts);
  const spec = ours.objective ?? { name: "squared" };
  const objective = objectiveParams(ours, spec);
  const doubled = ["softmax", "lambdaRank", "pairwise"].includes(spec.name);
  const metrics = ours.metrics().map(([name, number]) => (number && name !== spec.name ? `${name}@${number}` : name));
  return ours.finish({
    ...objective,
    ...ours.classCount(),
    base_score: baseScore(ours, objective.objective),
    n_estimators: ours.number("rounds", 100),
    ...ours.copy("early_stopping_rounds", "seed", "nthread"),
    // XGBoost watches the last.
    eval_metric: metrics.length > 0 ? [...metrics.slice(1), metrics[0]] : undefined,
    ...(ours.linear ? linearParams : treeParams)(ours, doubled ? ours.hessianRatio(2) : 1, spec),
  });
}

function objectiveParams(ours: Ours, spec: ObjectiveSpec): { objective: string } & Params {
  const objective = Object.keys(xgboostObjectives).find(
    (name) => xgboostObjectives[name].spec(() => undefined).name === spec.name,
  );
  if (!objective || spec.sqrt || (spec.sigmoid ?? 1) !== 1) ours.refuse("objective");
  const isRefitted = spec.name === "absolute" && !spec.smooth;
  const note = isRefitted ? REFITTED : XGBOOST_OBJECTIVE_NOTES[objective];
  if (note) ours.note("objective", `in boostwood ${note}`);
  switch (spec.name) {
    case "logistic":
      return { objective, scale_pos_weight: spec.scalePosWeight };
    case "squaredLog":
      if (spec.link !== "identity")
        ours.note("objective", "XGBoost's margins are not logarithms, so large labels need more rounds");
      return { objective };
    case "pseudoHuber":
      if (!spec.newton) ours.note("objective", "XGBoost steps by the true hessian, as with newton: true");
      return { objective, huber_slope: spec.delta };
    case "quantile":
    case "expectile":
      return { objective, [`${spec.name}_alpha`]: spec.alpha ?? 0.5 };
    case "tweedie":
      return { objective, tweedie_variance_power: spec.power };
    case "aft":
      return { objective, aft_loss_distribution: spec.distribution, aft_loss_distribution_scale: spec.scale };
    case "lambdaRank":
    case "pairwise":
      return {
        objective,
        lambdarank_num_pair_per_sample: spec.truncation ?? 30,
        lambdarank_normalization: spec.normalize,
        lambdarank_score_normalization: spec.normalizeGaps,
        ndcg_exp_gain: spec.gain === "linear" ? false : undefined,
      };
    default:
      return { objective };
  }
}

function baseScore(ours: Ours, objective: string): number | number[] | undefined {
  const intercept = ours.value("intercept") as number | ArrayLike<number> | undefined;
  if (intercept === undefined) return undefined;
  const margins = Float64Array.from(typeof intercept === "number" ? [intercept] : intercept);
  const { transform } = xgboostObjectives[objective];
  if (["sigmoid", "exp", "cumulativeSoftplus"].includes(transform.type))
    applyTransform(transform, margins, margins.length);
  return margins.length === 1 ? margins[0] : [...margins];
}

function treeParams(ours: Ours, hessianRatio: number, spec: ObjectiveSpec): Params {
  const { leafwise, depth, leaves } = ours.shape();
  const units = ours.inHessianUnits(hessianRatio);
  const rows = ours.number("minSamplesLeaf");
  if (rows > 1 && spec.name !== "squared")
    ours.refuse("minSamplesLeaf", "it limits only the sum of hessians, which is minChildWeight");
  if (rows > 1) ours.note("minSamplesLeaf", "it becomes min_child_weight, which is the same for rows without weights");
  const sampling = ours.value("sampling");
  if (sampling === "goss") ours.refuse("sampling", 'the nearest is "gradient"');

  const poissonStep = spec.name === "poisson" ? ((spec.maxDeltaStep ?? 0.7) as number) : undefined;
  if (poissonStep !== undefined && poissonStep !== units.maxDeltaStep) {
    ours.note("maxDeltaStep", `XGBoost has one setting for the objective and the leaves, so both are ${poissonStep}`);
  }
  const differing = [
    ...(ours.number("categorySmoothing") === ours.number("l2") ? [] : ["categorySmoothing"]),
    ...(ours.value("minSamplesCategory") === 1 ? [] : ["minSamplesCategory"]),
    ...CATEGORY_LIMITS.filter((name) => ours.changed(name) && ours.value(name)),
  ];
  if (differing.length > 0)
    ours.note(
      differing.join(", "),
      "XGBoost smooths categories by lambda alone, which matters only if there are categorical columns",
    );

  return {
    tree_method: "hist",
    learning_rate: units.learningRate,
    grow_policy: leafwise ? "lossguide" : "depthwise",
    max_depth: depth,
    max_leaves: leaves,
    min_child_weight: Math.max(units.minChildWeight, rows > 1 ? rows : 0),
    gamma: units.minGain,
    reg_alpha: ours.number("l1"),
    reg_lambda: units.l2,
    max_delta_step: poissonStep ?? units.maxDeltaStep,
    sampling_method: sampling === "gradient" ? "gradient_based" : "uniform",
    ...ours.copy("subsample", "colsample_bytree", "colsample_bylevel", "colsample_bynode", "num_parallel_tree"),
    ...ours.copy("max_bin", "max_cat_threshold", "interaction_constraints"),
    max_cat_to_onehot: ours.number("maxOneHot") + 1,
    monotone_constraints: monotone(ours),
    ...dropout(ours),
  };
}

/** XGBoost takes a map of names, or a tuple of positions that may stop short. */
function monotone(ours: Ours): unknown {
  const value = ours.value("monotone");
  if (value === undefined || (isRecord(value) && !Object.keys(value).every((key) => /^\d+$/.test(key)))) return value;
  return `(${Array.from(Object.assign([], value) as (number | undefined)[], (direction) => direction ?? 0).join()})`;
}

function dropout(ours: Ours): Params {
  const mode = ours.value("mode");
  if (mode === "forest") ours.refuse("mode", "use one round of parallelTrees, with a learning rate of 1");
  if (mode !== "dart") return {};
  if (ours.number("maxDrop") > 0) ours.note("maxDrop", "XGBoost has no cap on the trees dropped");
  const scaling = ours.value("dropScaling");
  if (scaling === "average") ours.refuse("dropScaling", 'set it to "tree" or "forest"');
  return {
    booster: "dart",
    ...ours.copy("rate_drop", "skip_drop", "one_drop", "sample_type"),
    normalize_type: scaling,
  };
}

function linearParams(ours: Ours, hessianRatio: number, spec: ObjectiveSpec): Params {
  const units = ours.inHessianUnits(hessianRatio);
  if (ours.value("center")) ours.note("center", "XGBoost does not centre columns, so scale them or allow more rounds");
  if (ours.value("imputeMissing")) ours.note("imputeMissing", "in XGBoost a missing value adds nothing");
  if (ours.number("tolerance") > 0)
    ours.note("tolerance", "XGBoost's is a change in weight, not a share of the largest");
  return {
    booster: "gblinear",
    updater: "coord_descent",
    learning_rate: units.learningRate,
    reg_alpha: ours.number("l1"),
    reg_lambda: units.l2,
    max_delta_step: spec.maxDeltaStep,
    ...ours.copy("feature_selector", "top_k", "tolerance"),
  };
}
