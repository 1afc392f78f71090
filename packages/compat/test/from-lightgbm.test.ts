import { describe, expect, test } from "vitest";
import { fromLightGBMParams } from "../src/index.js";
import { lightgbmTable } from "../src/params/lightgbm-table.js";
import { spellingsOf } from "../src/params/parameter.js";
import { parameterFile } from "./helpers.js";
import { readCase } from "./interop.js";

const optionsOf = (...args) => fromLightGBMParams(...args).options;
const notesOf = (...args) => fromLightGBMParams(...args).notes.join("\n");

test("fills in LightGBM's defaults", () => {
  expect(optionsOf({})).toMatchObject({
    objective: { name: "squared" },
    rounds: 100,
    learningRate: 0.1,
    growth: "leafwise",
    maxDepth: 0,
    maxLeaves: 31,
    minSamplesLeaf: 20,
    minChildWeight: 0.001,
    l2: 0,
    maxBins: 255,
    categoryL2: 10,
    minSamplesCategorySplit: 100,
  });
  expect(notesOf({})).toContain("squared error");
});

test.each([
  [{ max_depth: 8 }, { maxDepth: 8, maxLeaves: 31 }],
  [{ subsample: 0.5 }, { subsample: 1 }],
  [
    { subsample: "0.5", subsample_freq: "3" },
    { subsample: 0.5, subsampleEvery: 3 },
  ],
  [
    { objective: "binary", pos_bagging: 0.5, bagging_freq: 1 },
    { subsamplePositive: 0.5, subsampleNegative: 1 },
  ],
  [
    { objective: "quantile", alpha: 0.2, reg_alpha: 3 },
    { objective: { name: "quantile", alpha: 0.2 }, l1: 3 },
  ],
  [{ objective: "huber" }, { objective: { name: "huber", delta: 0.9 } }],
  [{ objective: "rmse", reg_sqrt: "true" }, { objective: { name: "squared", sqrt: true } }],
  [{ objective: "softmax" }, { objective: { name: "softmax", hessianFactor: "friedman" } }],
  [
    { objective: "poisson", max_delta_step: 2 },
    { maxDeltaStep: 2, objective: { maxDeltaStep: 0.7 } },
  ],
  [{ objective: "binary", is_unbalance: "+" }, { classWeights: "balanced" }],
  [{ objective: "lambdarank", metric: "ndcg", eval_at: "3,5" }, { metrics: ["ndcg@3", "ndcg@5"] }],
  [
    { objective: "lambdarank", label_gain: [0, 1, 2, 3], metric: "ndcg", eval_at: 3 },
    { objective: { gain: "linear" }, metrics: ["linearNdcg@3"] },
  ],
  [{ boost_from_average: false }, { intercept: 0 }],
  [
    { boosting: "rf", learning_rate: 0.01, bagging_freq: 1, bagging: 0.6 },
    { mode: "forest", learningRate: 1, subsample: 0.6 },
  ],
  [{ boosting_type: "goss" }, { sampling: "goss", gossTop: 0.2, gossOther: 0.1 }],
  [{ boosting: "dart" }, { mode: "dart", dropRate: 0.1, skipDrop: 0.5, maxDrop: 50, dropScaling: "average" }],
  [{ path_smooth: 1, min_data: 0 }, { minSamplesLeaf: 2 }],
  [
    { mc: "1,0,-1", interaction_constraints: "[0,1],[2]" },
    { monotone: [1, 0, -1], interactions: [[0, 1], [2]] },
  ],
  [{ n_estimators: 5, num_iterations: 9, n_iter: 7 }, { rounds: 9 }],
  [{ n_estimators: 5, n_iter: 7 }, { rounds: 7 }],
  [{ objective: null, scale_pos_weight: 4 }, { objective: { name: "logistic", scalePosWeight: 4 } }],
])("translates %j", (params, expected) => {
  expect(optionsOf(params)).toMatchObject(expected);
});

test.each([
  [{ subsample: 0.5 }, /no effect while bagging_freq is 0/],
  [{ alpha: 0.5 }, /Without effect.*alpha/],
  [{ verbose: -1 }, /do not define the model: verbose/],
  [{ objective: "binary" }, /rows are counted/],
  [{ metric: "auc,huber" }, /"huber" is left out/],
  [{ boosting: "dart", early_stopping: 5 }, /Without effect.*early_stopping/],
])("has a note on %j", (params, note) => {
  expect(notesOf(params)).toMatch(note);
});

test.each([
  [{ num_leafs: 3 }, /Unknown LightGBM parameter "num_leafs".*"num_leaf/],
  [{ gamma: 1 }, /one of XGBoost's/],
  [{ max_leaves: 0 }, /max_leaves = 0 is below 2/],
  [{ objective: "custom" }, /objective plugin/],
  [{ objective: "xendcg" }, /use lambdarank/],
  [{ objective: "lambdarank", label_gain: "0,5,6" }, /label_gain/],
  [{ objective: "binary", is_unbalance: true, scale_pos_weight: 2 }, /only one of/],
  [{ extra_trees: "maybe" }, /neither true nor false/],
  [{ data_sample_strategy: "goss", bagging_freq: 1, subsample: 0.5 }, /cannot be combined/],
])("refuses %j", (params, message) => {
  expect(() => fromLightGBMParams(params)).toThrow(message);
});

test("column positions skip the label", () => {
  const conf = "data = train.csv\nweight_column = 0\ncategorical_feature = 1,2\nignore_column = name:id,note";
  expect(optionsOf(conf)).toMatchObject({ weights: 1, categorical: [2, 3], ignore: ["id", "note"] });
  expect(optionsOf(conf, { features: ["w", "a", "b"] })).toMatchObject({ weights: "w", categorical: ["a", "b"] });
});

describe("LightGBM's own output", () => {
  test("every spelling that it lists means the same here", () => {
    const spellings = spellingsOf(lightgbmTable);
    for (const [name, aliases] of Object.entries(JSON.parse(parameterFile("lightgbm-aliases.json")))) {
      for (const alias of aliases) expect(spellings.get(alias), alias).toBe(name);
    }
  });

  test("the defaults that it writes are the defaults here", () => {
    const { options, notes } = fromLightGBMParams(parameterFile("lightgbm-defaults.txt"));
    expect(options).toEqual({ ...optionsOf({}), metrics: ["rmse"], trainingMetrics: false });
    expect(notes).toEqual([expect.stringMatching(/^Left out/)]);
  });

  test("get_params() leaves the objective to the target, or to the number of classes", () => {
    const file = parameterFile("LGBMClassifier.txt");
    expect(optionsOf(file)).toMatchObject({ classWeights: { 0: 1, 1: 3 }, subsample: 1 });
    expect(optionsOf(parameterFile("LGBMRegressor.txt"))).not.toHaveProperty("objective");
    expect(optionsOf(file, { classes: 2 }).objective).toEqual({ name: "logistic" });
    expect(optionsOf(file, { classes: 3 }).objective).toEqual({ name: "softmax", hessianFactor: "friedman" });
  });

  test.each(["lightgbm-3.3.5-binary-sigmoid", "lightgbm-4.7.0-crlf", "lightgbm-4.7.0-dart", "lightgbm-4.7.0-rf"])(
    "the model file %s gives the parameters that it was trained with",
    (name) => {
      const { bytes, params, rounds } = readCase(name);
      // LightGBM 3 does not write its seed.
      const expected = { ...optionsOf({ ...params, num_iterations: rounds }), seed: expect.any(Number) };
      expect(optionsOf(bytes.toString())).toMatchObject(expected);
    },
  );
});
