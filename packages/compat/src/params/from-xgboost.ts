import type { ObjectiveSpec } from "@boostwood/model";
import { baseScoreMargins, xgboostObjectives } from "../xgboost/objectives.js";
import { entriesOf, Given, isRecord } from "./given.js";
import { lightgbmTable } from "./lightgbm-table.js";
import { metricOptions } from "./metrics.js";
import type { DataFacts, ParameterSource, TranslatedOptions, Translation } from "./parameter.js";
import type { Entry } from "./text.js";
import { flattenConfig } from "./xgboost-config.js";
import { xgboostTable } from "./xgboost-table.js";

/** Enough for every value of most small tables' columns to have its own bin. */
const BINS_FOR_EXACT = 1024;
const SCIKIT_LEARN_ONLY = ["n_estimators", "enable_categorical", "importance_type", "early_stopping_rounds"];
const NEWTON_START = "training starts from the best constant, where XGBoost takes one Newton step towards it";
export const REFITTED =
  "leaves are refitted to the residuals, as up to XGBoost 3.3; later releases smooth the loss instead";

export const XGBOOST_OBJECTIVE_NOTES: Readonly<Record<string, string | undefined>> = {
  "binary:logitraw": "predict gives probabilities, and predictMargin the raw scores",
  "multi:softmax": "predict gives probabilities, and classify the classes",
  "binary:hinge": "the intercept may differ",
  "reg:pseudohubererror": NEWTON_START,
  "reg:squaredlogerror": NEWTON_START,
  "reg:expectileerror": NEWTON_START,
  "reg:absoluteerror": "the loss is smoothed, as from XGBoost 3.4, and the intercept may differ",
  "reg:quantileerror": REFITTED,
};
export const UNSUPPORTED_XGBOOST_OBJECTIVES: Readonly<Record<string, string | undefined>> = {
  "rank:map": "use rank:ndcg or rank:pairwise",
};

/** Translates XGBoost's parameters, with its defaults for those left out. */
export function fromXGBoostParams(source: ParameterSource, { features, classes = 0 }: DataFacts = {}): Translation {
  const entries = readEntries(source);
  const scikitLearn = entries.some(([name, value]) => SCIKIT_LEARN_ONLY.includes(name) && value === null);
  const given = new Given(xgboostTable, entries, lightgbmTable);
  if (!given.has("objective")) given.note("objective", "not given, so it is squared error, as in xgboost.train");
  // XGBClassifier names the binary objective until it has seen the labels.
  const multiclass = scikitLearn && classes > 2 && given.value("objective") === "binary:logistic";
  const objective = objectiveOptions(given, multiclass ? "multi:softprob" : (given.value("objective") as string));
  const booster = given.choose("booster", { gbtree: treeOptions, dart: treeOptions, gblinear: linearOptions });
  const options = {
    ...objective,
    ...runOptions(given, scikitLearn, objective.objective),
    ...categoricalOption(given, features),
    ...booster(given, objective.objective),
  };
  const forest = scikitLearn && isForestClass(given);
  if (forest) given.note("n_estimators", "these are the defaults of the XGBRF classes, so it counts one round's trees");
  return {
    options: { ...options, ...(forest && { rounds: 1, parallelTrees: options.rounds }) },
    notes: given.finish(),
  };
}

/** `get_params()` does not name its class, but only these have such a rate and penalty. */
const isForestClass = (given: Given): boolean =>
  given.number("eta", 0) === 1 && given.number("lambda", 0) === 1e-5 && !given.changed("num_parallel_tree");

function readEntries(source: ParameterSource): Entry[] {
  const entries = entriesOf(source);
  const learner = entries.find(([name]) => name === "learner")?.[1];
  if (isRecord(learner)) return flattenConfig(learner);
  // A list of pairs names each metric in a pair of its own.
  const metrics = entries.filter(([name]) => name === "eval_metric").map(([, value]) => value);
  return metrics.length > 1
    ? [...entries.filter(([name]) => name !== "eval_metric"), ["eval_metric", metrics.flat()]]
    : entries;
}

function objectiveOptions(given: Given, name: string): { objective: ObjectiveSpec } & TranslatedOptions {
  const { transform, ...known } = given.choose("objective", xgboostObjectives, name);
  const reason = UNSUPPORTED_XGBOOST_OBJECTIVES[name];
  if (reason) given.refuse("objective", reason);
  const objective = known.spec((setting) => {
    if (!given.has(setting)) return undefined;
    const value = setting.endsWith("_alpha")
      ? given.numbers(setting)
      : setting === "max_delta_step"
        ? given.number(setting)
        : given.value(setting);
    return String(typeof value === "boolean" ? Number(value) : value);
  });
  if (Array.isArray(objective.alpha) && objective.alpha.length === 0)
    given.fail("objective", `needs ${objective.name}_alpha`);
  if (["squared", "gamma", "squaredLog"].includes(objective.name) && given.changed("scale_pos_weight")) {
    given.refuse("scale_pos_weight", `under ${name} it weighs the rows whose label is 1. Give those rows weights`);
  }
  const note = objective.scalePosWeight ? NEWTON_START : XGBOOST_OBJECTIVE_NOTES[name];
  if (note && !(note === NEWTON_START && given.has("base_score"))) given.note("objective", note);

  // XGBoost does not estimate AFT's intercept.
  const scores = given.has("base_score") ? given.numbers("base_score") : name === "survival:aft" ? [0.5] : [];
  const margins = baseScoreMargins(scores, transform);
  if (
    !margins.every(Number.isFinite) ||
    (transform.type === "sigmoid" && scores.some((score) => score < 0 || score > 1))
  ) {
    given.fail("base_score", `is not a prediction that ${name} can make`);
  }
  return { objective, ...(margins.length > 0 && { intercept: margins.length === 1 ? margins[0] + 0 : margins }) };
}

function runOptions(
  given: Given,
  scikitLearn: boolean,
  objective: ObjectiveSpec,
): { rounds: number } & TranslatedOptions {
  const rounds = given.number("n_estimators", scikitLearn ? 100 : 10);
  if (!given.has("n_estimators") && !scikitLearn)
    given.note("num_boost_round", "not given, so rounds is 10, as in xgboost.train");
  const threads = given.number("nthread", 0);
  const earlyStopping = given.number("early_stopping_rounds", 0);
  const metrics = given
    .list("eval_metric")
    .map((metric) =>
      metric === objective.name && objective.alpha
        ? `${objective.name}@${[objective.alpha as number].flat().join()}`
        : String(metric),
    );
  return {
    rounds,
    ...given.copy("seed"),
    ...(threads > 0 && { threads }),
    ...(earlyStopping > 0 && { earlyStopping }),
    ...metricOptions(given, "XGBoost", "eval_metric", [...metrics.slice(-1), ...metrics.slice(0, -1)], {
      stopsEarly: earlyStopping > 0,
      objective,
    }),
  };
}

function categoricalOption(given: Given, features: DataFacts["features"]): TranslatedOptions {
  const categorical = given
    .list("feature_types")
    .flatMap((type, index) => (type === "c" ? [features?.[index] ?? index] : []));
  if (categorical.length === 0) return {};
  if (!features)
    given.note(
      "feature_types",
      "the positions assume that the target comes last. Otherwise pass the other columns' names as { features }",
    );
  return { categorical };
}

function treeOptions(given: Given, objective: ObjectiveSpec): TranslatedOptions {
  if (given.number("max_depth") < 0) given.fail("max_depth", "is negative, which XGBoost refuses too: 0 is no limit");
  if (!given.list("updater").every((updater) => /^(grow_|prune$)/.test(String(updater)))) {
    given.refuse("updater", "only updaters that grow trees are translated");
  }
  const l2 = given.number("lambda", 1);
  const sampling = given.choose("sampling_method", { uniform: "uniform", gradient_based: "gradient" });
  return {
    learningRate: given.number("eta", 0.3),
    growth: given.choose("grow_policy", { depthwise: "depthwise", lossguide: "leafwise" }),
    ...given.copy("max_depth", "max_leaves", "min_child_weight", "gamma", "alpha", "num_parallel_tree"),
    minSamplesLeaf: 1,
    l2,
    maxDeltaStep: given.number("max_delta_step", objective.name === "poisson" ? 0.7 : 0),
    ...given.copy("subsample", "colsample_bytree", "colsample_bylevel", "colsample_bynode"),
    ...(given.changed("subsample") && { sampling }),
    maxBins: maxBins(given),
    maxOneHot: Math.max(given.number("max_cat_to_onehot") - 1, 0),
    ...given.copy("max_cat_threshold"),
    // XGBoost orders categories by the leaf value that each would have.
    categorySmoothing: l2,
    minSamplesCategory: 1,
    ...constraints(given),
    ...dropout(given),
  };
}

function maxBins(given: Given): number {
  const method = given.choose("tree_method", {
    auto: "hist",
    hist: "hist",
    gpu_hist: "hist",
    approx: "approx",
    exact: "exact",
  });
  if (method === "approx") given.note("tree_method", "bins are cut once, not again for each tree");
  if (method !== "exact") return given.number("max_bin");
  given.note("tree_method", `splits are sought among ${BINS_FOR_EXACT} bins a column, not among all values`);
  return BINS_FOR_EXACT;
}

function constraints(given: Given): TranslatedOptions {
  const directions = given.value("monotone_constraints");
  // XGBoost's list may stop short of the last feature, so it becomes a map of positions.
  const listed = isRecord(directions)
    ? Object.entries(directions)
    : [...given.numbers("monotone_constraints").entries()];
  const monotone = listed
    .map(([column, direction]): Entry => [`${column}`, Number(direction)])
    .filter(([, direction]) => direction !== 0);
  return {
    ...(monotone.length > 0 && { monotone: Object.fromEntries(monotone) }),
    ...(given.has("interaction_constraints") && { interactions: given.groups("interaction_constraints") }),
  };
}

function dropout(given: Given): TranslatedOptions {
  if (!given.changed("rate_drop") && !given.changed("one_drop")) return {};
  return {
    mode: "dart",
    ...given.copy("rate_drop", "skip_drop", "one_drop"),
    maxDrop: 0,
    dropSelection: given.choose("sample_type", { uniform: "uniform", weighted: "weighted" }),
    dropScaling: given.choose("normalize_type", { tree: "tree", forest: "forest" }),
  };
}

function linearOptions(given: Given, objective: ObjectiveSpec): TranslatedOptions {
  if (given.has("updater")) given.choose("updater", { shotgun: true, coord_descent: true });
  return {
    booster: "gblinear",
    learningRate: given.number("eta", 0.5),
    l2: given.number("lambda", 0),
    ...given.copy("alpha", "feature_selector", "tolerance"),
    ...(given.changed("top_k") &&
      ["greedy", "thrifty"].includes(given.value("feature_selector") as string) &&
      given.copy("top_k")),
    // The linear booster starts every class from the same margin.
    ...(objective.name === "softmax" && { intercept: 0 }),
    center: false,
    imputeMissing: false,
  };
}
