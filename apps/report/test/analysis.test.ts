import { evaluate, matrix, train } from "boostwood";
import { expect, test } from "vitest";
import { analyse } from "../src/index.js";
import { relabelled } from "./rows.js";

const quick = { target: "answer", rounds: 12, maxDepth: 2, learningRate: 0.3, threads: 1 };
const sum = (values) => values.reduce((a, b) => a + b, 0);
const areaUnder = (points) => sum(points.slice(1).map(([x, y], at) => ((x - points[at][0]) * (y + points[at][1])) / 2));

test("the ROC curve encloses the AUC, with weights too", async () => {
  const data = relabelled((amount) => amount > 4, 300);
  const model = await train(data, quick);
  for (const answers of [{}, { weights: data.map((_, row) => 1 + (row % 5)) }]) {
    const { fit, scores } = analyse(model, data, answers);
    expect(areaUnder(fit.roc[0].points)).toBeCloseTo(scores.auc, 10);
  }
});

test("calibration gives back the rates that the model was taught", async () => {
  const data = Array.from({ length: 400 }, (_, row) => ({ x: row % 2, answer: (row >> 1) % 10 < (row % 2 ? 9 : 2) }));
  const { fit } = analyse(await train(data, { ...quick, rounds: 60 }), data, {});
  expect(fit.calibration[0].points).toEqual([0.2, 0.9].map((rate) => [expect.closeTo(rate, 3), rate]));
});

test("the confusion matrix counts what classify says", async () => {
  const data = relabelled((amount) => `class ${Math.floor(amount / 2)}`);
  const model = await train(data, quick);
  const predicted = model.classify(data);
  const count = (actual, guess) =>
    data.filter(({ answer }, row) => answer === actual && predicted[row] === guess).length;
  const counts = model.classes.map((actual) => model.classes.map((guess) => count(actual, guess)));
  expect(analyse(model, data, {}).fit.confusion).toEqual({ names: model.classes, counts, pooled: 0 });
});

test("of many classes, the commonest are shown and no row is lost", async () => {
  const data = relabelled((amount, row) => (row % 2 ? "usual" : `class ${Math.floor(3 * amount)}`));
  const { fit, outputs } = analyse(await train(data, quick), data, {});
  expect(outputs).toHaveLength(6);
  expect(outputs[0].name).toBe("usual");
  expect(fit.confusion.names).toHaveLength(8);
  expect(sum(fit.confusion.counts.flat())).toBe(data.length);
});

test("a regression's findings agree with how the rows were made", async () => {
  const data = relabelled((amount) => amount);
  const model = await train(data, { ...quick, rounds: 40 });
  const { fit, rankings, shap, dependence } = analyse(model, data, {});

  const predictions = model.predict(data);
  expect(fit.residuals[0].dots).toEqual(
    data.map(({ answer }, row) => ({ actual: answer, predicted: predictions[row] })),
  );
  expect(sum(fit.residuals[0].bars.map(({ share }) => share))).toBeCloseTo(1, 12);

  expect(rankings.map(({ by }) => by)).toEqual(["gain", "permutation", "shap"]);
  for (const { features } of rankings)
    expect(features.map(({ feature }) => feature)).toEqual(["size", "shop", "noise"]);

  const { contributions, ranks } = shap[0].swarms[0];
  contributions.forEach((contribution, row) =>
    expect(Math.abs(contribution - 4 * (ranks[row] - 0.5))).toBeLessThan(0.5),
  );

  const shops = Object.fromEntries(dependence[1].values.map((shop, point) => [shop, dependence[1].lines[0][point]]));
  expect(shops.b - shops.a).toBeCloseTo(1, 0);
});

test("the learning curve is the recorded one, or else ends at the model's score", async () => {
  const data = relabelled((amount) => amount);
  const stopped = await train(data, { ...quick, rounds: 500, maxDepth: 6, validation: 0.2, earlyStopping: 5 });
  const { curves, kept } = analyse(stopped).learning;
  expect([curves[0].values, kept]).toEqual([stopped.data.training.history[0].values, stopped.rounds]);

  const plain = await train(data, quick);
  expect(analyse(plain, data, {}).learning.curves[0].values.at(-1)).toBe(evaluate(plain, data).rmse);
});

test("labels given as an array stay with their rows when those are thinned", async () => {
  const values = Float64Array.from({ length: 12_000 }, (_, row) => (row * 7919) % 2);
  const data = matrix(values, { columns: 1 });
  const labels = values.map((value) => 10 * value);
  const model = await train(data, { labels, objective: "squared", rounds: 30, learningRate: 0.5 });
  expect(analyse(model, data, { labels }).learning.curves[0].values.at(-1)).toBeLessThan(1e-6);
});

test("data without rows is refused", async () => {
  const model = await train(relabelled(Number), quick);
  expect(() => analyse(model, [], {})).toThrow("The data has no rows.");
});
