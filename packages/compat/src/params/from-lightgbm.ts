import type { ObjectiveSpec } from "@boostwood/model";
import { lightgbmObjectives } from "../lightgbm/objectives.js";
import { entriesOf, Given, isRecord } from "./given.js";
import { columnOptions } from "./lightgbm-columns.js";
import { lightgbmTable } from "./lightgbm-table.js";
import { metricOptions } from "./metrics.js";
import type { DataFacts, ParameterSource, TranslatedOptions, Translation } from "./parameter.js";
import { xgboostTable } from "./xgboost-table.js";

/** The other names of each objective. */
export const LIGHTGBM_OBJECTIVE_ALIASES: Readonly<Record<string, readonly string[] | undefined>> = {
  regression: ["regression_l2", "l2", "mean_squared_error", "mse", "l2_root", "root_mean_squared_error", "rmse"],
  regression_l1: ["l1", "mean_absolute_error", "mae"],
  mape: ["mean_absolute_percentage_error"],
  multiclass: ["softmax"],
  multiclassova: ["multiclass_ova", "ova", "ovr"],
  cross_entropy: ["xentropy"],
  cross_entropy_lambda: ["xentlambda"],
  rank_xendcg: ["xendcg", "xe_ndcg", "xe_ndcg_mart", "xendcg_mart"],
};
export const UNSUPPORTED_LIGHTGBM_OBJECTIVES: Readonly<Record<string, string | undefined>> = {
  cross_entropy_lambda: "use cross_entropy, which is the same loss where rows have no weights",
  rank_xendcg: "use lambdarank",
};
const MEDIAN_START = "training starts from the median, where LightGBM starts from the mean";
export const LIGHTGBM_OBJECTIVE_NOTES: Readonly<Record<string, string | undefined>> = {
  huber: MEDIAN_START,
  fair: MEDIAN_START,
};

const NONE = ["none", "na", "custom"];
const ONLY_FOR_BINARY = ["scale_pos_weight", "is_unbalance", "sigmoid", "pos_bagging_fraction", "neg_bagging_fraction"];
const EQUAL_HESSIANS = ["squared", "absolute", "absolutePercentage", "quantile", "huber"];
const DEFAULT_CUTOFFS = [1, 2, 3, 4, 5];

/** Translates LightGBM's parameters, with its defaults for those left out. */
export function fromLightGBMParams(source: ParameterSource, { features, classes }: DataFacts = {}): Translation {
  const entries = entriesOf(source);
  const given = new Given(lightgbmTable, entries, xgboostTable);
  const isOpen = entries.some(([name, value]) => name === "objective" && value === null);
  const name = given.has("objective") ? (given.value("objective") as string) : impliedObjective(given, isOpen, classes);
  const objective = name === undefined ? undefined : objectiveOf(given, name);
  const options = {
    ...(objective && { objective }),
    ...weightOptions(given, objective, name === "binary"),
    ...runOptions(given, objective),
    ...columnOptions(given, features),
    ...treeOptions(given, objective),
    ...categoryOptions(given),
    ...boostingOptions(given, name === "binary"),
  };
  return { options, notes: given.finish() };
}

/** The scikit-learn classes leave the objective open, as null, until they see the labels. */
function impliedObjective(given: Given, isOpen: boolean, classes: number | undefined): string | undefined {
  if (!isOpen) {
    given.note("objective", "not given, so it is squared error, as in lightgbm.train");
    return "regression";
  }
  if (classes) return classes > 2 ? "multiclass" : "binary";
  const evidence = ONLY_FOR_BINARY.find((name) => given.changed(name));
  given.note(
    "objective",
    evidence
      ? `null, and taken as binary because ${evidence} is set`
      : "null, so it is inferred from the target. Name it to match LightGBM's step size on several classes",
  );
  return evidence && "binary";
}

function objectiveOf(given: Given, written: string): ObjectiveSpec {
  if (NONE.includes(written)) given.refuse("objective", "pass your loss to train as an objective plugin");
  const name =
    Object.keys(lightgbmObjectives).find((each) => LIGHTGBM_OBJECTIVE_ALIASES[each]?.includes(written)) ?? written;
  const known = given.choose("objective", lightgbmObjectives, name);
  const reason = UNSUPPORTED_LIGHTGBM_OBJECTIVES[name];
  if (reason) given.refuse("objective", reason);
  const note = LIGHTGBM_OBJECTIVE_NOTES[name];
  if (note && given.flag("boost_from_average")) given.note("objective", note);

  const spec = known.spec((setting) => Number(given.value(setting)));
  if (name === "lambdarank" && given.has("label_gain")) return { ...spec, gain: gainOf(given) };
  if (name === "regression") return given.flag("reg_sqrt") ? { ...spec, sqrt: true } : spec;
  if (["regression_l1", "quantile", "fair", "mape"].includes(name) && given.changed("reg_sqrt")) {
    given.refuse("reg_sqrt", "it is translated only for squared error");
  }
  return spec;
}

function gainOf(given: Given): string {
  const gains = given.numbers("label_gain");
  if (gains.every((gain, grade) => gain === 2 ** grade - 1)) return "exponential";
  if (gains.every((gain, grade) => gain === grade)) return "linear";
  return given.refuse("label_gain", "gains are 2^label − 1 or the label itself");
}

function weightOptions(given: Given, objective: ObjectiveSpec | undefined, binary: boolean): TranslatedOptions {
  const start = given.flag("boost_from_average") ? {} : { intercept: 0 };
  if (objective?.name === "oneVsAll" && given.changed("is_unbalance"))
    given.refuse("is_unbalance", "use class_weight with multiclassova");
  const unbalanced = binary && given.flag("is_unbalance");
  if (unbalanced && (objective?.scalePosWeight || given.has("class_weight"))) {
    given.refuse("is_unbalance", "give only one of it, scale_pos_weight and class_weight");
  }
  if ((unbalanced || objective?.scalePosWeight) && !("intercept" in start)) {
    given.note(
      unbalanced ? "is_unbalance" : "scale_pos_weight",
      "the intercept allows for the weight, which LightGBM's does not",
    );
  }
  const classWeights = unbalanced ? "balanced" : given.value("class_weight");
  if (classWeights === undefined) return start;
  if (classWeights !== "balanced" && !isRecord(classWeights))
    given.fail("class_weight", 'is neither "balanced" nor a map');
  if (classWeights === "balanced" && !unbalanced) {
    given.note(
      "class_weight",
      "the commonest class has weight 1, where scikit-learn's weights average 1, so penalties count for less",
    );
  }
  return { ...start, classWeights };
}

function runOptions(given: Given, objective: ObjectiveSpec | undefined): TranslatedOptions {
  const threads = given.number("num_threads");
  const stopsEarly = given.value("boosting") !== "dart" && given.number("early_stopping_round") > 0;
  const metrics = given
    .list("metric")
    .map((metric) => String(metric).toLowerCase())
    .filter((metric) => !NONE.includes(metric))
    .flatMap((metric) => withNumbers(given, metric));
  if (stopsEarly && !given.flag("first_metric_only") && metrics.length > 1) {
    given.note("early_stopping_round", "only the first metric is watched, as with first_metric_only");
  }
  return {
    ...given.copy("num_iterations", "seed"),
    ...(threads > 0 && { threads }),
    ...(stopsEarly && given.copy("early_stopping_round")),
    ...metricOptions(given, "LightGBM", "metric", metrics, { stopsEarly, objective }),
    ...(given.changed("is_provide_training_metric") && given.copy("is_provide_training_metric")),
  };
}

/** LightGBM keeps a metric's number in a parameter of its own. */
function withNumbers(given: Given, metric: string): string[] {
  if (metric === "quantile") return [`${metric}@${given.number("alpha")}`];
  if (metric === "tweedie") return [`${metric}@${given.number("tweedie_variance_power")}`];
  if (!/ndcg|^(lambdarank|map|mean_average_precision)$/.test(metric)) return [metric];
  return (given.has("eval_at") ? given.numbers("eval_at") : DEFAULT_CUTOFFS).map((cutoff) => `${metric}@${cutoff}`);
}

function treeOptions(given: Given, objective: ObjectiveSpec | undefined): TranslatedOptions {
  if (given.number("num_leaves") < 2) given.fail("num_leaves", "is below 2, which LightGBM refuses too");
  const minSamplesLeaf = Math.max(given.number("min_data_in_leaf"), given.changed("path_smooth") ? 2 : 1);
  if (minSamplesLeaf > 1 && !EQUAL_HESSIANS.includes(objective?.name ?? "")) {
    given.note("min_data_in_leaf", "rows are counted, where LightGBM estimates their number from the hessians");
  }
  // These have no counterpart, and are read for their notes.
  for (const name of ["min_data_in_bin", "bin_construct_sample_cnt", "use_quantized_grad"]) given.value(name);
  const monotone = given.numbers("monotone_constraints");
  if (monotone.some(Boolean)) given.value("monotone_constraints_method");
  return {
    growth: "leafwise",
    maxDepth: Math.max(given.number("max_depth"), 0),
    ...given.copy("num_leaves", "min_sum_hessian_in_leaf", "min_gain_to_split", "lambda_l1", "lambda_l2"),
    minSamplesLeaf,
    maxDeltaStep: Math.max(given.number("max_delta_step"), 0),
    ...given.copy("path_smooth", "extra_trees", "feature_fraction", "feature_fraction_bynode", "max_bin"),
    ...(given.has("max_bin_by_feature") && { maxBinsByColumn: given.numbers("max_bin_by_feature") }),
    ...(given.changed("linear_tree") && given.copy("linear_tree", "linear_lambda")),
    ...(monotone.some(Boolean) && { monotone }),
    ...(given.has("interaction_constraints") && { interactions: given.groups("interaction_constraints") }),
  };
}

function categoryOptions(given: Given): TranslatedOptions {
  return {
    maxOneHot: Math.max(given.number("max_cat_to_onehot") - 1, 0),
    ...given.copy("max_cat_threshold", "cat_smooth", "cat_l2", "min_data_per_group"),
    minSamplesCategory: Math.max(Math.ceil(given.number("cat_smooth")), 1),
  };
}

function boostingOptions(given: Given, binary: boolean): TranslatedOptions {
  const mode = given.choose("boosting", {
    gbdt: "boost",
    gbrt: "boost",
    goss: "goss",
    dart: "dart",
    rf: "forest",
    random_forest: "forest",
  });
  const goss = given.choose("data_sample_strategy", { bagging: false, goss: true }) || mode === "goss";
  const rows = rowSampling(given, goss, binary);
  if (mode === "forest") return { mode, learningRate: 1, ...rows };
  const dropout = mode === "dart" && {
    mode,
    ...given.copy("drop_rate", "skip_drop"),
    maxDrop: Math.max(given.number("max_drop"), 0),
    dropSelection: given.flag("uniform_drop") ? "uniform" : "weighted",
    dropScaling: given.flag("xgboost_dart_mode") ? "tree" : "average",
  };
  return { ...given.copy("learning_rate"), ...rows, ...dropout };
}

function rowSampling(given: Given, goss: boolean, binary: boolean): TranslatedOptions {
  const bagging = given.number("bagging_freq") > 0;
  if (goss && bagging && given.changed("bagging_fraction"))
    given.fail("bagging_fraction", "cannot be combined with GOSS, in LightGBM either");
  if (goss) return { sampling: "goss", ...given.copy("top_rate", "other_rate") };
  if (!bagging) {
    if (given.changed("bagging_fraction"))
      given.note(
        "bagging_fraction",
        `${given.number("bagging_fraction")} has no effect while bagging_freq is 0, as in LightGBM`,
      );
    return { subsample: 1 };
  }
  const byClass = binary && (given.changed("pos_bagging_fraction") || given.changed("neg_bagging_fraction"));
  return given.copy(
    "bagging_freq",
    ...(byClass ? ["pos_bagging_fraction", "neg_bagging_fraction"] : ["bagging_fraction"]),
  );
}
