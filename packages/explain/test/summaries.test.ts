import { formatValue, importance, outputNames, partialDependence, reasons } from "@boostwood/explain";
import { shuffleImportance, thinRows } from "@boostwood/explain";
import { createModel, matrix, sparseMatrix } from "@boostwood/model";
import { describe, expect, it } from "vitest";
import { permutation, seededRandom } from "../../core/src/random.js";
import { leaf, modelFrom, numbers, shopModel, shopRows, treeFrom } from "./models.js";

const model = shopModel();
const pairs = (list) => list.map(({ feature, value }) => [feature, value]);
const stump = (feature, output) => treeFrom({ feature, threshold: 0, left: leaf(-1), right: leaf(1) }, output);
const threeClasses = modelFrom(numbers(2), [stump(0, 1), stump(1, 2)], {
  intercept: new Float64Array(3),
  classes: ["a", "b", "c"],
  transform: { type: "softmax" },
});

describe("reasons", () => {
  it("are the strongest contributions, and add up to the margin with the rest", () => {
    const margins = model.predictMargin(shopRows);
    reasons(model, shopRows, { top: 2 }).forEach(({ bias, reasons: [first, second, third], rest }, row) => {
      expect(Math.abs(first.contribution)).toBeGreaterThanOrEqual(Math.abs(second.contribution));
      expect(Math.abs(second.contribution)).toBeGreaterThanOrEqual(Math.abs(rest));
      expect(third).toBeUndefined();
      expect(bias + first.contribution + second.contribution + rest).toBeCloseTo(margins[row], 12);
    });
  });

  it("give the user's values, unseen labels included, and no feature that did nothing", () => {
    const [, , unseen, gap] = reasons(model, shopRows, { top: Infinity }).map((row) =>
      Object.fromEntries(pairs(row.reasons)),
    );
    expect(unseen).toEqual({ age: 25, city: "Atlantis", plan: "paid" });
    expect(gap).toEqual({ age: null, city: "Rome", plan: "free" });
  });

  it("give numbers as they came, though an imported model rounds them or reads zero as missing", () => {
    const features = [
      { name: "at", type: "number", float32: true },
      { name: "debt", type: "number", zeroIsMissing: true },
    ];
    const [row] = reasons(modelFrom(features, [stump(0), stump(1)]), [{ at: 1_700_000_001, debt: 0 }]);
    expect(Object.fromEntries(pairs(row.reasons))).toEqual({ at: 1_700_000_001, debt: 0 });
  });

  it("take more wide rows than one slice holds", () => {
    const [columns, rows] = [50_000, 200];
    const data = sparseMatrix({
      columns,
      rowStarts: Array.from({ length: rows + 1 }, (_, row) => row),
      indices: Array(rows).fill(7),
      values: Array.from({ length: rows }, (_, row) => row - 100),
    });
    const found = reasons(modelFrom(numbers(columns), [stump(7)]), data).map((row) => row.reasons[0]);
    expect(found.map(({ value }) => value)).toEqual([...data.values]);
    expect(found.map(({ contribution }) => Math.round(contribution))).toEqual(
      [...data.values].map((x) => (x > 0 ? 1 : -1)),
    );
  });

  it("explain the predicted class unless told another", () => {
    const rows = [
      { x0: 1, x1: -1 },
      { x0: -1, x1: 1 },
    ];
    expect(reasons(threeClasses, rows).map(({ output }) => output)).toEqual([1, 2]);
    expect(reasons(threeClasses, rows, { output: 2 })[0].reasons).toMatchObject([{ feature: "x1", value: -1 }]);
    expect(() => reasons(threeClasses, rows, { output: 3 })).toThrow(/"output" must be a whole number from 0 to 2/);
    expect(() => reasons(threeClasses, rows, { count: 3 })).toThrow(/no option "count"/);
  });
});

describe("importance", () => {
  it.each([
    ["gain", { age: 10, city: 7, plan: 3, joined: 0 }],
    ["cover", { age: 100, city: 90, plan: 50, joined: 0 }],
    ["splits", { city: 1.5, age: 1, plan: 0.5, joined: 0 }],
  ])("by %s, with a cross shared by its columns", (by, expected) => {
    expect(pairs(importance(model, { by }))).toEqual(Object.entries(expected));
  });

  it("refuses an unknown measure and a linear model", () => {
    expect(() => importance(model, { by: "weight" })).toThrow(/gain, cover, splits/);
    const linear = { starts: Int32Array.of(0, 1), weights: Float64Array.of(1) };
    expect(() => importance(modelFrom(numbers(1), [], { linear }))).toThrow(/linear model/);
  });

  it("by shuffling finds a column that acts only through a cross, and leaves the data alone", () => {
    const rows = Array.from({ length: 400 }, (_, row) => Object.freeze(shopRows[row % 4]));
    const truth = model.predictMargin(rows);
    const loss = (margins) => margins.reduce((sum, margin, row) => sum + (margin - truth[row]) ** 2, 0) / 400;
    const rises = Object.fromEntries(pairs(shuffleImportance(model, rows, loss, [permutation(400, seededRandom(1))])));
    // Half of the rows are in Rome, and half of those get the other plan, which moves them by 2.
    expect(rises.plan).toBeCloseTo(1, 0);
    expect(rises.joined).toBe(0);
  });
});

describe("partial dependence", () => {
  it.each([
    ["age", [20, 25, 40, null]],
    ["city", ["Rome", "<b>Oslo</b>", null]],
    ["plan", ["free", "paid"]],
    ["joined", ["2020-01-05", "2021-02-03T04:05:06Z", null]],
  ])("on %s is the mean prediction with that column replaced", (feature, values) => {
    const squashed = createModel({ ...model.data, transform: { type: "sigmoid", scale: 1 } });
    const found = partialDependence(squashed, shopRows, feature);
    expect(found.values).toEqual(values);
    values.forEach((value, point) => {
      const predictions = squashed.predict(shopRows.map((row) => ({ ...row, [feature]: value })));
      expect(found.predictions[point]).toBeCloseTo(predictions.reduce((sum, p) => sum + p) / 4, 12);
    });
  });

  it("takes quantiles, and has a value for each output", () => {
    const data = matrix(
      Float64Array.from({ length: 202 }, (_, cell) => (cell >> 1) - 50),
      { columns: 2 },
    );
    const { values, predictions } = partialDependence(threeClasses, data, 0, { points: 3, margin: true });
    expect(values).toEqual([-50, 0, 50]);
    expect([...predictions].filter((_, cell) => cell % 3 === 1).map(Math.round)).toEqual([-1, -1, 1]);
  });

  it("thins periodic data without bias", () => {
    const kept = thinRows(
      Array.from({ length: 2000 }, (_, row) => [row % 2]),
      1000,
    );
    expect(kept.filter(([odd]) => odd).length / 1000).toBeCloseTo(0.5, 1);
  });

  it("names the cause of a refusal", () => {
    expect(() => partialDependence(model, shopRows, "agee")).toThrow('no feature "agee". Did you mean "age"?');
    expect(() => partialDependence(model, [], "age")).toThrow(/no rows/);
  });
});

it("names outputs and values for people", () => {
  expect(outputNames(threeClasses)).toEqual(["a", "b", "c"]);
  expect(outputNames(createModel({ ...model.data, classes: [false, true] }))).toEqual(["true"]);
  const training = { objective: { name: "quantile", alpha: [0.1, 0.5, 0.9] } };
  expect(outputNames(createModel({ ...threeClasses.data, classes: undefined, training }))[2]).toBe("quantile 0.9");
  expect([Math.fround(0.1), 1_700_000_001, null, ""].map(formatValue)).toEqual(["0.1", "1700000001", "missing", '""']);
});
