/** The kernels check no bounds, so random shapes and options are trained several ways and held to the same laws. */
import { createModel, matrix, sparseMatrix, toTable } from "@boostwood/model";
import * as objectives from "@boostwood/objectives";
import { deserializeModel, serializeModel } from "@boostwood/serialize";
import { expect, test } from "vitest";
import { fit, fitAndWatch, leavesOf, range, seeded } from "./helpers.js";

const SEEDS = range(60);
const MAX_CELLS = 150_000;

function diceOf(seed) {
  const random = seeded(Math.imul(seed + 1, 0x2c1b3c6d));
  const below = (limit) => Math.floor(random() * limit);
  return { random, below, pick: (...choices) => choices[below(choices.length)] };
}

/** `blank` is the value that sparse input leaves out. */
function randomColumn({ random, below, pick }, index, { rows, blank, densities }) {
  const levels = random() < 0.2 ? pick(1, 2, 4, 30, 254, 255, 256, 3000, 2 ** 31) : 0;
  const [constant, distinct] = [pick(0, 7, NaN), pick(2, 3, 5, 16, 127, 255, 256, 257, 1000)];
  const numbers = {
    even: random,
    constant: () => constant,
    fewValued: () => below(distinct),
    extreme: () => (random() < 0.5 ? random() : pick(0, -0, 5e-324, 1e308, -1e308, 1.7e9)),
    longTailed: () => 1 / random() ** 8,
    rising: (row) => row,
    oneHot: (row) => +(Math.imul(row, 0x9e3779b1) >>> 28 === index % 16),
  };
  const draw = levels ? () => Math.floor(random() ** 2 * levels) : pick(...Object.values(numbers));
  const [density, gaps] = [pick(...densities), pick(0, 0, 0, 0.1, 0.9)];
  const common = pick(blank, blank, blank, below(3));
  return { levels, values: range(rows, (row) => (random() >= density ? common : random() < gaps ? NaN : draw(row))) };
}

function arrange(layout, columns, rows, blank) {
  const list = range(rows, (row) => columns.map((values) => values[row]));
  if (layout === "rows") return list;
  if (layout === "table")
    return toTable(list.map((row) => Object.fromEntries(row.map((value, index) => [`f${index}`, value]))));
  if (layout === "float32") return matrix(Float32Array.from(list.flat()), { columns: columns.length });
  const stored = list.map((row) => range(row.length).filter((index) => !Object.is(row[index], blank)));
  let total = 0;
  return sparseMatrix({
    columns: columns.length,
    rowStarts: [0, ...stored.map(({ length }) => (total += length))],
    indices: stored.flat(),
    values: stored.flatMap((indices, row) => indices.map((index) => list[row][index])),
    absent: blank === 0 ? "zero" : "missing",
  });
}

/** An objective with labels for it, from a signal between 0 and 1. */
function randomTask({ pick }, signal) {
  const classes = (count) => ({
    labels: signal.map((value) => Math.floor(value * count)),
    classes: range(count),
  });
  const name = pick(
    "squared",
    "squared",
    "logistic",
    "logistic",
    "softmax",
    "softmax",
    "oneVsAll",
    "hinge",
    "absolute",
    "quantile",
    "huber",
    "poisson",
    "gamma",
    "lambdaRank",
    "cox",
  );
  const objective = objectives[name]();
  if (name === "logistic" || name === "hinge") return { objective, ...classes(2) };
  if (name === "softmax" || name === "oneVsAll")
    return { objective, ...classes(pick(3, 7, signal.length < 3000 ? 40 : 5)) };
  if (name === "lambdaRank") return { objective, labels: classes(4).labels, groups: signal.map((_, row) => row >> 4) };
  return { objective, labels: signal.map((value) => 0.1 + 5 * value) };
}

function randomOptions({ random, below, pick }, columns, layout, task) {
  const options = {};
  const sometimes = (choices) => {
    for (const [name, values] of Object.entries(choices)) if (random() < 0.2) options[name] = pick(...values);
  };
  const numeric = range(columns.length).filter((index) => !columns[index].levels);
  const someOf = (indices) => indices.filter(() => random() < 0.4);
  const byColumn = (...values) => Object.fromEntries(someOf(numeric).map((index) => [`f${index}`, pick(...values)]));
  const shares = [0.001, 0.3, 0.9];
  options.growth = pick("depthwise", "leafwise");
  sometimes({
    maxDepth: [0, 0, 1, 2, 12],
    maxLeaves: [2, 3, 50, 700],
    minSamplesLeaf: [2, 20, 1000],
    minChildWeight: [0, 0, 1e-3, 30],
    minGain: [0.1],
    l1: [0.5],
    l2: [0.01, 100],
    maxDeltaStep: [0.3],
    pathSmoothing: [10],
    monotone: [byColumn(-1, 1)],
    interactions: [
      range(pick(1, 3, 40), () => [below(columns.length), ...someOf(range(columns.length))]).map((group) => [
        ...new Set(group),
      ]),
    ],
    maxBins: [2, 3, 16, 255, 257, 5000, 65_535],
    maxBinsByColumn: [byColumn(2, 12, 300)],
    maxOneHot: [0, 300],
    maxSplitCategories: [1, 5, 5000],
    categorySmoothing: [0],
    categoryL2: [10],
    minSamplesCategory: [1, 50],
    minSamplesCategorySplit: [30],
    colsampleByTree: shares,
    colsampleByLevel: shares,
    colsampleByNode: shares,
    extraTrees: [true],
    splitNoise: [0.1, 5],
    parallelTrees: [2, 3],
  });
  const byClass = task.classes?.length === 2 ? { subsampleNegative: 0.2 } : {};
  const uniform = { subsample: pick(...shares), subsampleEvery: pick(1, 2) };
  const gradient = { sampling: "gradient", subsample: pick(...shares) };
  Object.assign(options, pick({}, {}, byClass, uniform, gradient, { sampling: "goss" }));
  const dart = {
    mode: "dart",
    learningRate: 0.6,
    dropRate: 0.5,
    skipDrop: 0,
    dropScaling: pick("average", "tree", "forest"),
  };
  Object.assign(
    options,
    pick({ learningRate: 0.6 }, { learningRate: 0.6 }, dart, { mode: "forest", colsampleByNode: 0.7 }),
  );
  const allowsLinear = layout !== "sparse" && !task.objective.refitLeaf && !options.monotone && !options.maxDeltaStep;
  if (allowsLinear) sometimes({ linearLeaves: [true] });
  return options;
}

function randomRun(seed) {
  const dice = diceOf(seed);
  const { random, below, pick } = dice;
  const rows = pick(1 + below(70), 1 + below(2000), 2048 * (1 + below(5)) + below(5) - 2, 1 + below(70_000));
  const width = Math.min(1 + below(pick(3, 20, 40, 300)), Math.ceil(MAX_CELLS / rows));
  const [layout, blank] = [pick("rows", "float32", "table", "sparse"), pick(0, NaN)];
  const densities = pick([1], [1, 1, 0.4, 0.1, 0.02, 0.001], [0.1, 0.02, 0.001]);
  const columns = range(width, (index) => randomColumn(dice, index, { rows, blank, densities }));
  const telling = range(4, () => pick(...columns).values);
  const signal = range(rows, (row) => {
    const waves = telling.reduce((sum, values) => sum + Math.abs(Math.sin(values[row]) || 0), 0);
    return (waves + random()) / 5;
  });
  const task = randomTask(dice, signal);
  const weighed = (row) => (row === 0 ? 1 : pick(0, 0, 0.01, 1, 30 * random()));
  const weights = !task.groups && random() < 0.4 ? range(rows, weighed) : undefined;
  const data = arrange(
    layout,
    columns.map(({ values }) => values),
    rows,
    blank,
  );
  const categorical = range(width).filter((index) => columns[index].levels);
  const options = { ...randomOptions(dice, columns, layout, task), ...task, weights, categorical, seed, rounds: 3 };
  return { rows, data, options };
}

function depthOf(tree) {
  const depths = [0];
  tree.left.forEach((left, node) => {
    if (left > 0) depths[left] = depths[tree.right[node]] = depths[node] + 1;
  });
  return depths.reduce((a, b) => Math.max(a, b));
}

function checkLimits(model, data, kept, options) {
  const { trees } = model.data;
  const leafwise = options.growth === "leafwise";
  const { maxDepth = leafwise ? 0 : 6, maxLeaves = leafwise ? 31 : 0, minSamplesLeaf = 1 } = options;
  const coversRows =
    options.objective.spec.name === "squared" && !options.weights && !options.subsample && !options.sampling;
  const leafOfRow = model.predictLeaves(data);
  trees.forEach((tree, index) => {
    const leaves = leavesOf(tree);
    expect(leaves.length).toBeLessThanOrEqual(maxLeaves || Infinity);
    expect(depthOf(tree)).toBeLessThanOrEqual(maxDepth || Infinity);
    const sizes = new Int32Array(tree.feature.length);
    for (const row of kept) sizes[leafOfRow[row * trees.length + index]]++;
    if (coversRows) expect(leaves.filter((leaf) => sizes[leaf] !== tree.cover[leaf])).toEqual([]);
    if (leaves.length > 1) expect(leaves.filter((leaf) => sizes[leaf] < minSamplesLeaf)).toEqual([]);
  });
}

/** `watched` is outputs × the kept rows. */
function checkMargins(predicted, watched, kept, outputs) {
  expect(watched.length).toBe(kept.length * outputs);
  const wrong = watched.findIndex((margin, index) => {
    const expected = predicted[kept[index % kept.length] * outputs + Math.floor(index / kept.length)];
    return !(Math.abs(margin - expected) <= 1e-9 * (1 + Math.abs(expected)));
  });
  expect(wrong).toBe(-1);
}

test.each(SEEDS)("random run %i", async (seed) => {
  const { rows, data, options } = randomRun(seed);
  const { labels, weights, groups } = options;
  // Rows of weight 0 are new to the model as validation rows, with values and categories that it has not seen.
  const watched = await fitAndWatch(data, labels, { data, labels, groups }, options);
  const bytesOf = (model) => Buffer.from(serializeModel({ ...model.data, training: watched.model.data.training }));
  const saved = bytesOf(watched.model);
  for (const variant of [{ threads: 2 }, { threads: 5 }, { bundleFeatures: false }]) {
    const other = await fit(data, labels, { ...options, ...variant });
    expect(bytesOf(other).equals(saved), JSON.stringify(variant)).toBe(true);
  }

  const model = createModel(deserializeModel(saved));
  const kept = range(rows).filter((row) => weights?.[row] !== 0);
  const predicted = model.predictMargin(data);
  checkMargins(predicted, watched.trainingMargins, kept, predicted.length / rows);
  checkMargins(predicted, watched.validationMargins, range(rows), predicted.length / rows);
  checkLimits(model, data, kept, options);
});
