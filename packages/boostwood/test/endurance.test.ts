import { expect, test } from "vitest";
import { crossValidate, prepareDataset, saveModel, squared, train } from "../src/index.js";
import { homes, upTo } from "./homes.js";

// Enough rows that the work is shared between threads.
const rows = homes(40_000);
const plain = { target: "price", rounds: 6, threads: 2 };
const fileOf = async (...call) => Buffer.from(saveModel(await train(...call))).toString("base64");

test("eight runs at once, on data or on one prepared dataset, give the models that they give alone", async () => {
  const runs = upTo(8, (seed) => ({
    seed,
    rounds: 6,
    subsample: 0.8,
    maxBins: 32 << (seed % 2),
    threads: 1 + (seed % 3),
  }));
  const alone = [];
  for (const options of runs) alone.push(await fileOf(rows, { ...options, target: "price" }));
  // Waiting after each round makes the runs take turns.
  const onRound = () => new Promise(setImmediate);
  const dataset = prepareDataset(rows, { target: "price" });
  expect(await Promise.all(runs.map((options) => fileOf(rows, { ...options, target: "price", onRound })))).toEqual(
    alone,
  );
  expect(await Promise.all(runs.map((options) => fileOf(dataset, { ...options, onRound })))).toEqual(alone);
});

test("more threads than cores give the same model", async () => {
  expect(await fileOf(rows, { ...plain, threads: 1000 })).toBe(await fileOf(rows, { ...plain, threads: 1 }));
});

test.each([train, crossValidate])("an abort ends %o in that round, with its reason", async (run) => {
  const controller = new AbortController();
  const seen = [];
  const onRound = ({ round }) => seen.push(round) === 3 && controller.abort(new Error("enough"));
  await expect(run(rows, { ...plain, signal: controller.signal, onRound })).rejects.toThrow("enough");
  await expect(run(rows, { ...plain, signal: controller.signal, onRound })).rejects.toThrow("enough");
  expect(seen).toEqual([1, 2, 3]);
});

test("a timer can abort a run at any stage, and neither its neighbour nor its dataset suffers", async () => {
  const expected = await fileOf(rows, plain);
  const options = { rounds: 6, threads: 2 };
  for (const milliseconds of [0, 5, 50]) {
    const dataset = prepareDataset(rows, { target: "price" });
    const endless = train(dataset, { ...options, rounds: 1e9, signal: AbortSignal.timeout(milliseconds) });
    const neighbour = fileOf(dataset, options);
    await expect(endless).rejects.toMatchObject({ name: "TimeoutError" });
    expect([await neighbour, await fileOf(dataset, options)]).toEqual([expected, expected]);
  }
});

test("a callback or a plugin that throws fails its run alone", async () => {
  const expected = await fileOf(rows, plain);
  const fail = () => {
    throw new Error("broken");
  };
  const metrics = [{ name: "mine", direction: "minimize", evaluate: fail }];
  for (const fault of [{ onRound: fail }, { metrics }, { objective: { ...squared(), start: () => fail } }]) {
    await expect(train(rows, { ...plain, ...fault })).rejects.toThrow("broken");
    expect(await fileOf(rows, plain)).toBe(expected);
  }
});
