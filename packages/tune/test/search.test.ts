import { crossValidate, localExecutor, seededRandom, train } from "@boostwood/core";
import { gbtree } from "@boostwood/gbtree";
import { squared } from "@boostwood/objectives";
import { expect, test } from "vitest";
import { tune } from "../src/index.js";

const random = seededRandom(3);
/** Only trees of depth 2 or more can learn the product. */
const rows = Array.from({ length: 300 }, () => {
  const [a, b, noise] = [random() - 0.3, random() - 0.3, random()];
  return { a, b, noise, y: 10 * a * b + random() / 10 };
});
const base = { booster: gbtree, objective: squared(), target: "y", threads: 1 };

test("a small grid is searched whole, and scored as cross-validation scores it", async () => {
  const space = { maxDepth: [1, 3], learningRate: [0.01, 0.3] };
  const { trials, best, model } = await tune(rows, { ...base, space, rounds: 30, prune: false });
  expect(trials).toHaveLength(4);
  expect(best).toEqual({ maxDepth: 3, learningRate: 0.3, rounds: 30 });
  for (const { settings, score } of trials) {
    expect(score).toBe((await crossValidate(rows, { ...base, ...settings, rounds: 30 })).scores[0].mean);
  }
  expect(model.data.trees).toEqual((await train(rows, { ...base, ...best })).data.trees);
});

test("the usual space leaves out what is set or ruled out, and weak trials are dropped early", async () => {
  const reported = [];
  const options = {
    ...base,
    learningRate: 0.3,
    sampling: "goss",
    trials: 12,
    onTrial: (trial) => reported.push(trial),
  };
  const { trials } = await tune(rows, options);
  expect(Object.keys(trials[0].settings)).toEqual([
    "maxDepth",
    "minChildWeight",
    "l2",
    "colsampleByNode",
    "extraTrees",
  ]);
  expect([trials[0].folds, trials.at(-1).folds]).toEqual([5, 1]);
  expect(trials[0].rounds).toBeLessThan(2000);
  expect(new Set(reported)).toEqual(new Set(trials));
  expect(trials).toHaveLength(12);
});

test("the order in which jobs finish changes nothing", async () => {
  const erratic = {
    open(experiment) {
      const runner = localExecutor.open(experiment);
      const run = async (job) => {
        await new Promise((resolve) => setTimeout(resolve, 10 * random()));
        return runner.run(JSON.parse(JSON.stringify(job)), { threads: 1 });
      };
      return { ...runner, run };
    },
  };
  const space = { maxDepth: { min: 1, max: 4 }, l2: { min: 0.1, max: 100, log: true }, rounds: [5, 10] };
  const options = { ...base, space, trials: 10, folds: 3 };
  expect((await tune(rows, { ...options, executor: erratic })).trials).toEqual((await tune(rows, options)).trials);
});

test.each([
  [{ space: { maxDept: [1] } }, 'Did you mean "maxDepth"?'],
  [{ space: { maxDepth: [] } }, 'space for "maxDepth"'],
  [{ space: { maxDepth: 3 } }, 'space for "maxDepth"'],
  [{ space: { l2: { min: 0, max: 1, log: true } } }, "min above 0"],
  [{ space: { subsample: { min: 0.5, max: 2 } } }, '"subsample" must be'],
  [{ space: { l2: [1] }, l2: 2 }, 'both set and in "space"'],
  [{ space: { gossTop: [0.1] } }, '"gossTop" applies only'],
  [{ space: {} }, "nothing to search"],
  [{ trials: 0 }, '"trials"'],
])("refuses %j", async (options, message) => {
  await expect(tune(rows, { ...base, ...options })).rejects.toThrow(message);
});
