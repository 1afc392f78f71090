/** The models behind the files in fixtures/. Between them they use every field of the format. */
import { randomModel, randomRows } from "../../model/test/random-models.js";

const LABELS = [false, -Infinity, 1, "", "1", "__proto__", "😀", "\ud800"];

const schema = {
  features: [
    { name: "f0", type: "number", unit: "date" },
    { name: "f1", type: "number", float32: true },
    { name: "f2", type: "number", flush: 1e-35, zeroIsMissing: true },
    { name: "f3", type: "number", unit: "time" },
    { name: "prix €", type: "number" },
    { name: "f5", type: "category", labels: LABELS },
    { name: "f6", type: "category", labels: ["a", "b"], codes: { rounding: "floor", float32: true }, unseen: "error" },
    { name: "f7", type: "code", rounding: "trunc", hint: "Give codes." },
  ],
  crosses: [{ features: [5, 6], combinations: Int32Array.of(2, 0, -1, 1, 2, -1) }],
  named: true,
  underscored: true,
  skipped: [3],
  absent: "missing",
};

const training = {
  objective: { name: "softmax", hessianFactor: 2 },
  targets: ["y"],
  offsets: ["exposure"],
  history: [{ set: "validation", metric: "auc", values: [NaN, 0.5, -0, Infinity] }],
  settings: { maxDepth: Infinity, classWeights: JSON.parse('{"__proto__": 2}'), monotone: null },
  estimate: { metric: "logloss", value: 0.25, constant: 0.5 },
};

const ramp = (length, step) => Float64Array.from({ length }, (_, i) => (i - 2) * step);

export const SAMPLE_MODELS = {
  trees: {
    ...randomModel(11, { columns: 9, trees: 6, leaves: 16, outputs: 3, vector: true, linear: true }),
    schema,
    transform: { type: "softmax" },
    classes: [true, 2, "three"],
    roundEnds: [3, 3, 6],
    averaged: true,
    training,
  },
  linear: {
    schema,
    intercept: Float64Array.of(-0),
    transform: { type: "sigmoid", scale: 0.5 },
    classes: [-1, 1],
    trees: [],
    roundEnds: [],
    linear: {
      starts: Int32Array.of(0, 1, 2, 3, 4, 5, 13, 15, 17, 20),
      weights: ramp(20, 0.1),
      missing: ramp(9, 0.25),
      means: ramp(20, 1),
      missingShares: ramp(9, 0.01).map(Math.abs),
    },
    training: {},
  },
};

export const SAMPLE_ROWS = randomRows(3, 30, 8).map((row, i) => [
  ...row.slice(0, 5).map((value) => Math.max(-9, Math.min(9, value))),
  LABELS[i % LABELS.length],
  ["a", "b", null][i % 3],
  row[7],
]);
