// The laws that hold for every parameter and option.
import { boosters, train } from "boostwood";
import { describe, expect, test } from "vitest";
import { fromLightGBMParams, fromXGBoostParams, toLightGBMParams, toXGBoostParams } from "../src/index.js";
import { lightgbmTable } from "../src/params/lightgbm-table.js";
import { LINEAR_DEFAULTS, TREE_DEFAULTS } from "../src/params/ours.js";
import { xgboostTable } from "../src/params/xgboost-table.js";
import { shopProblem } from "./helpers.js";
import { distance } from "./interop.js";

const features = ["x", "unit price", "city", "member"];

/** A value other than the default, of the same type. */
function otherThan({ default: usual, choices, max, option }) {
  if (option === "categorical") return "c";
  if (max === 1) return 0.25;
  if (choices) return choices.find((choice) => choice !== usual);
  return typeof usual === "boolean" ? !usual : typeof usual === "string" ? "other" : Math.abs(usual ?? 0) + 2;
}

function attempt(translate) {
  try {
    return translate();
  } catch (error) {
    return error.message;
  }
}

describe.each([
  ["XGBoost", xgboostTable, fromXGBoostParams, toXGBoostParams],
  ["LightGBM", lightgbmTable, fromLightGBMParams, toLightGBMParams],
])("%s", (_, { parameters }, from, to) => {
  test("each parameter changes the options, or a note or an error names it", () => {
    for (const [name, parameter] of Object.entries(parameters)) {
      const result = attempt(() => from({ [name]: otherThan(parameter) }));
      if (parameter.status === "unsupported") expect(result, name).toMatch(`${name} = `);
      const told = typeof result === "string" ? result : result.notes.join();
      if (!told.includes(name)) expect(result.options, name).not.toEqual(from({}).options);
    }
  });

  test("each option changes the parameters, or a note or an error names it", () => {
    for (const [booster, { options }] of Object.entries(boosters)) {
      const base = { booster, objective: "squared", rounds: 5 };
      const usual = attempt(() => to(base));
      if (typeof usual === "string") continue;
      for (const [name, option] of Object.entries(options)) {
        const value = { integerByColumn: { x: 1 }, columnGroups: [["x"]] }[option.type] ?? otherThan(option);
        const result = attempt(() => to({ ...base, [name]: value }, { features }));
        if (typeof result === "string") expect(result, name).not.toMatch(/Unknown/);
        else if (!result.notes.join().includes(name)) expect(result, name).not.toEqual(usual);
      }
    }
  });
});

test.each([
  ["gbtree", TREE_DEFAULTS],
  ["gblinear", LINEAR_DEFAULTS],
])("the translators know %s's defaults", (name, defaults) => {
  const declared = Object.entries(boosters[name].options).map(([option, each]) => [option, each.default]);
  expect(defaults).toStrictEqual(Object.fromEntries(declared));
});

// The same model, although the libraries' hessians are in other units.
test.each([
  ["XGBoost", "size", { objective: "softmax", l2: 3, minGain: 0.2, maxDepth: 3 }],
  [
    "XGBoost",
    "large",
    { objective: { name: "logistic", scalePosWeight: 2 }, intercept: 0.5, subsample: 0.7, monotone: { x: 1 } },
  ],
  [
    "XGBoost",
    "amount",
    { objective: { name: "tweedie", power: 1.2 }, growth: "leafwise", interactions: [["x", "city"]] },
  ],
  ["LightGBM", "size", { objective: "softmax", l2: 3, minGain: 0.2, maxDepth: 3 }],
  ["LightGBM", "large", { objective: "logistic", classWeights: "balanced", growth: "leafwise", mode: "dart" }],
  [
    "LightGBM",
    "amount",
    { objective: "huber", growth: "leafwise", minSamplesLeaf: 9, subsample: 0.7, monotone: { x: 1 } },
  ],
])("to %s and back trains the same model of %s", async (library, target, settings) => {
  const [to, from] =
    library === "XGBoost" ? [toXGBoostParams, fromXGBoostParams] : [toLightGBMParams, fromLightGBMParams];
  const { data, labels } = shopProblem(target);
  const options = { rounds: 8, maxOneHot: 8, ...settings };
  const facts = { features, classes: target === "size" ? 3 : undefined };
  const back = from(to(options, facts).params, facts).options;
  const [first, second] = [await train(data, { ...options, labels }), await train(data, { ...back, labels })];
  expect(distance(second.predict(data), first.predict(data))).toBeLessThan(1e-5);
});

test("a depth becomes LightGBM's leaves, and leaf-wise growth lifts XGBoost's depth", () => {
  expect(toLightGBMParams({ maxDepth: 7 }).params).toMatchObject({
    max_depth: 7,
    num_leaves: 128,
    min_data_in_leaf: 1,
  });
  expect(toLightGBMParams({ subsample: 0.5 }).params).toMatchObject({ bagging_fraction: 0.5, bagging_freq: 1 });
  expect(toXGBoostParams({ growth: "leafwise" }).params).toMatchObject({
    max_depth: 0,
    max_leaves: 31,
    learning_rate: 0.1,
  });
});

test("LightGBM gets a group for each feature that has none", () => {
  const { params } = toLightGBMParams({ interactions: [["x", "city"]] }, { features });
  expect(params.interaction_constraints).toEqual([[0, 2], [1], [3]]);
});

test.each([
  [toXGBoostParams, { extraTrees: true }, /nothing like the option "extraTrees"/],
  [toXGBoostParams, { objective: "huber" }, /"objective" = "huber"/],
  [toXGBoostParams, { objective: "logistic", minSamplesLeaf: 5 }, /"minSamplesLeaf"/],
  [toXGBoostParams, { maxDept: 5 }, /Unknown option "maxDept".*"maxDepth"/],
  [toLightGBMParams, { booster: "gblinear" }, /"booster"/],
  [toLightGBMParams, { splitNoise: 1 }, /"splitNoise"/],
  [toLightGBMParams, { monotone: { x: 1 } }, /pass the features' names/],
  [toLightGBMParams, { objective: { name: "quantile", alpha: [0.1, 0.9] } }, /one quantile at a time/],
])("going back refuses case %#", (to, options, message) => {
  expect(() => to(options)).toThrow(message);
});
