import { describe, expect, test } from "vitest";
import { crossValidate, evaluate, loadModel, saveModel, train } from "../src/index.js";
import { homes, labelled, largestGap, mean, upTo } from "./homes.js";

const plain = { target: "y", rounds: 20 };
const column = (count) => upTo(count, (row) => [row]);
const allFinite = (values) => values.every(Number.isFinite);

describe("class labels come back as they went in, also from a file", () => {
  test.each([
    [[1, 2]],
    [[-1, 1]],
    [[false, true]],
    [["no", "yes"]],
    [["01", "1"]],
    [["", "__proto__", "🌳"]],
    [[3, 4, 5]],
  ])("%j", async (classes) => {
    const labels = upTo(90, (row) => classes[Math.floor((row * classes.length) / 90)]);
    const model = await train(column(90), { labels, rounds: 20 });
    for (const copy of [model, loadModel(saveModel(model)), loadModel(saveModel(model, { format: "json" }))]) {
      expect(copy.classes).toEqual(classes);
      expect(copy.classify(column(90))).toEqual(labels);
    }
  });

  test("and their spelling does not change the probabilities", async () => {
    const probabilities = async (low, high) => {
      const rows = labelled(300, (price) => (price > 2 ? high : low));
      return (await train(rows, plain)).predict(rows);
    };
    const expected = await probabilities(0, 1);
    expect(await probabilities(-1, 1)).toEqual(expected);
    expect(await probabilities("cheap", "dear")).toEqual(expected);
  });
});

describe("extreme labels", () => {
  test("a step of 1 on top of 1e9 is learned", async () => {
    const labels = upTo(100, (row) => 1e9 + Number(row >= 50));
    const model = await train(column(100), { labels, objective: "squared", rounds: 100 });
    expect(largestGap(model.predict(column(100)), labels)).toBeLessThan(1e-3);
  });

  test("rows away from an outlier of 1e9 are still fitted", async () => {
    const labels = upTo(200, (row) => (row === 199 ? 1e9 : 1 + Number(row >= 100) / 2));
    const model = await train(column(200), { labels, rounds: 400 });
    expect(largestGap(model.predict(column(190)), labels.slice(0, 190))).toBeLessThan(0.01);
  });

  test.each([1e-9, 1e30])("labels times %s give predictions and scores times that", async (scale) => {
    const fit = (factor) =>
      train(
        labelled(300, (price) => price * factor),
        { ...plain, validation: 0.2 },
      );
    const [usual, scaled] = [await fit(1), await fit(scale)];
    const unscale = (values) => Array.from(values, (value) => value / scale);
    expect(largestGap(unscale(scaled.predict(homes(50))), usual.predict(homes(50)))).toBeLessThan(1e-6);
    const [curve, scaledCurve] = [usual, scaled].map(({ data }) => data.training.history[0].values);
    expect(largestGap(unscale(scaledCurve), curve)).toBeLessThan(1e-6);
  });

  test("perfect separation keeps margins and losses finite over many rounds", async () => {
    const options = { labels: upTo(40, (row) => row >= 20), learningRate: 1, l2: 0, minChildWeight: 0 };
    const model = await train(column(40), { ...options, rounds: 1500, trainingMetrics: true });
    expect(allFinite(model.predictMargin(column(40)))).toBe(true);
    expect(allFinite(model.data.training.history[0].values)).toBe(true);
    expect(model.classify(column(40))).toEqual(options.labels);
  });

  test("huge counts are fitted", async () => {
    const labels = upTo(40, (row) => (row < 20 ? 1e12 : 3e12));
    const model = await train(column(40), { labels, objective: "poisson", rounds: 300 });
    expect(model.predictOne([39]) / 3e12).toBeCloseTo(1, 2);
  });

  test("a positive rate of 1e-4 starts at that rate, and takes bounded steps", async () => {
    const rows = column(20_000);
    const labels = rows.map(([row]) => row % 10_000 === 77);
    const model = await train(rows, { labels, rounds: 30, subsample: 0.3 });
    expect(model.predictOne([5], { rounds: 0 })).toBeCloseTo(1e-4, 8);
    expect(mean(model.predict(rows))).toBeLessThan(1e-3);
  });
});

describe("labels that do not vary", () => {
  test.each([
    ["squared", 7.5],
    ["logistic", 0],
    ["logistic", true],
    ["poisson", 0],
  ])("%s on %s alone gives a constant, which can be saved", async (objective, label) => {
    const model = await train(column(30), { labels: upTo(30, () => label), objective, rounds: 10 });
    const saved = loadModel(saveModel(model));
    expect(allFinite(saved.predictMargin(column(30)))).toBe(true);
    expect(largestGap(saved.predict([[0], [29]]), [+label, +label])).toBeLessThan(1e-3);
  });

  test("one row trains a constant", async () => {
    expect((await train([{ x: 1, y: 2.5 }], plain)).predictOne({ x: 9 })).toBe(2.5);
  });
});

test("a class that a fold lacks keeps its output, and the undefined metric is left out", async () => {
  const rows = labelled(60, (price) => (price > 2 ? "c" : "a")).with(7, { size: 1, age: 1, town: "town 1", y: "b" });
  const { classes, predictions, scores } = await crossValidate(rows, plain);
  expect(classes).toEqual(["a", "b", "c"]);
  expect(predictions).toHaveLength(60 * 3);
  expect(mean(predictions)).toBeCloseTo(1 / 3, 10);
  expect(allFinite(scores[0].folds)).toBe(true);

  const notes = [];
  const labels = upTo(60, (row) => row < 3);
  const rare = await crossValidate(column(60), { labels, metrics: ["auc"], onNote: (note) => notes.push(note) });
  expect(notes).toEqual(['The metric "auc" is undefined on 2 of 5 folds.']);
  expect(rare.scores[0].mean).toBe(mean(rare.scores[0].folds.filter(Number.isFinite)));
});

test("ranking groups of one row, or of equal labels, teach nothing", async () => {
  const model = await train(column(5), {
    labels: [2, 1, 1, 1, 0],
    groups: [1, 3, 1],
    objective: "lambdaRank",
    rounds: 5,
  });
  expect(new Set(model.predict(column(5)))).toEqual(new Set([0]));
});

describe("weights", () => {
  const rows = labelled(300, (price) => price);

  test("rows of weight 0 change nothing, whatever they hold", async () => {
    const junk = upTo(100, (row) => ({ size: row * 1e6, age: -row, town: `ghost ${row}`, y: row % 2 ? NaN : 1e12 }));
    const weights = [...junk.map(() => 0), ...rows.map(() => 1)];
    const [padded, clean] = [await train([...junk, ...rows], { ...plain, weights }), await train(rows, plain)];
    expect(padded.data.schema).toEqual(clean.data.schema);
    expect(padded.predict([...junk, ...rows])).toEqual(clean.predict([...junk, ...rows]));
  });

  test("a weight of 3 is three rows", async () => {
    const few = rows.slice(0, 100);
    // Limits on rows count them unweighted.
    const options = { ...plain, maxDepth: 3, minSamplesCategory: 1 };
    const weighted = await train(few, { ...options, weights: few.map((_, row) => (row < 30 ? 3 : 1)) });
    const repeated = await train([...few, ...few.slice(0, 30), ...few.slice(0, 30)], options);
    expect(largestGap(weighted.predict(few), repeated.predict(few))).toBeLessThan(1e-9);
  });

  test("weights of 1e-6 block no split", async () => {
    const light = await train(rows, { ...plain, weights: rows.map(() => 1e-6) });
    expect(evaluate(light, rows).rmse).toBeCloseTo(evaluate(await train(rows, plain), rows).rmse, 2);
  });

  test("a column of weights is no feature", async () => {
    const weights = rows.map((_, row) => 1 + (row % 3));
    const withColumn = rows.map((home, row) => ({ ...home, weight: weights[row] }));
    const model = await train(withColumn, { ...plain, weights: "weight" });
    expect(model.predict(rows)).toEqual((await train(rows, { ...plain, weights })).predict(rows));
  });

  test("class weights are row weights, and balanced ones start at even odds", async () => {
    const skewed = labelled(300, (price) => (price > 3.3 ? "rare" : "usual"));
    const byClass = await train(skewed, { ...plain, classWeights: { rare: 4 } });
    const byRow = await train(skewed, { ...plain, weights: skewed.map(({ y }) => (y === "rare" ? 4 : 1)) });
    expect(byClass.predict(skewed)).toEqual(byRow.predict(skewed));
    const balanced = await train(skewed, { ...plain, classWeights: "balanced" });
    expect(balanced.predictOne(skewed[0], { rounds: 0 })).toBeCloseTo(0.5, 12);
  });
});
