import { explain, loadModel, sparseMatrix, train } from "boostwood";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { importModel, loadLightGBM, loadXGBoost } from "../src/index.js";
import { parameterFile } from "./helpers.js";
import { distance, readCase, readCases } from "./interop.js";

const textOf = (name) => readCase(name).bytes.toString();

describe("an early-stopped XGBoost file", () => {
  const { bytes, sklearn, records, prediction } = readCase("xgboost-3.4.2-early-stopping");
  const document = JSON.parse(bytes.toString());
  const { num_trees } = document.learner.gradient_booster.model.gbtree_model_param;
  delete document.learner.attributes.scikit_learn;
  const ofBooster = JSON.stringify(document);

  test.each([
    ["the wrapper", bytes, undefined, "best"],
    ["the wrapper", bytes, "all", "all"],
    ["a Booster", ofBooster, undefined, "all"],
    ["a Booster", ofBooster, "best", "best"],
  ])("from %s, case %#", (_, file, rounds, kept) => {
    const model = loadModel(file, { rounds });
    expect(sklearn.bestIteration + 1).toBeLessThan(Number(num_trees));
    expect(model.rounds).toBe(kept === "best" ? sklearn.bestIteration + 1 : Number(num_trees));
    expect(distance(model.predict(records), kept === "best" ? sklearn.prediction : prediction)).toBeLessThan(1e-5);
  });

  test("refuses any other choice of rounds", () => {
    expect(() => loadModel(bytes, { rounds: 3 })).toThrow(/"best" or "all"/);
  });
});

test.each([
  ["a pickle", Buffer.from("\x80\x04\x95\x10xgboost.sklearn", "latin1"), /pickle.*save_model/],
  ["a text pickle", "ccopy_reg\n_reconstructor\n", /pickle/],
  ["a compressed file", gzipSync("tree\n"), /compressed/],
  ["XGBoost's text dump", "booster[0]:\n0:[f0<1] yes=1,no=2,missing=1\n", /dump_model.*save_model/],
  ["XGBoost's JSON dump", '[\n  { "nodeid": 0, "leaf": 1 }\n]', /dump_model.*save_model/],
  ["LightGBM's JSON dump", '{"name": "tree", "version": "v4"}', /LightGBM's dump_model.*save_model/],
  ["the old binary format", Buffer.from("binf\0\0\0?\x04\0\0\0"), /old binary format.*save_model/],
  ["a configuration", parameterFile("config-trees.json"), /save_config.*save_model/],
  ["an empty file", "", /empty/],
  ["a file's name", "model.json", /content of.*"model.json"/],
])("says what to do with %s", (_, source, message) => {
  expect(() => loadModel(source)).toThrow(message);
});

test.each([
  ["xgboost-3.4.2-reg-squarederror", "reg:squarederror", "reg:future", /objective, "reg:future", is unknown/],
  ["xgboost-3.4.2-reg-squarederror", /"left_children":\[1,/, '"left_children":[0,', /tree 0: node 0 is reached twice/],
  ["xgboost-3.4.2-reg-squarederror", /"left_children":\[1,/, '"left_children":[99,', /tree 0: a child's index is 99/],
  ["xgboost-3.4.2-reg-squarederror", /"num_trees":"\d+"/, '"num_trees":"9"', /num_trees is 9/],
  ["xgboost-3.4.2-reg-squarederror", /.{100}$/, "", /cut short/],
  ["lightgbm-4.7.0-regression", "objective=regression", "objective=future", /objective, "future", is unknown/],
  ["lightgbm-4.7.0-regression", /left_child=\S+/, "left_child=0", /[Tt]ree 0/],
  ["lightgbm-4.7.0-regression", /left_child=\S+/, "left_child=-99", /tree 0: a leaf's index is 98/],
  ["lightgbm-4.7.0-regression", /Tree=1[^]*/, "", /cut short/],
])("names the damage to %s, case %#", (name, from, to, message) => {
  expect(() => importModel(textOf(name).replace(from, to))).toThrow(message);
});

test("a LightGBM model that has lost its category labels is refused", () => {
  const text = textOf("lightgbm-4.7.0-pandas-strings");
  for (const cut of ["\nparameters:", "end of parameters", "\nfeature_importances:", "_categorical:"]) {
    expect(() => importModel(text.slice(0, text.lastIndexOf(cut))), cut).toThrow(/cut short/);
  }
});

test("XGBoost's bare NaN and infinities are read, and stay text inside a name", () => {
  const { records } = readCase("xgboost-3.4.2-reg-squarederror");
  const withRoot = (bound) =>
    textOf("xgboost-3.4.2-reg-squarederror").replace(/(?<="split_conditions":\[)[^,]+/, bound);
  const finite = records.filter((record) => Object.values(record).every((cell) => Math.abs(cell) < 1e30));
  for (const [bare, plain] of [
    ["-Infinity", "-3E38"],
    ["NaN", "-3E38"],
    ["Infinity", "3E38"],
  ]) {
    expect(loadXGBoost(withRoot(bare)).predict(finite)).toEqual(loadXGBoost(withRoot(plain)).predict(finite));
  }
  expect(importModel(withRoot("NaN").replace('"plain"', '"NaN"')).schema.features[0].name).toBe("NaN");
});

test("labels that XGBoost 3.1 cut short are refused, and codes still work", () => {
  const { featureKinds, featureNames, records } = readCase("xgboost-3.4.2-pandas-strings");
  const model = loadXGBoost(
    textOf("xgboost-3.4.2-pandas-strings").replace(/"version":\[[\d,]+\]/, '"version":[3,1,3]'),
  );
  const record = records.find(({ word }) => word === "pear");
  expect(featureKinds[featureNames.indexOf("word")]).toBe("label");
  expect(() => model.predictOne(record)).toThrow(/cut non-ASCII labels short/);
  expect(model.predictOne({ ...record, word: 0 })).toBe(
    loadXGBoost(textOf("xgboost-3.4.2-pandas-strings")).predictOne(record),
  );
});

test("an absent entry is missing for XGBoost and zero for LightGBM", () => {
  const empty = sparseMatrix({
    rowStarts: Int32Array.of(0, 0),
    indices: new Int32Array(0),
    values: new Float64Array(0),
    columns: 4,
  });
  const [xgboost, lightgbm] = [
    loadXGBoost(textOf("xgboost-3.4.2-lossguide-deep")),
    loadLightGBM(textOf("lightgbm-4.7.0-regression")),
  ];
  expect(xgboost.predict(empty)).toEqual(xgboost.predict([[null, null, null, null]]));
  expect(xgboost.predict(empty)).not.toEqual(xgboost.predict([[0, 0, 0, 0]]));
  expect(lightgbm.predict(empty)).toEqual(lightgbm.predict([[0, 0, 0, 0]]));
});

test("categoryColumns settles whose the pandas categories are", () => {
  const { bytes, records, prediction, featureNames, featureKinds } = readCase("lightgbm-4.7.0-pandas-strings");
  const categoryColumns = featureNames.filter((_, index) => featureKinds[index] === "label");
  expect(distance(loadModel(bytes, { categoryColumns }).predict(records), prediction)).toBeLessThan(1e-10);
  expect(() => loadModel(bytes, { categoryColumns: ["absent"] })).toThrow(/categoryColumns must name/);
});

describe("imported models are ordinary models", () => {
  test("their explanations add up", () => {
    for (const name of ["xgboost-3.4.2-dart", "lightgbm-4.7.0-pandas-strings"]) {
      const { bytes, records } = readCase(name);
      const model = loadModel(bytes);
      const sum = explain(model, records.slice(0, 1)).reduce((total, value) => total + value);
      expect(sum).toBeCloseTo(model.predictMargin(records.slice(0, 1))[0], 9);
    }
  });

  // These have a loss that is not built in, or margins that are not their loss's predictions.
  const NOT_CONTINUED = /cross-entropy-lambda|xendcg|logitraw|expectile/;

  test.each(
    readCases()
      .filter(({ name }) => !NOT_CONTINUED.test(name) && /3\.4\.2|4\.7\.0/.test(name))
      .map((each) => [each.name, each]),
  )("%s trains further", async (_, each) => {
    const initialModel = loadModel(each.bytes);
    const records = each.records.filter((record) => !Object.values(record).some((cell) => Math.abs(cell) > 1e12));
    const {
      classes,
      outputs,
      data: { training },
    } = initialModel;
    const labelOf = (row) => (classes ? classes[row % classes.length] : 0.25 + (row % 2) / 2);
    const objective = training.objective?.name;
    const ranks = objective === "lambdaRank";
    const column = records.map((_, row) => (ranks ? row % 3 : labelOf(row)));
    const labels = objective === "squared" && outputs > 1 ? Array(outputs).fill(column) : column;
    const groups = ranks ? [records.length] : undefined;

    const model = await train(records, { initialModel, labels, groups, rounds: 2, minChildWeight: 0 });
    expect(model.rounds).toBe(initialModel.rounds + 2);
    expect(model.predictMargin(records, { rounds: initialModel.rounds })).toEqual(initialModel.predictMargin(records));
    expect(model.predictMargin(records)).not.toEqual(initialModel.predictMargin(records));
  });

  test.each([
    "xgboost-3.4.2-pandas-strings",
    "lightgbm-4.7.0-pandas-strings",
    "lightgbm-4.7.0-zero-as-missing",
    "lightgbm-4.7.0-rf",
  ])("further rounds fit what %s leaves over", async (name) => {
    const { bytes, records } = readCase(name);
    const initialModel = loadModel(bytes);
    const labels = initialModel.predict(records).map((value, row) => value + (records[row].plain > 0.5 ? 5 : -5));
    const model = await train(records, {
      initialModel,
      labels,
      objective: "squared",
      rounds: 1,
      learningRate: 1,
      l2: 0,
    });
    expect(distance(model.predict(records), labels)).toBeLessThan(1e-6);
  });
});
