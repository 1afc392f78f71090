import { matrix } from "@boostwood/model";
import { describe, expect, test } from "vitest";
import { prepareDataset, splitValidation } from "../src/index.js";
import { forTask } from "./plugins.js";

const rowsOf = (count) => Array.from({ length: count }, (_, row) => [row]);
const prepare = (labels, options = {}) => prepareDataset(rowsOf(labels.length), { labels, ...options });
const cycle = (values, count) => Array.from({ length: count }, (_, row) => values[row % values.length]);
const upTo = (count) => Array.from({ length: count }, (_, value) => value);

describe("the task", () => {
  test.each([
    ["text", ["b", "a", "b"], "binary", ["a", "b"]],
    ["booleans", [true, false], "binary", [false, true]],
    ["-1 and 1", [1, -1], "binary", [-1, 1]],
    ["1 and 2", [2, 1], "binary", [1, 2]],
    ["a few codes", cycle([3, 1, 2], 9), "multiclass", [1, 2, 3]],
    ["many even codes", cycle(upTo(26), 260), "multiclass", upTo(26)],
    ["odd words", ["__proto__", "10", "2", 1, "1"], "multiclass", [1, "1", "10", "2", "__proto__"]],
    ["codes with leading zeros", ["007", "123", "010"], "multiclass", ["007", "010", "123"]],
    ["fractions", [0.5, 1], "regression", undefined],
    ["distinct whole numbers", [1, 2, 3, 4, 5], "regression", undefined],
    ["prices", cycle([100, 250, 900], 30), "regression", undefined],
    ["counts with a long tail", [...cycle([0, 1, 2], 300), ...upTo(30)], "regression", undefined],
    ["text that spells measurements", ["1.5", "2.25", "7"], "regression", undefined],
    ["a constant", [4, 4], "regression", undefined],
  ])("for %s", (_, labels, task, classes) => {
    const dataset = prepare(labels);
    expect(dataset.task).toBe(task);
    expect(dataset.targets.classes).toEqual(classes);
    const decoded = Array.from(dataset.targets.labels, (label) => classes?.[label] ?? label);
    expect(decoded).toEqual(classes ? labels : labels.map(Number));
  });

  test("follows the objective, `classes`, or a target listed as categorical", () => {
    expect([...prepare([1e9, 1e9 + 1], { objective: forTask("regression") }).targets.labels]).toEqual([1e9, 1e9 + 1]);
    expect([...prepare(["b", "a"], { classes: ["c", "b", "a"] }).targets.labels]).toEqual([1, 2]);
    const records = [100, 250, 900].map((y) => ({ x: 1, y }));
    expect(prepareDataset(records, { target: "y", categorical: ["y"] }).targets.classes).toEqual([100, 250, 900]);
  });

  test("soft labels stay as they are", () => {
    const { targets } = prepare([0.25, 1], { objective: forTask("probability") });
    expect([[...targets.labels], targets.classes]).toEqual([[0.25, 1], undefined]);
  });

  test("one label of a usual pair still makes two classes", () => {
    expect(prepare([1, 1], { objective: forTask("binary") }).targets).toMatchObject({ classes: [0, 1] });
    expect([...prepare([true, true]).targets.labels]).toEqual([1, 1]);
  });
});

test("several targets come as columns, rows or names", () => {
  const expected = [1, 2, 3, 4, 5, 6];
  expect([
    ...prepareDataset(rowsOf(3), {
      labels: [
        [1, 2, 3],
        [4, 5, 6],
      ],
    }).targets.labels,
  ]).toEqual(expected);
  expect([
    ...prepareDataset(rowsOf(3), {
      labels: [
        [1, 4],
        [2, 5],
        [3, 6],
      ],
    }).targets.labels,
  ]).toEqual(expected);
  const records = [1, 2, 3].map((a) => ({ x: 0, a, b: a + 3 }));
  expect([...prepareDataset(records, { target: ["a", "b"] }).targets.labels]).toEqual(expected);
});

test("rows of weight 0 change nothing", () => {
  const kept = [
    { c: "p", y: "no", w: 1 },
    { c: "q", y: "yes", w: 2 },
  ];
  const padded = [{ c: "ghost", y: "maybe", w: 0 }, kept[0], { c: "q", y: null, w: 0 }, kept[1]];
  const [a, b] = [kept, padded].map((rows) => prepareDataset(rows, { target: "y", weights: "w" }));
  expect([b.schema, b.features, b.targets]).toEqual([a.schema, a.features, a.targets]);
  expect(a.schema.features.map(({ name }) => name)).toEqual(["c"]);
});

test("class weights multiply row weights", () => {
  const labels = ["a", "a", "a", "b"];
  expect([...prepare(labels, { classWeights: "balanced" }).targets.weights]).toEqual([1, 1, 1, 3]);
  expect([...prepare(labels, { classWeights: { a: 2 }, weights: [1, 2, 3, 4] }).targets.weights]).toEqual([2, 4, 6, 4]);
  expect([...prepare([0, 1], { classWeights: { 1: 5 } }).targets.weights]).toEqual([1, 5]);
});

test("groups come as sizes or ids, and scattered rows are brought together", () => {
  const labels = [0.5, 1.5, 2.5, 3.5];
  expect([...prepare(labels, { groups: [3, 1] }).targets.groupStarts]).toEqual([0, 3, 4]);
  const { targets, features } = prepare(labels, { groups: ["q", "r", "q", "r"], weights: [1, 2, 3, 4] });
  expect([...targets.groupStarts]).toEqual([0, 2, 4]);
  expect([...targets.labels]).toEqual([0.5, 2.5, 1.5, 3.5]);
  expect([...targets.weights]).toEqual([1, 3, 2, 4]);
  expect([...features.values]).toEqual([0, 2, 1, 3]);
});

test("a numeric matrix is not copied, and frozen arrays and views are read as they are", () => {
  const data = matrix(new Float32Array(8).subarray(2), { columns: 2 });
  const labels = Float64Array.of(9, 0.5, 1.5, 2.5).subarray(1);
  const dataset = prepareDataset(data, { labels, weights: Object.freeze([1, 2, 3]) });
  expect(dataset.features.values).toBe(data.values);
  expect([...dataset.targets.labels]).toEqual([0.5, 1.5, 2.5]);
});

test("a column of ids is left out with a note, unless it is listed as categorical", () => {
  const records = upTo(30).map((row) => ({ id: `n${row}`, x: row, y: row / 7 }));
  const notes = [];
  const { schema } = prepareDataset(records, { target: "y", onNote: (note) => notes.push(note) });
  expect(schema.features.map(({ name }) => name)).toEqual(["x"]);
  expect(notes).toEqual([expect.stringContaining('"id"')]);
  expect(prepareDataset(records, { target: "y", categorical: ["id"] }).schema.features).toHaveLength(2);
});

test("validation rows are read with the training schema and classes", () => {
  const training = prepareDataset(
    [
      { c: "p", n: 1, y: "no" },
      { c: "q", n: 2, y: "yes" },
    ],
    { target: "y" },
  );
  const [{ dataset }] = splitValidation(training, {
    validation: [
      { y: "yes", n: 5, c: "q" },
      { y: "yes", n: 6, c: "new" },
    ],
  }).validation;
  expect([...dataset.features.values]).toEqual([1, 5, NaN, 6]);
  expect([...dataset.targets.labels]).toEqual([1, 1]);
  expect(() => splitValidation(training, { validation: [{ c: "p", n: 1, y: "eh" }] })).toThrow(
    /"eh" in row 0 of the validation data/,
  );
});

test.each([
  [{ labels: [1, NaN, 2] }, "The label is missing in row 1"],
  [{ labels: [1, 2, null] }, "The label is missing in row 2"],
  [{ labels: ["a", undefined, "b"] }, "The label is missing in row 1"],
  [{ labels: [1, 2, Infinity] }, "The label is Infinity in row 2"],
  [{ labels: [1, 2, NaN], weights: [0, 1, 1] }, "missing in row 2"],
  [{ labels: [1, 2] }, '"labels" has 2 entries, but the data has 3 rows'],
  [{ labels: undefined }, "nothing to predict"],
  [{ target: 0 }, "given twice"],
  [{ labels: undefined, target: "f1" }, '"target" refers to the column "f1"'],
  [{ labels: ["a", "a", "a"] }, "at least two classes"],
  [{ labels: [0, 1, 2], objective: forTask("probability") }, "for two classes"],
  [{ labels: [0.5, 1, 2], objective: forTask("probability") }, "from 0 to 1, but row 2 has 2"],
  [{ labels: [0, 0.5, 2], objective: forTask("multiclass") }, "row 1 has 0.5"],
  [{ labels: [1, "n/a", 2], objective: forTask("regression") }, 'row 1 has "n/a"'],
  [{ weights: [1, null, 1] }, "The weight is missing in row 1"],
  [{ weights: [1, Infinity, 1] }, "The weight is Infinity in row 1"],
  [{ weights: [1, 1, -1] }, "negative in row 2"],
  [{ weights: [0, 0, 0] }, "Every weight is 0"],
  [{ groups: [1, 1] }, "add up to 2"],
  [{ groups: ["a", null, "b"] }, "The group is missing in row 1"],
  [{ offsets: [0, NaN, 0] }, "The offset is missing in row 1"],
  [{ classWeights: { 7: 2 } }, 'names "7"'],
  [{ classWeights: { 1: -2 } }, "must be above 0"],
  [{ classWeights: "balanced", objective: forTask("regression") }, "needs classes"],
  [{ categorical: "f0" }, '"categorical" must be a list'],
  [{ ignore: [4] }, '"ignore" refers to the column 4'],
])("refuses %j", (options, message) => {
  expect(() => prepareDataset(rowsOf(3), { labels: [0, 1, 1], ...options })).toThrow(message);
});

test("a stray word or a label for every row is not taken for classes", () => {
  expect(() => prepare([...upTo(40).map((row) => row / 3), "n/a"])).toThrow('row 40 has "n/a"');
  expect(() => prepare(upTo(100).map((row) => `name ${row}`))).toThrow("too many for classes");
});
