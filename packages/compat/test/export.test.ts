// `pnpm bench compat --only exports` has the real libraries read the exports. Here the importers do, which other tests hold to them.
import { createModel, matrix, train } from "boostwood";
import { describe, expect, test } from "vitest";
import { exportLightGBM, exportOnnx, exportXGBoost, importModel, loadLightGBM, loadXGBoost } from "../src/index.js";
import { shopProblem } from "./helpers.js";
import { distance, readCase, readCases } from "./interop.js";
import { encode, runOnnx } from "./onnx.js";

const fixture = (name) => importModel(readCase(name).bytes);

describe.each([
  ["squared error", "amount", {}],
  ["a sigmoid with a slope", "large", { objective: { name: "logistic", sigmoid: 0.7 } }],
  ["softmax", "size", {}],
  ["one against all", "size", { objective: "oneVsAll" }],
  ["a log link", "amount", { objective: "tweedie" }],
  ["lopsided trees", "amount", { growth: "leafwise", maxLeaves: 100 }],
  ["dropout", "large", { mode: "dart", skipDrop: 0 }],
  ["a forest", "size", { mode: "forest", subsample: 0.6 }],
  ["parallel trees", "size", { parallelTrees: 2, subsample: 0.6 }],
  ["no rounds", "size", { rounds: 0 }],
])("a model with %s", async (_, target, options) => {
  const { data, labels } = shopProblem(target);
  const model = await train(data, { labels, rounds: 5, ...options });
  const predictions = model.predict(data);
  const codes = encode(model.data, data);

  test("goes to XGBoost", () => {
    // A boolean column is 0 and 1 there.
    const rows = data.map((record) => ({ ...record, member: Number(record.member) }));
    expect(distance(loadXGBoost(exportXGBoost(model)).predict(rows), predictions)).toBeLessThan(1e-6);
  });

  test("goes to LightGBM", () => {
    const copy = loadLightGBM(exportLightGBM(model));
    expect(distance(copy.predict(data), predictions)).toBeLessThan(1e-12);
    expect(copy.predictOne({ ...data[0], city: "unseen" })).toEqual(copy.predictOne({ ...data[0], city: null }));
  });

  test.each(["float32", "float64"])("goes to ONNX with %s inputs", async (precision) => {
    const { prediction, margin } = await runOnnx(exportOnnx(model, { precision }), codes, precision);
    expect(prediction.dims).toEqual([data.length, model.outputs]);
    expect(distance(prediction.data, predictions)).toBeLessThan(1e-5);
    expect(distance(margin.data, model.predictMargin(data))).toBeLessThan(1e-5);
  });
});

describe("a linear model", async () => {
  const { data, labels } = shopProblem("size");
  const linear = (options) => train(data, { labels, booster: "gblinear", rounds: 20, ...options });

  test("goes to ONNX with its categories and its terms for missing values", async () => {
    const model = await linear({});
    const { prediction } = await runOnnx(exportOnnx(model), encode(model.data, data));
    expect(distance(prediction.data, model.predict(data))).toBeLessThan(1e-5);
    expect(() => exportXGBoost(model)).toThrow(/each category of "city"/);
  });

  test("goes to XGBoost without them", async () => {
    const ignore = ["city", "member"];
    const [imputing, plain] = [await linear({ ignore }), await linear({ ignore, imputeMissing: false })];
    expect(() => exportXGBoost(imputing)).toThrow(/imputeMissing: false/);
    expect(distance(loadXGBoost(exportXGBoost(plain)).predict(data), plain.predict(data))).toBeLessThan(1e-6);
  });
});

test.each(readCases().map((each) => [each.name, each]))("%s goes back to its library", (_, each) => {
  const [write, tolerance] = each.library === "xgboost" ? [exportXGBoost, 1e-5] : [exportLightGBM, 1e-10];
  const model = createModel(importModel(each.bytes));
  // XGBoost refuses infinities.
  const records = each.records.filter((record) => !Object.values(record).includes(-Infinity));
  const copy = createModel(importModel(write(model)));
  expect(distance(copy.predict(records), model.predict(records))).toBeLessThan(tolerance);
});

test("XGBoost's file is standard JSON with typed numbers, and a right child follows its sibling", () => {
  const text = exportXGBoost(fixture("lightgbm-4.7.0-categorical-many"));
  for (const [, list] of text.matchAll(/"split_conditions":\[(.*?)\]/g)) {
    for (const token of list.split(",")) expect(token).toMatch(/e/i);
  }
  for (const { left_children, right_children } of JSON.parse(text).learner.gradient_booster.model.trees) {
    expect(right_children).toEqual(left_children.map((child) => (child < 0 ? child : child + 1)));
  }
});

test("LightGBM's tree_sizes lead from one tree to the next", () => {
  const bytes = Buffer.from(exportLightGBM(fixture("xgboost-3.4.2-unicode-names")));
  let position = bytes.indexOf("Tree=0");
  for (const [index, size] of /^tree_sizes=(.*)/m.exec(bytes.toString())[1].split(" ").entries()) {
    expect(bytes.indexOf(`Tree=${index}`)).toBe(position);
    position += Number(size);
  }
  expect(bytes.indexOf("end of trees")).toBe(position);
});

test("ONNX reads a code that no label has as an unseen label", async () => {
  const { data, labels } = shopProblem("amount");
  const model = await train(data, { labels, rounds: 5 });
  const rows = data.slice(0, 50).map((record) => ({ ...record, city: "unseen" }));
  const { prediction } = await runOnnx(exportOnnx(model), encode(model.data, rows));
  expect(distance(prediction.data, model.predict(rows))).toBeLessThan(1e-5);
});

test("ONNX takes sets of thousands of categories", async () => {
  const rows = Array.from({ length: 6000 }, (_, row) => ({ shop: row % 50 === 0 ? null : `s${row % 3000}` }));
  const labels = rows.map((_, row) => Math.sin((row % 3000) ** 2));
  const model = await train(rows, {
    labels,
    rounds: 3,
    categorical: ["shop"],
    maxBins: 4096,
    maxSplitCategories: 3000,
  });
  expect(model.data.trees[0].categories.get(0).length).toBeGreaterThan(1000);
  const { prediction } = await runOnnx(exportOnnx(model), encode(model.data, rows));
  expect(distance(prediction.data, model.predict(rows))).toBeLessThan(1e-5);
});

describe("what a target cannot express", () => {
  test.each([
    [exportXGBoost, "lightgbm-4.7.0-linear-tree", /to XGBoost: it has linear leaves/],
    [exportXGBoost, "lightgbm-4.7.0-regression-sqrt", /signedSquare/],
    [exportXGBoost, "lightgbm-4.7.0-zero-as-missing", /reads 0 in "plain" as missing/],
    [exportXGBoost, "lightgbm-4.7.0-timestamps", /"wide".*float32.*"roundInputs"/],
    [exportLightGBM, "xgboost-3.4.2-gblinear", /to LightGBM: it has linear terms/],
    [exportLightGBM, "xgboost-3.4.2-binary-hinge", /step/],
    [exportLightGBM, "xgboost-3.4.2-reg-quantileerror", /sorted.*3 outputs/],
    [exportLightGBM, "xgboost-3.4.2-categorical-partition", /missing values of "many"/],
    [exportOnnx, "lightgbm-4.7.0-linear-tree", /to ONNX: it has linear leaves/],
    [exportOnnx, "lightgbm-4.7.0-timestamps", /"wide".*"precision"/],
  ])("is refused by name, case %#", (write, name, message) => {
    expect(() => write(fixture(name))).toThrow(message);
  });

  test("timestamps go through with float64 inputs, or once their rounding is accepted", async () => {
    const rows = Array.from({ length: 20 }, (_, second) => [1.7e9 + second]);
    const model = await train(rows, { labels: rows.map((_, second) => second * 1.5), rounds: 3 });
    expect(() => exportOnnx(model)).toThrow(/float32/);
    const { prediction } = await runOnnx(
      exportOnnx(model, { precision: "float64" }),
      matrix(Float64Array.from(rows.flat()), { columns: 1 }),
      "float64",
    );
    expect(distance(prediction.data, model.predict(rows))).toBeLessThan(1e-5);
    expect(loadXGBoost(exportXGBoost(model, { roundInputs: true })).rounds).toBe(3);
  });

  test("names that would collide, and values beyond float32, are refused", async () => {
    const rows = [0, 1, 2, 3].map((value) => ({ "a b": value, a_b: value % 2 }));
    const model = await train(rows, { labels: [0, 0.5, 1e40, 2e40], rounds: 1 });
    expect(() => exportLightGBM(model)).toThrow(/two features would be named "a_b"/);
    expect(() => exportXGBoost(model)).toThrow(/too large for float32/);
  });
});
