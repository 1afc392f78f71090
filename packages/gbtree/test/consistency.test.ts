import { prepareDataset, train } from "@boostwood/core";
import { sparseMatrix } from "@boostwood/model";
import { absolute, softmax, squared } from "@boostwood/objectives";
import { describe, expect, test } from "vitest";
import { gbtree } from "../src/index.js";
import { fit, fitAndWatch, leavesOf, mixedRows, range, rmse, seeded } from "./helpers.js";

const VARIANTS = {
  plain: {},
  "leaf-wise": { growth: "leafwise", minSamplesLeaf: 20 },
  "many bins": { maxBins: 1000 },
  sampled: { subsample: 0.7, colsampleByTree: 0.8, colsampleByLevel: 0.8, colsampleByNode: 0.8 },
  goss: { sampling: "goss", learningRate: 0.5 },
  "gradient sampling": { sampling: "gradient", subsample: 0.3 },
  "extra trees with noise": { extraTrees: true, splitNoise: 1 },
  noise: { splitNoise: 2 },
  constrained: { monotone: { f2: 1 }, interactions: [[2, 3]], pathSmoothing: 5, l1: 1, maxDeltaStep: 2 },
  dart: { mode: "dart", dropRate: 0.5, skipDrop: 0, subsample: 0.9 },
  forest: { mode: "forest", subsample: 0.6, parallelTrees: 2 },
  "linear leaves": { linearLeaves: true, subsample: 0.9 },
  "refitted leaves": { objective: absolute(), subsample: 0.9, parallelTrees: 2 },
};

const large = mixedRows(40_000);
const other = mixedRows(500, 2);
const { categorical } = large;

describe.each(Object.entries(VARIANTS))("%s", (_, variant) => {
  const options = { categorical, rounds: 6, ...variant };

  test("gives the same trees on 1, 2 and 5 threads", async () => {
    const [one, ...others] = await Promise.all(
      [1, 2, 5].map(async (threads) => (await fit(large.rows, large.labels, { ...options, threads })).data.trees),
    );
    for (const trees of others) expect(trees).toEqual(one);
  });

  test("keeps margins that the finished model predicts from raw values", async () => {
    const validation = { data: other.rows, labels: other.labels };
    const watched = await fitAndWatch(large.rows, large.labels, validation, { ...options, threads: 2 });
    expect(rmse(watched.model.predict(large.rows), watched.trainingMargins)).toBeLessThan(1e-12);
    const seen = new Set(large.rows.map((row) => row[1]));
    expect(other.rows.every((row) => seen.has(row[1]))).toBe(true);
    expect(rmse(watched.model.predict(other.rows), watched.validationMargins)).toBeLessThan(1e-12);
    const mean = other.labels.reduce((a, b) => a + b) / other.labels.length;
    expect(rmse(watched.validationMargins, other.labels)).toBeLessThan(
      0.95 *
        rmse(
          other.labels.map(() => mean),
          other.labels,
        ),
    );
  });
});

test("whole trees on each thread are the trees of one thread", async () => {
  const { rows, labels } = mixedRows(3000);
  const options = { objective: softmax(), categorical, rounds: 40, subsample: 0.8 };
  const classes = labels.map((label) => Math.min(6, Math.floor(label)));
  const [one, two, five] = await Promise.all([1, 2, 5].map((threads) => fit(rows, classes, { ...options, threads })));
  expect(two.data.trees).toEqual(one.data.trees);
  expect(five.data.trees).toEqual(one.data.trees);
});

test("large nodes' leaves are the means of their rows", async () => {
  const model = await fit(large.rows, large.labels, { categorical, rounds: 1, learningRate: 1, l2: 0, threads: 2 });
  const [leafOfRow, predictions] = [model.predictLeaves(large.rows), model.predict(large.rows)];
  for (const leaf of leavesOf(model.data.trees[0])) {
    const members = range(leafOfRow.length).filter((row) => leafOfRow[row] === leaf);
    expect(model.data.trees[0].cover[leaf]).toBe(members.length);
    expect(predictions[members[0]]).toBeCloseTo(
      members.reduce((sum, row) => sum + large.labels[row], 0) / members.length,
      7,
    );
  }
});

test("bundling features changes nothing", async () => {
  const options = { categorical, rounds: 5 };
  const [bundled, apart] = await Promise.all(
    [true, false].map((bundleFeatures) => fit(large.rows, large.labels, { ...options, bundleFeatures })),
  );
  expect(bundled.data.trees).toEqual(apart.data.trees);
});

test.each(["zero", "missing"])("sparse rows whose absent entries are %s train as the dense rows do", async (absent) => {
  const random = seeded(3);
  const densities = [1, 0.6, 0.2, 0.1, ...range(40, () => 0.02), ...range(20, () => 0.001), 0];
  const blank = absent === "zero" ? 0 : NaN;
  const draw = (index) => (index % 2 ? 1 : Math.floor(random() * 400) - 99.5);
  const rows = range(12_000, () => densities.map((density, index) => (random() < density ? draw(index) : blank)));
  const labels = rows.map((x) => x.reduce((sum, value, index) => sum + Math.sign(value || 0) * (index % 5), random()));
  const entries = rows.map((x) => range(x.length).filter((index) => !Object.is(x[index], blank)));
  let total = 0;
  const sparse = sparseMatrix({
    columns: densities.length,
    rowStarts: Int32Array.from([0, ...entries.map(({ length }) => (total += length))]),
    indices: Int32Array.from(entries.flat()),
    values: Float64Array.from(entries.flatMap((indices, row) => indices.map((index) => rows[row][index]))),
    absent,
  });
  const options = { rounds: 8, subsample: 0.9, learningRate: 0.5, threads: 2 };
  const { model, validationMargins } = await fitAndWatch(sparse, labels, { data: sparse, labels }, options);
  expect(model.data.trees).toEqual((await fit(rows, labels, options)).data.trees);
  expect(rmse(model.predict(sparse), validationMargins)).toBeLessThan(1e-12);
});

test("a prepared dataset is binned once, and gives the same model each time", async () => {
  const { rows, labels } = mixedRows(2000);
  const dataset = prepareDataset(rows, { labels, categorical, objective: squared() });
  const run = (options) => train(dataset, { booster: gbtree, objective: squared(), rounds: 5, ...options });
  const { trees } = (await fit(rows, labels, { categorical, rounds: 5 })).data;
  expect((await run({})).data.trees).toEqual(trees);
  expect((await run({})).data.trees).toEqual(trees);
  expect(dataset.cache.size).toBe(1);
  expect((await run({ maxBins: 8 })).data.trees).toEqual(
    (await fit(rows, labels, { categorical, rounds: 5, maxBins: 8 })).data.trees,
  );
});
