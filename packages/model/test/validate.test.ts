import { validateModel } from "@boostwood/model";
import { expect, test } from "vitest";
import { randomModel } from "./random-models.js";

const leafOf = (tree) => tree.feature.indexOf(-1);
const terms = (starts, weights) => ({ starts: Int32Array.from(starts), weights: new Float64Array(weights) });

test.each([
  ["a cycle", (_, tree) => (tree.left[0] = 0), "in tree 0, node 0 has a child out of range"],
  ["a child past the end", (_, tree) => (tree.right[0] = 1e6), "child out of range"],
  ["a shared child", (_, tree) => (tree.left[0] = tree.right[0]), "two parents"],
  ["an orphan", (_, tree) => (tree.feature[0] = -1), "node 1 has no parent"],
  ["an unknown feature", (_, tree) => (tree.feature[0] = 4), "splits on feature 4 of 4"],
  ["a NaN threshold", (_, tree) => (tree.threshold[0] = NaN), "threshold of NaN"],
  ["an infinite leaf", (_, tree) => (tree.value[leafOf(tree)] = Infinity), "value of Infinity"],
  ["a negative cover", (_, tree) => (tree.cover[1] = -1), "cover of -1"],
  ["a short array", (_, tree) => (tree.gain = tree.gain.subarray(1)), "differ in length"],
  ["an output too many", (_, tree) => (tree.output = 1), "output that is not there"],
  ["unsorted codes", (_, tree) => (tree.categories = new Map([[0, Int32Array.of(2, 1)]])), "do not rise"],
  ["codes at a leaf", (_, tree) => (tree.categories = new Map([[leafOf(tree), Int32Array.of(1)]])), "no split"],
  [
    "a linear leaf on an unknown feature",
    (_, tree) =>
      (tree.linear = new Map([
        [leafOf(tree), { constant: 0, features: Int32Array.of(4), coefficients: Float64Array.of(1) }],
      ])),
    "malformed linear leaf",
  ],
  ["an unknown transform", (data) => (data.transform = { type: "probit" }), '"probit" is unknown'],
  ["three classes for one output", (data) => (data.classes = [1, 2, 3]), "classes do not match"],
  ["rounds that miss a tree", (data) => data.roundEnds.pop(), "rounds do not add up"],
  ["a NaN intercept", (data) => (data.intercept[0] = NaN), "intercept"],
  ["a repeated name", (data) => (data.schema.features[1].name = "f0"), 'two features are named "f0"'],
  [
    "a repeated label",
    (data) => Object.assign(data.schema.features[0], { type: "category", labels: [1, 1] }),
    'feature "f0"',
  ],
  [
    "a cross of numbers",
    (data) => (data.schema.crosses = [{ features: [0, 1], combinations: new Int32Array(2) }]),
    "cross",
  ],
  ["too few weights", (data) => (data.linear = terms([0, 1, 2, 3, 4], 3)), "linear terms"],
  ["two terms for a number", (data) => (data.linear = terms([0, 2, 3, 4, 5], 5)), "linear terms"],
  ["a history without values", (data) => (data.training.history = [{ set: "a", metric: "b" }]), "training record"],
])("%s is refused", (_, spoil, message) => {
  const data = randomModel(1, { columns: 4 });
  validateModel(data);
  spoil(data, data.trees[0]);
  expect(() => validateModel(data)).toThrow(message);
});
