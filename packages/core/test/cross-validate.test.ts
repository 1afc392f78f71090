import fc from "fast-check";
import { expect, test } from "vitest";
import { crossValidate, holdOut, localExecutor, makeFolds, prepareDataset, train } from "../src/index.js";
import { mse, plugins } from "./plugins.js";

const upTo = (count) => Array.from({ length: count }, (_, value) => value);
const targetsOf = (labels, options = {}) =>
  prepareDataset(
    labels.map(() => [0]),
    { labels, ...options },
  ).targets;
const classLists = fc
  .array(fc.constantFrom("a", "b", "c"), { minLength: 6, maxLength: 60 })
  .map((rest) => ["a", "b", ...rest]);

test("folds partition the rows, and stratified ones share each class evenly", () => {
  fc.assert(
    fc.property(classLists, fc.integer({ min: 2, max: 6 }), fc.integer(), (labels, count, seed) => {
      const folds = makeFolds(targetsOf(labels), { folds: count, seed });
      expect(folds.flatMap(({ test }) => [...test]).sort((a, b) => a - b)).toEqual(upTo(labels.length));
      for (const { train, test } of folds)
        expect([...train]).toEqual(upTo(labels.length).filter((row) => !test.includes(row)));
      for (const label of "abc") {
        const counts = folds.map(({ test }) => test.filter((row) => labels[row] === label).length);
        expect(Math.max(...counts) - Math.min(...counts)).toBeLessThanOrEqual(1);
      }
    }),
    { seed: 1 },
  );
});

test("no group is on both sides, and neither side is empty", () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 2, max: 9 }), { minLength: 4 }), fc.integer(), (sizes, seed) => {
      const ids = sizes.flatMap((size, group) => new Array(size).fill(group));
      const targets = targetsOf(
        ids.map(() => 0.5),
        { groups: sizes },
      );
      const folds = [undefined, "time"].flatMap((foldBy) => makeFolds(targets, { folds: 3, seed, foldBy }));
      for (const { train, test } of [...folds, holdOut(targets, 0.2, seed)]) {
        const tested = new Set(Array.from(test, (row) => ids[row]));
        expect(train.some((row) => tested.has(ids[row]))).toBe(false);
        expect(Math.min(train.length, test.length)).toBeGreaterThan(0);
      }
    }),
    { seed: 1 },
  );
});

test("time folds only look back", () => {
  const folds = makeFolds(targetsOf(upTo(6)), { folds: 2, foldBy: "time" });
  expect(folds.map(({ train, test }) => [[...train], [...test]])).toEqual([
    [
      [0, 1],
      [2, 3],
    ],
    [
      [0, 1, 2, 3],
      [4, 5],
    ],
  ]);
});

const rows = upTo(30).map((row) => ({ x: row % 2, y: (row % 2) + Math.sin(row) }));
const options = { ...plugins, target: "y", rounds: 4 };

test("each fold's score and predictions are those of a run without its rows", async () => {
  const result = await crossValidate(rows, { ...options, folds: 3, seed: 7 });
  const folds = makeFolds(prepareDataset(rows, { target: "y" }).targets, { folds: 3, seed: 7 });
  for (const [index, fold] of folds.entries()) {
    const [fitted, validation] = [fold.train, fold.test].map((list) => Array.from(list, (row) => rows[row]));
    const model = await train(fitted, { ...options, validation });
    expect(result.scores[0].folds[index]).toBe(model.data.training.history[0].values[3]);
    expect(Array.from(fold.test, (row) => result.predictions[row])).toEqual([...model.predict(validation)]);
  }
});

test("jobs survive a copy, and their order does not matter", async () => {
  const backwards = {
    open({ plugins, ...rest }) {
      const runner = localExecutor.open({ ...structuredClone(rest), plugins });
      const run = async (job) => {
        await new Promise((resolve) => setTimeout(resolve, 20 - 4 * job.fold));
        return structuredClone(await runner.run(JSON.parse(JSON.stringify(job)), { threads: 1 }));
      };
      return { ...runner, run };
    },
  };
  expect(await crossValidate(rows, { ...options, executor: backwards })).toEqual(await crossValidate(rows, options));
});

test("a fold where the metric is undefined is reported and left out of the mean", async () => {
  let calls = 0;
  const notes = [];
  const metrics = [{ ...mse, evaluate: () => [NaN, 1, 3][calls++] }];
  const { scores } = await crossValidate(rows, {
    ...options,
    rounds: 1,
    folds: 3,
    metrics,
    onNote: (note) => notes.push(note),
  });
  expect(scores[0]).toMatchObject({ mean: 2, folds: [NaN, 1, 3] });
  expect(notes).toEqual(['The metric "mse" is undefined on 1 of 3 folds.']);
});

test.each([
  [{ folds: 31 }, "needs at least 31 rows"],
  [{ folds: 1 }, '"folds" must be an integer of at least 2'],
  [{ foldBy: "grouped" }, 'need the option "groups"'],
  [{ foldBy: "plain", groups: [15, 15] }, "tear the groups apart"],
  [{ validation: 0.2 }, '"validation" does not go with folds'],
])("refuses %j", async (bad, message) => {
  await expect(crossValidate(rows, { ...options, ...bad })).rejects.toThrow(message);
});
