import { matrix } from "@boostwood/model";
import { describe, expect, test } from "vitest";
import { evaluate, prepareDataset, train } from "../src/index.js";
import { mse, plugins, squared, steps, stumps } from "./plugins.js";

const base = { ...plugins, target: "y" };
const ends = [{ x: 0 }, { x: 1 }];
/** Best fitted after two rounds at a rate of 0.5, when the predictions are 1.25 and 8.75. */
const nearer = [
  { x: 0, y: 1.25 },
  { x: 1, y: 8.75 },
];

describe("the loop", () => {
  test("starts at the intercept and adds each round", async () => {
    expect([...(await train(steps(), { ...base, rounds: 0 })).predict(ends)]).toEqual([5, 5]);
    expect([...(await train(steps(), { ...base, rounds: 2 })).predict(ends)]).toEqual([1.25, 8.75]);
    expect([...(await train(steps(), { ...base, rounds: 0, intercept: 7 })).predict(ends)]).toEqual([7, 7]);
  });

  test("early stopping keeps the best round and the whole history", async () => {
    const model = await train(steps(), { ...base, rounds: 50, validation: nearer, earlyStopping: 3 });
    expect(model.rounds).toBe(2);
    expect(model.data.training.settings.rounds).toBe(2);
    expect(model.data.training.history).toMatchObject([{ set: "validation", metric: "mse" }]);
    expect(model.data.training.history[0].values).toHaveLength(5);
    expect(evaluate(model, nearer, { metrics: [mse] })).toEqual({ mse: 0 });
  });

  test("early stopping follows the metric's direction", async () => {
    const fit = { name: "fit", direction: "maximize", evaluate: (scored) => -mse.evaluate(scored) };
    const model = await train(steps(), { ...base, rounds: 50, validation: nearer, earlyStopping: 3, metrics: [fit] });
    expect(model.rounds).toBe(2);
  });

  test("an undefined metric is never best, and is reported", async () => {
    const notes = [];
    const metrics = [{ name: "void", direction: "maximize", evaluate: () => NaN }];
    const options = { rounds: 6, validation: nearer, earlyStopping: 2, metrics, onNote: (note) => notes.push(note) };
    expect((await train(steps(), { ...base, ...options })).rounds).toBe(6);
    expect(notes).toEqual(['The metric "void" is undefined on the validation rows.']);
  });

  test("onRound sees every set and may stop the run", async () => {
    const seen = [];
    const model = await train(steps(), {
      ...base,
      rounds: 9,
      validation: [
        { data: nearer, name: "near" },
        { data: ends, labels: [0, 10] },
      ],
      trainingMetrics: true,
      onRound: async (progress) => (seen.push(progress) === 2 ? "stop" : undefined),
    });
    expect(model.rounds).toBe(2);
    expect(seen[1]).toEqual({
      round: 2,
      rounds: 9,
      scores: [
        { set: "near", metric: "mse", value: 0 },
        { set: "validation2", metric: "mse", value: 1.5625 },
        { set: "training", metric: "mse", value: 1.5625 },
      ],
    });
  });

  test("a timer can abort it, and the next run works", async () => {
    const endless = train(steps(), { ...base, rounds: 1e9, signal: AbortSignal.timeout(20) });
    await expect(endless).rejects.toMatchObject({ name: "TimeoutError" });
    expect((await train(steps(), { ...base, rounds: 1 })).rounds).toBe(1);
  });

  test("continuing gives the model of one longer run", async () => {
    const initialModel = await train(steps(), { ...base, rounds: 2 });
    const continued = await train(steps(), { ...base, rounds: 3, initialModel });
    const whole = await train(steps(), { ...base, rounds: 5 });
    expect(continued.data.trees).toEqual(whole.data.trees);
    expect(continued.data.roundEnds).toEqual([1, 2, 3, 4, 5]);
    const objective = { ...squared, transform: { type: "exp" } };
    await expect(train(steps(), { ...base, initialModel, objective })).rejects.toThrow(/"initialModel".*transform/);
  });

  test("offsets are part of the margins in training only", async () => {
    const rows = steps().map(({ x, y }) => ({ x, y: y + 100, known: 100 }));
    const model = await train(rows, { ...base, offsets: "known", rounds: 2 });
    expect([...model.predict(ends)]).toEqual([1.25, 8.75]);
    expect(evaluate(model, rows, { offsets: "known", metrics: [mse] }).mse).toBe(1.5625);
  });

  test("a share of the rows can be held out", async () => {
    const sizes = [];
    const metrics = [{ ...mse, evaluate: ({ targets }) => sizes.push(targets.rows) }];
    await train(steps(), { ...base, rounds: 1, validation: 0.25, trainingMetrics: true, metrics });
    expect(sizes).toEqual([5, 15]);
  });

  test("a prepared dataset keeps one cache for all its runs", async () => {
    const caches = [];
    const booster = { ...stumps, start: (context) => (caches.push(context.dataset.cache), stumps.start(context)) };
    const dataset = prepareDataset(steps(), { target: "y" });
    await train(dataset, { ...plugins, booster, rounds: 1 });
    const model = await train(dataset, { ...plugins, booster, rounds: 2, validation: nearer });
    expect(caches[0]).toBe(dataset.cache);
    expect(caches[1]).toBe(dataset.cache);
    expect([...model.predict(ends)]).toEqual([1.25, 8.75]);
    await expect(train(dataset, base)).rejects.toThrow(/"target" to prepareDataset/);
  });

  test("a run that overflows is an error, not a model", async () => {
    await expect(train(steps(), { ...base, learningRate: 1e200, rounds: 5 })).rejects.toThrow(/diverged/);
  });
});

describe("tiny weights", () => {
  const booster = { ...stumps, options: { ...stumps.options, l2: { ...stumps.options.l2, default: 1 } } };
  const options = { ...base, booster, rounds: 3 };
  const weights = new Array(20).fill(2 ** -20);

  test("give the model of weights of 1", async () => {
    const light = await train(steps(), { ...options, weights });
    expect(light.predict(ends)).toEqual((await train(steps(), options)).predict(ends));
  });

  test("refuse a limit that outweighs them all", async () => {
    await expect(train(steps(), { ...options, weights, l2: 1 })).rejects.toThrow(/"l2" is 1, but all the row weights/);
  });
});

test.each([
  [{ lerningRate: 0.1 }, 'Unknown option "lerningRate". Did you mean "learningRate"?'],
  [{ learningRate: NaN }, '"learningRate" must be a number above 0, but is NaN'],
  [{ learningRate: "0.1" }, 'but is "0.1"'],
  [{ learningRate: null }, "but is null"],
  [{ rounds: 2.5 }, '"rounds" must be an integer of at least 0, but is 2.5'],
  [{ threads: 0 }, '"threads"'],
  [{ earlyStopping: 5 }, '"earlyStopping" needs "validation"'],
  [{ validation: 1 }, '"validation" must be data, or a share'],
  [{ validation: [] }, "no rows in the validation data"],
  [{ validation: [{ x: 1, y: NaN }] }, 'The label "y" is missing in row 0 of the validation data'],
  [{ validation: [{ y: 1 }] }, '"x"'],
  [{ intercept: [1, 2] }, '"intercept" must be one finite number for each of 1 outputs'],
  [{ offsets: new Float64Array(40) }, '"offsets" needs 1 values a row'],
  [{ metrics: [] }, '"metrics"'],
  [{ objective: {} }, 'option "objective" has no "spec"'],
  [{ onRound: 3 }, '"onRound" must be a function'],
])("refuses %j", async (options, message) => {
  await expect(train(steps(), { ...base, ...options })).rejects.toThrow(message);
});

test("validation rows need labels of their own where training's came as an array", async () => {
  const data = matrix(Float32Array.of(0, 1), { columns: 1 });
  await expect(train(data, { ...plugins, labels: [0, 1], validation: data })).rejects.toThrow("pass { data, labels }");
});
