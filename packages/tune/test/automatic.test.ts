import { train } from "@boostwood/core";
import { gblinear } from "@boostwood/gblinear";
import { gbtree } from "@boostwood/gbtree";
import { createModel, LEAF, matrix, validateModel } from "@boostwood/model";
import { logistic, objectiveFactories, resolveObjective, softmax } from "@boostwood/objectives";
import { describe, expect, test, vi } from "vitest";
import { blendModels } from "../src/automatic/blend.js";
import { chooseFolds } from "../src/automatic/effort.js";
import { trainAutomatically } from "../src/index.js";
import { makeRows, regression, rmse, smoothRows } from "./helpers.js";

const rows = smoothRows(200, 1);
const fresh = smoothRows(2000, 2);

test("beats a plain run, and its estimate holds on new rows", async () => {
  const onNote = vi.fn();
  const model = await trainAutomatically(rows, { ...regression, onNote });
  validateModel(model.data);
  const { estimate, settings } = model.data.training;
  expect(rmse(model, fresh)).toBeLessThan(0.95 * rmse(await train(rows, regression), fresh));
  expect(Math.abs(estimate.value / rmse(model, fresh) - 1)).toBeLessThan(0.12);
  expect(estimate.constant).toBeCloseTo(1.05, 0);
  expect(settings.blend.reduce((sum, { weight }) => sum + weight, 0)).toBeCloseTo(1);
  expect(model.rounds).toBe(settings.blend[0].rounds);
  expect(onNote).not.toHaveBeenCalled();
});

test("the seed alone decides the model", async () => {
  const options = [{}, { threads: 2, timeBudget: 1e6 }, { seed: 1 }];
  const [first, again, other] = await Promise.all(
    options.map((more) => trainAutomatically(rows.slice(0, 60), { ...regression, ...more })),
  );
  expect(again.predict(rows)).toEqual(first.predict(rows));
  expect(other.predict(rows)).not.toEqual(first.predict(rows));
});

test("what the user set is kept", async () => {
  const given = { maxDepth: 1, learningRate: 0.4, monotone: { a: -1 }, subsample: 1 };
  const model = await trainAutomatically(rows, { ...regression, ...given });
  const { settings } = model.data.training;
  expect(settings).toMatchObject(given);
  expect(settings.blend.flatMap(Object.keys).filter((name) => name in given)).toEqual([]);
  expect(model.data.trees.every(({ feature }) => feature.filter((index) => index === LEAF).length <= 2)).toBe(true);
  expect(model.predictOne({ a: 1, b: 0, c: 0 })).toBeLessThanOrEqual(model.predictOne({ a: 0, b: 0, c: 0 }));
});

test.each(
  Object.entries({
    DART: { mode: "dart", learningRate: 0.5 },
    "a forest": { mode: "forest" },
    GOSS: { sampling: "goss" },
    "depth-wise growth": { growth: "depthwise" },
    "linear leaves": { linearLeaves: true, learningRate: 0.5 },
    "interaction constraints": { interactions: [["a"], ["b"]] },
    "tiny weights": { weights: rows.map(() => 1e-6) },
    "another metric": { metrics: [resolveObjective("absolute").metric] },
  }),
)("works with %s", async (_, given) => {
  expect(rmse(await trainAutomatically(rows, { ...regression, earlyStopping: 3, ...given }), fresh)).toBeLessThan(0.65);
});

test("with validation rows, the estimate is the model's score on them", async () => {
  const model = await trainAutomatically(rows, { ...regression, validation: fresh });
  const { estimate, history } = model.data.training;
  expect(estimate.value).toBeCloseTo(rmse(model, fresh), 10);
  expect(history[0].values.indexOf(Math.min(...history[0].values)) + 1).toBe(model.rounds);
});

test("an earlier model's rounds are kept as they are", async () => {
  const initialModel = await train(rows, { ...regression, rounds: 3 });
  const model = await trainAutomatically(rows, { ...regression, initialModel });
  validateModel(model.data);
  expect(model.predict(rows, { rounds: 3 })[0]).toBeCloseTo(initialModel.predict(rows)[0], 12);
  expect(rmse(model, fresh)).toBeLessThan(0.5);
});

test("a blend predicts the weighted mean of its models", async () => {
  for (const booster of [gbtree, gblinear]) {
    const models = await Promise.all(
      [2, 7, 0].map((rounds) => train(rows.slice(10 * rounds), { ...regression, booster, rounds })),
    );
    const weights = [0.5, 0.3, 0.2];
    const blend = blendModels(
      models.map(({ data }) => data),
      weights,
    );
    validateModel(blend);
    const mean = models.reduce((sum, model, index) => sum + weights[index] * model.predictOne(fresh[0]), 0);
    expect(createModel(blend).predictOne(fresh[0])).toBeCloseTo(mean, 12);
  }
});

describe("stopping", () => {
  test("a spent time budget still gives a model", async () => {
    const model = await trainAutomatically(rows, { ...regression, timeBudget: 1e-9 });
    validateModel(model.data);
    expect(model.rounds).toBe(1);
  });

  test.each(["trying large random trees", "fitting"])('"stop" while %s keeps the best so far', async (wanted) => {
    const stages = [];
    const onRound = ({ stage }) => (stages.push(stage) && stage.startsWith(wanted) ? "stop" : undefined);
    const model = await trainAutomatically(rows, { ...regression, onRound });
    expect(stages.findIndex((stage) => stage.startsWith(wanted))).toBe(stages.length - 1);
    expect(rmse(model, fresh)).toBeLessThan(0.45);
  });

  test("a signal cancels", async () => {
    const controller = new AbortController();
    const options = { ...regression, signal: controller.signal, onRound: () => controller.abort() };
    await expect(trainAutomatically(rows, options)).rejects.toThrow("aborted");
  });
});

describe("hard tables", () => {
  test.each([gbtree, gblinear])(
    "labels that are noise give nearly a constant and a note, with $name",
    async (booster) => {
      const noise = makeRows(150, (random, row) => ({ a: random(), b: random(), y: row % 2 }));
      const onNote = vi.fn();
      const model = await trainAutomatically(noise, { ...regression, booster, objective: logistic(), onNote });
      expect(Math.max(...model.predict(noise).map((chance) => Math.abs(chance - 0.5)))).toBeLessThan(0.1);
      expect(onNote).toHaveBeenCalledWith(expect.stringContaining("no better than a constant"));
    },
  );

  test("20 rows with a class of one", async () => {
    const tiny = makeRows(20, (_, row) => ({ a: row, y: row === 19 ? "odd" : row < 10 ? "low" : "high" }));
    const model = await trainAutomatically(tiny, { ...regression, objective: softmax() });
    expect(model.classify([{ a: 2 }, { a: 14 }])).toEqual(["low", "high"]);
    expect(model.outputs).toBe(3);
  });

  test("one positive row", async () => {
    const rare = makeRows(50, (random, row) => ({ a: random(), y: row === 7 }));
    const chances = (await trainAutomatically(rare, { ...regression, objective: logistic() })).predict(rare);
    expect(chances.reduce((a, b) => a + b)).toBeCloseTo(1, 0);
  });

  test.each([1, 2, 3, 30])("%i rows of one label", async (count) => {
    const flat = makeRows(count, (random) => ({ a: random(), y: 4 }));
    expect((await trainAutomatically(flat, regression)).predictOne({ a: 0 })).toBeCloseTo(4, 12);
  });

  test.each([1e-9, 1e30])("labels of the size %d", async (scale) => {
    const scaled = (some) => some.map((row) => ({ ...row, y: row.y * scale }));
    expect(rmse(await trainAutomatically(scaled(rows), regression), scaled(fresh)) / scale).toBeLessThan(0.4);
  });

  test("groups stay whole", () => {
    const groupStarts = Int32Array.from({ length: 21 }, (_, group) => 7 * group);
    const targets = { rows: 140, labels: new Float64Array(140), labelColumns: 1, groupStarts };
    for (const { train, test } of [9000, 500].flatMap((budget) => chooseFolds(targets, budget, 0))) {
      const held = new Set(test.map((row) => row / 7));
      expect(train.some((row) => held.has(Math.floor(row / 7)))).toBe(false);
    }
  });
});

describe.each([gbtree, gblinear])("every objective learns with $name", (booster) => {
  const values = Float64Array.from({ length: 80 }, (_, row) => ((row * 37) % 80) / 80);
  const labelsFor = {
    regression: (value) => 1 + 3 * value,
    binary: (value) => Number(value > 0.5),
    probability: (value) => value,
    multiclass: (value) => Math.floor(3 * value),
    ranking: (value) => Math.floor(3 * value),
    survival: (value) => 1 + 3 * value,
  };
  test.each(Object.keys(objectiveFactories))("%s", async (name) => {
    const objective = resolveObjective(name);
    const labels = values.map(labelsFor[objective.task]);
    const groups = objective.task === "ranking" ? new Array(10).fill(8) : undefined;
    const options = { booster, objective, labels, groups, threads: 1, learningRate: 0.5, earlyStopping: 2 };
    const { value, constant } = (await trainAutomatically(matrix(values, { columns: 1 }), options)).data.training
      .estimate;
    expect((constant - value) * (objective.metric.direction === "minimize" ? 1 : -1)).toBeGreaterThan(0);
  });
});

test.each([
  [{ timeBudget: 0 }, '"timeBudget" must be'],
  [{ timeBudjet: 1 }, 'Did you mean "timeBudget"?'],
  [{ gossTop: 0.1 }, '"gossTop" applies only'],
])("refuses %j", async (given, message) => {
  await expect(trainAutomatically(rows, { ...regression, ...given })).rejects.toThrow(message);
});
