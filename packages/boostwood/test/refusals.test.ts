import { expect, test, vi } from "vitest";
import {
  crossValidate,
  evaluate,
  gbtree,
  localExecutor,
  logistic,
  prepareDataset,
  rmse,
  squared,
  train,
} from "../src/index.js";
import { homes } from "./homes.js";

const rows = [[1], [2], [3], [4]];
const labels = [0.5, 1, 2, 3];

test.each([
  [{ labels: [1, NaN, 2, 3] }, "label is missing in row 1"],
  [{ labels: [1, 2, null, 3] }, "label is missing in row 2"],
  [{ labels: [1, 2, 3, -Infinity] }, "label is -Infinity in row 3"],
  [{ labels: [1, 2] }, '"labels" has 2 entries, but the data has 4 rows'],
  [{ labels: ["a", "a", "a", "a"] }, "at least two classes"],
  [{ labels: [1, 2, -1, 0], objective: "poisson" }, "row 2"],
  [{ labels: [1, 2, 3, 0], objective: "gamma" }, "row 3"],
  [{ labels: [0.5, 2, 0, 1], objective: "logistic" }, "row 1"],
  [{ weights: [1, NaN, 1, 1] }, "weight is missing in row 1"],
  [{ weights: [1, 1, -1, 1] }, "weight is negative in row 2"],
  [{ weights: [0, 0, 0, 0] }, "Every weight is 0"],
  [{ labels: [0, 1, 0, 1], groups: [2, 1], objective: "lambdaRank" }, "add up to 3"],
  [{ labels: [0, 1, 0, 1], objective: "lambdaRank" }, "groups"],
  [{ maxDeph: 3 }, 'Unknown option "maxDeph". Did you mean "maxDepth"?'],
  [{ max_depth: 3 }, "maxDepth"],
  [{ maxDepth: 2.5 }, '"maxDepth" must be an integer'],
  [{ learningRate: NaN }, '"learningRate" must be a number above 0, but is NaN'],
  [{ monotone: { nowhere: 1 } }, '"monotone" refers to the column "nowhere"'],
  [{ booster: "gbtre" }, 'Did you mean "gbtree"?'],
  [{ booster: null }, '"booster" must be'],
  [{ booster: "gblinear", maxDepth: 3 }, '"maxDepth" is for the booster "gbtree"'],
  [{ objective: "squares" }, 'Unknown objective "squares"'],
  [{ objective: null }, "Unknown objective"],
  [{ objective: logistic }, "Call it: logistic()"],
  [{ metrics: ["rsme"] }, 'Unknown metric "rsme"'],
  [{ metrics: ["rmse", "rmse"] }, '"rmse" twice'],
  [{ signal: new AbortController() }, '"signal" must be an AbortSignal'],
  [{ initialModel: "model.bwm" }, '"initialModel" must be a model'],
  [{ validation: { data: [[1, 2]], labels: [1] } }, /2.*1|1.*2/],
  [{ validation: { data: rows, label: labels } }, 'Did you mean "labels"?'],
  [{ folds: 3 }, '"folds"'],
])("train refuses %o before any round", async (options, message) => {
  const onRound = vi.fn();
  await expect(train(rows, { labels, rounds: 2, onRound, ...options })).rejects.toThrow(message);
  expect(onRound).not.toHaveBeenCalled();
});

test.each([
  ["no rows", [], /no rows/],
  ["only the target", [{ y: 1 }, { y: 2 }], /no (feature|column)/i],
  ["a ragged row", [[1, 2], [1]], /row 1/i],
  ["a misspelt target", [{ x: 1, Y: 1 }], 'Did you mean "Y"?'],
  ["a file's name", "homes.csv", /must be/],
  ["nothing", undefined, /must be/],
])("train refuses %s as data", async (_, data, message) => {
  const target = Array.isArray(data?.[0]) ? 0 : "y";
  await expect(train(data, { target, rounds: 2 })).rejects.toThrow(message);
});

test("each call says what it needs when its options are missing", async () => {
  await expect(train(rows)).rejects.toThrow("The options are missing");
  await expect(crossValidate(rows)).rejects.toThrow("The options are missing");
  expect(() => prepareDataset(rows)).toThrow("The options are missing");
});

test.each([
  [{ folds: 1 }, '"folds" must be an integer of at least 2'],
  [{ folds: 5 }, "at least 5 rows, but got 4"],
  [{ foldBy: "grouped" }, '"groups"'],
  [{ foldBy: "plain", groups: [2, 2] }, "tear the groups apart"],
  [{ validation: 0.2 }, "does not go with folds"],
  [{ executor: "redis://127.0.0.1" }, '"executor" must be'],
])("crossValidate refuses %j", async (options, message) => {
  await expect(crossValidate(rows, { labels, folds: 2, ...options })).rejects.toThrow(message);
});

test.each([
  { objective: { ...squared(), intercept: () => Float64Array.of(0) } },
  { metrics: [{ ...rmse(), evaluate: () => 0 }] },
  { booster: { ...gbtree, start: (context) => gbtree.start(context) } },
])("a changed copy of a built-in runs here, but is not sent to workers as the built-in: %#", async (plugin) => {
  const options = { labels, folds: 2, rounds: 2 };
  const executor = { ...localExecutor };
  await expect(crossValidate(rows, { ...options, ...plugin, executor })).rejects.toThrow("needs a name of its own");
  expect((await crossValidate(rows, { ...options, ...plugin })).rounds).toEqual([2, 2]);
  const builtIns = { objective: squared(), metrics: [rmse()], booster: gbtree };
  expect(await crossValidate(rows, { ...options, ...builtIns, executor })).toEqual(await crossValidate(rows, options));
});

test("a model is continued and scored only on data that suits it", async () => {
  const data = homes(40);
  const initialModel = await train(data, { target: "town", rounds: 2 });
  const options = { target: "town", rounds: 2, initialModel };
  const strange = data.with(3, { ...data[3], town: "nowhere" });
  await expect(train(strange, options)).rejects.toThrow('"nowhere" in row 3 is not one of the classes');
  expect(() => evaluate(initialModel, strange)).toThrow('"nowhere" in row 3 is not one of the classes');
  await expect(train(data, { ...options, objective: "oneVsAll" })).rejects.toThrow("output transform");
  await expect(train([{ town: "town 1", size: 1, age: 1 }], options)).rejects.toThrow('"price"');
});
