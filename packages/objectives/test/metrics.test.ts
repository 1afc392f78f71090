// The fixture holds scikit-learn's, SciPy's and XGBoost's values. apps/bench/peers/make_metric_cases.py writes it.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { metricFactories, resolveMetric } from "../src/index.js";
import { column, scoredOf, seededRandom, targetsOf } from "./support.js";

const { weights, sets } = JSON.parse(readFileSync(new URL("fixtures/metrics.json", import.meta.url), "utf8"));
const SIGMOID = { type: "sigmoid", scale: 1 };
const score = (name, targets, ...rest) => resolveMetric(name).evaluate(scoredOf(targets, ...rest));

describe.each(sets)("set %#, with the $transform.type transform", ({ labels, margins, transform, values, ...more }) => {
  test.each(Object.entries(values))("%s", (name, [plain, weighted]) => {
    const targets = targetsOf(labels, more);
    expect(score(name, targets, margins, transform)).toBeCloseTo(plain, 6);
    expect(score(name, { ...targets, weights: Float64Array.from(weights) }, margins, transform)).toBeCloseTo(
      weighted,
      6,
    );
  });
});

test("the fixture covers every metric", () => {
  const covered = sets.flatMap(({ values }) => Object.keys(values).map((name) => name.split("@")[0]));
  expect(new Set(covered)).toEqual(new Set(Object.keys(metricFactories)));
});

test("each metric knows its direction", () => {
  const rising = Object.keys(metricFactories).filter((name) => resolveMetric(name).direction === "maximize");
  expect(rising.sort()).toEqual(["accuracy", "auc", "concordance", "linearNdcg", "map", "ndcg", "prAuc", "r2"]);
});

test.each([
  ["auc", [1, 1, 1]],
  ["prAuc", [0, 0, 0]],
  ["r2", [2, 2, 2]],
  ["concordance", [-1, -2, -3]],
])("%s is undefined on the labels %j", (name, labels) => {
  expect(score(name, targetsOf(labels), [0.1, 0.5, 0.3])).toBeNaN();
});

test("a class with no rows leaves the others' AUC defined", () => {
  const targets = targetsOf([0, 2, 0, 2], { classes: ["a", "b", "c"] });
  expect(score("auc", targets, [3, 0, 2, 0, 0, 0, 0, 0, 0, 1, 0, 4], { type: "softmax" })).toBe(1);
});

test("log loss charges a confident mistake in full", () => {
  expect(score("logloss", targetsOf([0, 1]), [1000, 1000], SIGMOID)).toBeCloseTo(500, 9);
  expect(score("logloss", targetsOf([1], { classes: [0, 1, 2] }), [1000, -1000, 0], { type: "softmax" })).toBe(2000);
});

test("AUC and log loss agree with their definitions on more rows than a kernel's chunk", () => {
  const random = seededRandom(2);
  const margins = column(40_001, () => Math.round(600 * (random() - random())) / 100);
  const labels = margins.map((margin) => Number(random() < 1 / (1 + Math.exp(-margin))));
  const [negatives, positives] = [0, 1].map((label) => margins.filter((_, row) => labels[row] === label));
  const winsOf = (margin) => negatives.reduce((wins, other) => wins + (Math.sign(margin - other) + 1) / 2, 0);
  const wins = new Map(Array.from(new Set(positives), (margin) => [margin, winsOf(margin)]));
  const auc = positives.reduce((total, margin) => total + wins.get(margin), 0) / positives.length / negatives.length;
  const loss = margins.reduce((total, margin, row) => total + Math.log1p(Math.exp(margin)) - labels[row] * margin, 0);
  expect(score("auc", targetsOf(labels), margins, SIGMOID)).toBeCloseTo(auc, 12);
  expect(score("logloss", targetsOf(labels), margins, SIGMOID)).toBeCloseTo(loss / labels.length, 10);
});

test("concordance reads a Cox model's predictions as risks", () => {
  expect(score("concordance", targetsOf([1, 2, 3]), [3, 2, 1], { type: "exp" }, { name: "cox" })).toBe(1);
});

test("pinball takes its levels from the model's objective", () => {
  const objective = { name: "quantile", alpha: [0.1, 0.9] };
  expect(score("pinball", targetsOf([5]), [3, 9], { type: "sorted" }, objective)).toBeCloseTo((0.2 + 0.4) / 2, 12);
});

test.each([
  ["auc", targetsOf([0, 3]), /auc metric needs labels that are from 0 to 1, but a row has 3/],
  ["gammaDeviance", targetsOf([0, 3]), /gammaDeviance metric needs labels that are above 0/],
  ["poissonDeviance", targetsOf([-1, 3]), /0 or more/],
  ["rmsle", targetsOf([-1, 3]), /above -1/],
  ["ndcg", targetsOf([0, 3]), /needs the option "groups"/],
  ["rmse", targetsOf([1], { classes: [0, 1] }), /does not apply to a multiclass model/],
])("%s refuses labels that it means nothing for", (name, targets, message) => {
  expect(() => score(name, targets, [1, 2])).toThrow(message);
});

test.each([
  ["aucc", /Unknown metric "aucc"/],
  ["auc@3", /takes no number/],
  ["ndcg@0", /"k"/],
  ["ndcg@", /"k"/],
  ["pinball@1.5", /"alpha"/],
])("the name %s is refused", (name, message) => {
  expect(() => resolveMetric(name)).toThrow(message);
});
