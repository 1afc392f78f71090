import { describe, expect, test } from "vitest";
import { crossValidate, evaluate, explain, importance, loadModel, matrix } from "../src/index.js";
import { prepareDataset, saveModel, sparseMatrix, toTable, train } from "../src/index.js";
import { homes, labelled, largestGap, mean, upTo } from "./homes.js";

const [rows, others] = [homes(400), homes(200, 2)];
const plain = { target: "price", rounds: 20 };

test("every form of the same numbers trains the same trees, and is left as it was", async () => {
  const arrays = Object.freeze(upTo(200, (row) => Object.freeze([row % 7, row % 3 ? row / 4 : 0])));
  const labels = Object.freeze(arrays.map(([a, b]) => a * b + 0.5));
  const records = arrays.map(([a, b]) => Object.freeze({ a, b }));
  const view = Float32Array.from([9, ...arrays.flat()]).subarray(1);
  const indices = Int32Array.from(upTo(400, (index) => index % 2));
  const rowStarts = Int32Array.from(upTo(201, (row) => 2 * row));
  const forms = [
    records,
    toTable(records),
    matrix(view, { columns: 2 }),
    sparseMatrix({ values: view, indices, rowStarts, columns: 2 }),
  ];

  const expected = (await train(arrays, { labels, rounds: 10 })).predict(arrays);
  for (const data of forms) expect((await train(data, { labels, rounds: 10 })).predict(data)).toEqual(expected);
  expect([...view]).toEqual(arrays.flat());
});

describe("validation", () => {
  test("its curves are the scores of the model's first rounds, for any column order and categories", async () => {
    const reordered = others.map(({ price, town, age, size }, row) => ({ price, town: row ? town : "new", age, size }));
    const validation = [{ data: reordered, name: "test" }, { data: rows }];
    const model = await train(rows, { ...plain, validation, metrics: ["mae", "r2"] });
    const { history } = model.data.training;
    expect(history.map(({ set, metric }) => `${set} ${metric}`)).toEqual([
      "test mae",
      "test r2",
      "validation2 mae",
      "validation2 r2",
    ]);
    for (const { set, metric, values } of history) {
      const scoreAfter = (rounds) => evaluate(model, set === "test" ? reordered : rows, { rounds })[metric];
      expect(
        largestGap(
          values,
          upTo(20, (round) => scoreAfter(round + 1)),
        ),
      ).toBeLessThan(1e-9);
    }
  });

  test.each([
    ["logloss", Math.min],
    ["auc", Math.max],
  ])("early stopping on %s leaves the best rounds alone, everywhere", async (metric, best) => {
    const [seen, validation] = [1, 2].map((seed) => labelled(300, (price) => price > 2, seed));
    const options = { target: "y", learningRate: 0.3 };
    const stopped = await train(seen, { ...options, rounds: 500, validation, metrics: [metric], earlyStopping: 10 });
    const [{ values }] = stopped.data.training.history;
    expect(stopped.rounds).toBe(values.indexOf(best(...values)) + 1);
    expect(values).toHaveLength(stopped.rounds + 10);

    const exact = await train(seen, { ...options, rounds: stopped.rounds });
    for (const model of [stopped, loadModel(saveModel(stopped))]) {
      expect(model.predict(validation)).toEqual(exact.predict(validation));
      expect(explain(model, validation)).toEqual(explain(exact, validation));
      expect(importance(model)).toEqual(importance(exact));
    }
  });

  test('"stop" from onRound keeps the rounds so far', async () => {
    const stopped = await train(rows, { ...plain, onRound: async ({ round }) => round === 7 && "stop" });
    expect(saveModel(stopped)).toEqual(saveModel(await train(rows, { ...plain, rounds: 7 })));
  });
});

describe("offsets", () => {
  test("shift the labels of a squared loss", async () => {
    const offsets = rows.map((_, row) => row % 10);
    const shifted = rows.map((home, row) => ({ ...home, price: home.price + offsets[row] }));
    const model = await train(shifted, { ...plain, offsets });
    const expected = await train(rows, plain);
    expect(largestGap(model.predict(rows), expected.predict(rows))).toBeLessThan(1e-6);
    expect(evaluate(model, shifted, { offsets }).rmse).toBeCloseTo(evaluate(expected, rows).rmse, 6);
  });

  test("turn counts over different exposures into rates", async () => {
    const policies = upTo(200, (row) => {
      const [risky, years] = [row % 2, 1 + (row % 7)];
      return { risky, logYears: Math.log(years), claims: years * (risky ? 5 : 2) };
    });
    const options = { target: "claims", offsets: "logYears", objective: "poisson", rounds: 200 };
    const model = await train(policies, options);
    expect(largestGap(model.predict([{ risky: 0 }, { risky: 1 }]), [2, 5])).toBeLessThan(0.01);
    expect(model.predictOne({ risky: 1 }, { offsets: [Math.log(3)] })).toBeCloseTo(15, 1);
    const { predictions } = await crossValidate(policies, options);
    expect(
      largestGap(
        predictions,
        policies.map(({ claims }) => claims),
      ),
    ).toBeLessThan(0.1);
  });

  test("that a column held in training are read from it in scoring, never left out", async () => {
    const shifted = rows.map((home, row) => ({ ...home, base: row % 10, price: home.price + (row % 10) }));
    const model = loadModel(saveModel(await train(shifted, { ...plain, offsets: "base" })));
    expect(evaluate(model, shifted)).toEqual(evaluate(model, shifted, { offsets: "base" }));
    expect(() => evaluate(model, rows)).toThrow('"base"');
  });
});

describe("continuing a saved model", () => {
  test.each([
    ["numbers", (price) => price, {}],
    ["classes", (price) => ["low", "fair", "high"][Math.min(2, Math.floor(Math.abs(price)))], {}],
    ["counts", (price) => Math.round(price * price), { objective: "poisson" }],
  ])("of %s gives the model of one longer run", async (_, label, objective) => {
    const data = labelled(400, label);
    const options = { target: "y", subsample: 0.7, colsampleByTree: 0.7 };
    const initialModel = loadModel(saveModel(await train(data, { ...options, ...objective, rounds: 8 })));
    const continued = await train(data, { ...options, initialModel, rounds: 12 });
    const whole = await train(data, { ...options, ...objective, rounds: 20 });
    expect([initialModel.rounds, continued.rounds]).toEqual([8, 20]);
    expect(largestGap(continued.predict(data), whole.predict(data))).toBeLessThan(1e-9);
  });

  test("keeps its booster unless another is named", async () => {
    const initialModel = await train(rows, { ...plain, booster: "gblinear" });
    expect((await train(rows, { ...plain, initialModel })).data.trees).toHaveLength(0);
    expect((await train(rows, { ...plain, initialModel, booster: "gbtree" })).data.trees).toHaveLength(20);
  });

  test("on other rows, with other categories, keeps the first rounds and improves on those rows", async () => {
    const initialModel = await train(rows, plain);
    const later = others.map((home, row) => ({
      ...home,
      town: row % 4 ? home.town : "new",
      price: home.price + home.size,
    }));
    const continued = await train(later, { ...plain, initialModel });
    expect(continued.predict(later, { rounds: 20 })).toEqual(initialModel.predict(later));
    expect(evaluate(continued, later).rmse).toBeLessThan(evaluate(initialModel, later).rmse / 2);
  });
});

test("a prepared dataset gives the models of the raw data, whatever ran on it before", async () => {
  const dataset = prepareDataset(rows, { target: "price" });
  for (const options of [
    {},
    { maxBins: 8 },
    { objective: "huber" },
    { validation: 0.25 },
    { maxBins: 8, maxDepth: 2 },
    {},
  ]) {
    expect(saveModel(await train(dataset, { rounds: 20, ...options }))).toEqual(
      saveModel(await train(rows, { ...plain, ...options })),
    );
  }
  expect(await crossValidate(dataset, { rounds: 20 })).toEqual(await crossValidate(rows, plain));
});

describe("cross-validation", () => {
  test("scores each row by a model that has not seen it", async () => {
    const noise = rows.map(({ size }, row) => ({ size, price: others[row % 200].price + others[row >> 1].size }));
    const options = { ...plain, rounds: 100, metrics: ["r2"] };
    expect(evaluate(await train(noise, options), noise).r2).toBeGreaterThan(0.3);
    expect((await crossValidate(noise, options)).scores[0].mean).toBeLessThan(0);
  });

  test("the out-of-fold predictions give the mean score", async () => {
    const { scores, predictions } = await crossValidate(rows, { ...plain, metrics: ["mae"] });
    expect(mean(rows.map(({ price }, row) => Math.abs(price - predictions[row])))).toBeCloseTo(scores[0].mean, 10);
  });

  test("grouped folds keep a patient's visits from vouching for each other", async () => {
    const visits = upTo(400, (row) => ({
      patient: row % 40,
      size: rows[row % 40].size,
      price: others[row % 40].price,
    }));
    const options = { ...plain, rounds: 60, metrics: ["r2"] };
    expect((await crossValidate(visits, options)).scores[0].mean).toBeGreaterThan(0.9);
    expect((await crossValidate(visits, { ...options, groups: "patient" })).scores[0].mean).toBeLessThan(0.1);
  });

  test("time folds never see the future", async () => {
    const days = upTo(120, (day) => ({ day, price: day + 0.5 }));
    const { predictions } = await crossValidate(days, { ...plain, rounds: 100, foldBy: "time" });
    expect(predictions.subarray(0, 20).every(Number.isNaN)).toBe(true);
    expect(days.slice(20).every(({ day }) => predictions[day] < day - (day % 20))).toBe(true);
  });

  test("stratified folds each get a rare class", async () => {
    const rare = rows.map(({ size }, row) => ({ size, y: row % 80 === 0 }));
    const { scores } = await crossValidate(rare, { target: "y", rounds: 2, metrics: ["auc"] });
    expect(scores[0].folds.every(Number.isFinite)).toBe(true);
  });

  test("the seed deals the folds", async () => {
    const [first, again, other] = await Promise.all([1, 1, 2].map((seed) => crossValidate(rows, { ...plain, seed })));
    expect(again).toEqual(first);
    expect(other.scores).not.toEqual(first.scores);
  });
});
