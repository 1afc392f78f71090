import type { ColumnKey } from "@boostwood/core";
import type { ObjectiveSpec } from "@boostwood/model";
import { range } from "../importing.js";
import { lightgbmNames, lightgbmSettings } from "../lightgbm/objectives.js";
import { lightgbmTable } from "./lightgbm-table.js";
import { Ours } from "./ours.js";
import type { DataFacts, LibraryParameters } from "./parameter.js";

type Params = Record<string, unknown>;

const MOST_LEAVES = 2 ** 17;
const GRADES = 31;
/** What `minSamplesCategory` comes to unless most categories are rare. */
const USUAL_CATEGORY_ROWS = 10;

/** The parameters under which LightGBM trains as boostwood does with these options. */
export function toLightGBMParams(options: object, facts: DataFacts = {}): LibraryParameters {
  const ours = new Ours(lightgbmTable, options, facts);
  if (ours.linear) ours.refuse("booster");
  const spec = ours.objective ?? { name: "squared" };
  return ours.finish({
    ...objectiveParams(ours, spec),
    ...ours.classCount(),
    ...weightParams(ours, spec),
    num_iterations: ours.number("rounds", 100),
    ...ours.copy("early_stopping_round", "seed", "num_threads"),
    ...metricParams(ours),
    ...treeParams(ours, ours.hessianRatio(spec.name === "softmax" ? "friedman" : 1)),
    ...categoryParams(ours),
    ...constraintParams(ours),
    ...rowParams(ours),
    ...modeParams(ours),
  });
}

function objectiveParams(ours: Ours, spec: ObjectiveSpec): Params {
  const objective = lightgbmNames(spec.name).at(0)?.name;
  if (!objective) ours.refuse("objective");
  if (spec.name === "fair" && !spec.newton)
    ours.note("objective", "LightGBM steps by the true hessian, as with newton: true");
  if (spec.smooth) ours.note("objective", "LightGBM refits the leaves to the residuals, and does not smooth the loss");
  const levels = [spec.alpha ?? []].flat();
  if (levels.length > 1) ours.refuse("objective", "it fits one quantile at a time");
  if ((spec.normalize ?? true) !== (spec.normalizeGaps ?? true))
    ours.refuse("objective", "normalize and normalizeGaps are one setting there");
  return { objective, ...lightgbmSettings(spec), label_gain: spec.gain === "linear" ? range(GRADES) : undefined };
}

function weightParams(ours: Ours, spec: ObjectiveSpec): Params {
  const intercept = ours.value("intercept");
  if (intercept !== undefined && intercept !== 0)
    ours.refuse("intercept", "pass it as init_score, and add it to the predictions");
  const start = intercept === 0 ? { boost_from_average: false } : {};
  const weights = ours.value("classWeights");
  if (weights === undefined) return start;
  if (weights === "balanced" && spec.name === "logistic") return { ...start, is_unbalance: true };
  ours.note(
    "classWeights",
    `only the scikit-learn class reads class_weight${weights === "balanced" ? ", and its balanced weights average 1" : ""}`,
  );
  return { ...start, class_weight: weights instanceof Map ? Object.fromEntries(weights) : weights };
}

function metricParams(ours: Ours): Params {
  const metrics = ours.metrics();
  if (metrics.length === 0) return {};
  const cutoffs = metrics.flatMap(([name, number]) =>
    number && ["ndcg", "map"].includes(name) ? [Number(number)] : [],
  );
  return {
    metric: [...new Set(metrics.map(([name]) => name))],
    eval_at: cutoffs.length > 0 ? [...new Set(cutoffs)] : undefined,
    first_metric_only: true,
  };
}

function treeParams(ours: Ours, hessianRatio: number): Params {
  const { leafwise, depth, leaves } = ours.shape();
  const units = ours.inHessianUnits(hessianRatio);
  const fullTree = depth > 0 ? Math.min(2 ** depth, MOST_LEAVES) : MOST_LEAVES;
  if (!leafwise && leaves > 0 && leaves < fullTree)
    ours.note("growth", "LightGBM spends its leaves on the best splits, not level by level");
  const perLevel = ours.number("colsampleByLevel");
  if (perLevel < 1)
    ours.note("colsampleByLevel", "LightGBM draws no columns for a level, so they are drawn for each node");
  return {
    learning_rate: units.learningRate,
    num_leaves: leaves || fullTree,
    max_depth: depth || -1,
    min_data_in_leaf: ours.number("minSamplesLeaf"),
    min_sum_hessian_in_leaf: units.minChildWeight,
    min_gain_to_split: units.minGain,
    lambda_l2: units.l2,
    max_delta_step: units.maxDeltaStep,
    ...ours.copy(
      "lambda_l1",
      "path_smooth",
      "extra_trees",
      "linear_tree",
      "linear_lambda",
      "feature_fraction",
      "max_bin",
    ),
    feature_fraction_bynode: ours.number("colsampleByNode") * perLevel,
    max_bin_by_feature: ours.byPosition("maxBinsByColumn", ours.number("maxBins")),
    min_data_in_bin: 1,
  };
}

function categoryParams(ours: Ours): Params {
  if (
    ours.number("minSamplesCategory", USUAL_CATEGORY_ROWS) !== Math.max(Math.ceil(ours.number("categorySmoothing")), 1)
  ) {
    ours.note(
      "minSamplesCategory",
      "LightGBM uses cat_smooth for it, which matters only if there are categorical columns",
    );
  }
  return {
    max_cat_to_onehot: ours.number("maxOneHot") + 1,
    ...ours.copy("max_cat_threshold", "cat_smooth", "cat_l2", "min_data_per_group"),
  };
}

function constraintParams(ours: Ours): Params {
  const monotone_constraints = ours.byPosition("monotone", 0);
  const named = ours.value("interactions") as ColumnKey[][] | undefined;
  if (!named) return { monotone_constraints };
  const groups = named.map((group) => group.map((column) => ours.position(column, "interactions")));
  const grouped = new Set(groups.flat());
  // LightGBM never uses a feature that is in no group.
  const alone = [...ours.features("interactions").keys()].filter((feature) => !grouped.has(feature));
  return { monotone_constraints, interaction_constraints: [...groups, ...alone.map((feature) => [feature])] };
}

function rowParams(ours: Ours): Params {
  const sampling = ours.value("sampling");
  if (sampling === "gradient") ours.refuse("sampling", 'the nearest is "goss"');
  if (sampling === "goss") return { data_sample_strategy: "goss", ...ours.copy("top_rate", "other_rate") };
  const share = ours.number("subsample");
  const bagging_freq = ours.number("subsampleEvery");
  if (!ours.changed("subsamplePositive") && !ours.changed("subsampleNegative"))
    return { bagging_fraction: share, bagging_freq };
  return {
    pos_bagging_fraction: ours.number("subsamplePositive", share),
    neg_bagging_fraction: ours.number("subsampleNegative", share),
    bagging_freq,
  };
}

function modeParams(ours: Ours): Params {
  const mode = ours.value("mode");
  if (mode !== "dart") return mode === "forest" ? { boosting: "rf" } : {};
  const scaling = ours.value("dropScaling");
  if (scaling === "forest") ours.refuse("dropScaling");
  return {
    boosting: "dart",
    ...ours.copy("drop_rate", "skip_drop", "max_drop"),
    uniform_drop: ours.value("dropSelection") === "uniform",
    xgboost_dart_mode: scaling === "tree",
  };
}
