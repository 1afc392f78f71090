import { train } from "boostwood";
import { describe, expect, test } from "vitest";
import { fromXGBoostParams } from "../src/index.js";
import { parameterFile, shopProblem } from "./helpers.js";

const optionsOf = (...args) => fromXGBoostParams(...args).options;
const notesOf = (...args) => fromXGBoostParams(...args).notes.join("\n");

test("fills in XGBoost's defaults, and says which of them may surprise", () => {
  expect(optionsOf({})).toMatchObject({
    objective: { name: "squared" },
    rounds: 10,
    learningRate: 0.3,
    growth: "depthwise",
    maxDepth: 6,
    maxLeaves: 0,
    minChildWeight: 1,
    minSamplesLeaf: 1,
    l1: 0,
    l2: 1,
    maxBins: 256,
    maxOneHot: 3,
    categorySmoothing: 1,
  });
  expect(notesOf({})).toMatch(/squared error[^]*rounds is 10/);
  expect(optionsOf({ booster: "gblinear" })).toMatchObject({
    booster: "gblinear",
    learningRate: 0.5,
    l2: 0,
    center: false,
  });
  expect(notesOf({ objective: "reg:squarederror", n_estimators: 5 })).toBe("");
});

test.each([
  [
    { learning_rate: "0.05", min_split_loss: "2", reg_alpha: "1e-3", num_round: "7" },
    { learningRate: 0.05, minGain: 2, l1: 0.001, rounds: 7 },
  ],
  [
    { alpha: 3, lambda: 4 },
    { l1: 3, l2: 4, categorySmoothing: 4 },
  ],
  [
    { grow_policy: "lossguide", max_leaves: 40 },
    { growth: "leafwise", maxLeaves: 40, maxDepth: 6 },
  ],
  [{ objective: "multi:softprob", num_class: 3 }, { objective: { name: "softmax", hessianFactor: 2 } }],
  [{ objective: "binary:logistic", base_score: 0.5 }, { intercept: 0 }],
  [{ objective: "binary:logistic", base_score: 0.25 }, { intercept: -Math.log(3) }],
  [{ objective: "binary:logitraw", base_score: 0.25 }, { intercept: 0.25 }],
  [{ objective: "survival:aft" }, { intercept: Math.log(0.5) }],
  [{ objective: "count:poisson" }, { maxDeltaStep: 0.7, objective: { maxDeltaStep: 0.7 } }],
  [
    { objective: "count:poisson", max_delta_step: 2 },
    { maxDeltaStep: 2, objective: { maxDeltaStep: 2 } },
  ],
  [{ objective: "reg:absoluteerror" }, { objective: { name: "absolute", smooth: true } }],
  [{ objective: "reg:quantileerror", quantile_alpha: "[0.1, 0.9]" }, { objective: { alpha: [0.1, 0.9] } }],
  [
    { objective: "reg:expectileerror", expectile_alpha: 0.8, eval_metric: "expectile" },
    { metrics: ["expectileLoss@0.8"] },
  ],
  [{ objective: "rank:ndcg", ndcg_exp_gain: false, eval_metric: "ndcg@5" }, { metrics: ["linearNdcg@5"] }],
  [{ eval_metric: ["logloss", "auc"] }, { metrics: ["auc", "logloss"] }],
  [
    [
      ["eval_metric", "error"],
      ["eval_metric", "aucpr"],
    ],
    { metrics: ["prAuc", "accuracy"] },
  ],
  [{ monotone_constraints: "(1,0,-1)" }, { monotone: { 0: 1, 2: -1 } }],
  [{ monotone_constraints: { age: 1 } }, { monotone: { age: 1 } }],
  [{ interaction_constraints: "[[0, 1], [2]]" }, { interactions: [[0, 1], [2]] }],
  [
    { rate_drop: 0.2, one_drop: "True" },
    { mode: "dart", dropRate: 0.2, skipDrop: 0, dropAtLeastOne: true, dropScaling: "tree" },
  ],
  [
    { subsample: 0.5, sampling_method: "gradient_based" },
    { subsample: 0.5, sampling: "gradient" },
  ],
  [
    { max_cat_to_onehot: 10, n_jobs: 2, random_state: 5 },
    { maxOneHot: 9, threads: 2, seed: 5 },
  ],
])("translates %j", (params, expected) => {
  expect(optionsOf(params)).toMatchObject(expected);
});

test("n_jobs of -1 leaves the threads open", () => {
  expect(optionsOf({ n_jobs: -1 })).not.toHaveProperty("threads");
});

test("learning_rate wins over eta in either order, with a note", () => {
  for (const params of [
    { eta: 0.5, learning_rate: 0.2 },
    { learning_rate: 0.2, eta: 0.5 },
  ]) {
    expect(optionsOf(params).learningRate).toBe(0.2);
    expect(notesOf(params)).toContain("learning_rate = 0.2 overrides eta = 0.5");
  }
});

test.each([
  [{ max_dept: 3 }, /Unknown XGBoost parameter "max_dept".*"max_depth"/],
  [{ num_leaves: 3 }, /one of LightGBM's/],
  [{ eta: "fast" }, /eta = "fast" is not a number/],
  [{ eta: "0,3" }, /eta = "0,3" is not a number/],
  [{ eta: Infinity }, /eta = Infinity is not a number/],
  [{ max_depth: -1 }, /0 is no limit/],
  [{ objective: "binary" }, /is not one of .*binary:logistic/],
  [{ objective: () => 0 }, /objective = a function/],
  [{ objective: "rank:map" }, /not supported/],
  [{ objective: "reg:quantileerror" }, /needs quantile_alpha/],
  [{ objective: "binary:logistic", base_score: 2 }, /base_score/],
  [{ scale_pos_weight: 3 }, /scale_pos_weight = 3 is not supported/],
  [{ missing: -999 }, /missing = -999 is not supported/],
  [{ updater: "refresh" }, /updater/],
  [{ eval_metric: "mphe", early_stopping_rounds: 5 }, /early stopping watches "mphe"/],
  [42, /must be an object/],
])("refuses %j", (params, message) => {
  expect(() => fromXGBoostParams(params)).toThrow(message);
});

test("column positions become names where those are given", () => {
  const params = { feature_types: ["q", "c"] };
  expect(optionsOf(params, { features: ["a", "b"] }).categorical).toEqual(["b"]);
  expect(notesOf(params)).toContain("positions assume");
});

describe("XGBoost's own output", () => {
  test.each([
    ["XGBRegressor.txt", { objective: { name: "squared" }, rounds: 100, learningRate: 0.3 }],
    ["XGBClassifier.txt", { objective: { name: "logistic" }, rounds: 40, maxDepth: 3, learningRate: 0.2 }],
    ["XGBRanker.txt", { objective: { name: "lambdaRank", truncation: 32, hessianFactor: 2 } }],
    ["XGBRFRegressor.txt", { rounds: 1, parallelTrees: 100, learningRate: 1, subsample: 0.8, colsampleByNode: 0.8 }],
    ["config-trees.json", { rounds: 7, learningRate: 0.07, subsample: 0.7, monotone: { 0: 1, 2: -1 } }],
    ["config-classes.json", { rounds: 7, objective: { name: "softmax" }, metrics: ["logloss", "accuracy"] }],
    ["config-poisson.json", { intercept: Math.log(2), maxDeltaStep: 0.7, interactions: [[0, 1], [2]] }],
    ["config-quantiles.json", { rounds: 7, objective: { alpha: [0.1, 0.9] }, metrics: ["pinball@0.1,0.9"] }],
    ["config-ranking.json", { objective: { name: "lambdaRank", truncation: 32 } }],
    ["config-dart.json", { mode: "dart", dropRate: 0.2 }],
    ["config-exact.json", { maxBins: 1024 }],
  ])("%s", (file, expected) => {
    expect(optionsOf(parameterFile(file))).toMatchObject(expected);
  });

  test("an intercept that XGBoost estimated is not carried over", () => {
    expect(optionsOf(JSON.parse(parameterFile("config-trees.json")))).not.toHaveProperty("intercept");
  });

  test("a linear booster's configuration has lost the penalty that it was trained with", () => {
    expect(() => optionsOf(parameterFile("config-linear.json"))).toThrow(/resets a linear booster/);
  });

  test("XGBClassifier's parameters train on three classes", async () => {
    const { data, labels } = shopProblem("size");
    const model = await train(data, { ...optionsOf(parameterFile("XGBClassifier.txt"), { classes: 3 }), labels });
    expect(model.data.training.objective).toMatchObject({ name: "softmax", hessianFactor: 2 });
    expect(model.rounds).toBe(40);
  });
});

test("train names the option and the translator for a library's parameter", async () => {
  const { data, labels } = shopProblem("amount", 20);
  await expect(train(data, { labels, eta: 0.1 })).rejects.toThrow(/"learningRate".*fromXGBoostParams/);
  await expect(train(data, { labels, num_leaves: 4 })).rejects.toThrow(/"maxLeaves".*fromLightGBMParams/);
});
