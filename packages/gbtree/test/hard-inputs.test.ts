import { matrix } from "@boostwood/model";
import { logistic, softmax } from "@boostwood/objectives";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { branchesOf, column, fit, fixedDerivatives, leavesOf, MEMORIZE, range, rmse, seeded } from "./helpers.js";

const thresholdsOf = (model) => [
  ...new Set(model.data.trees.flatMap((tree) => [...tree.threshold].filter((_, node) => tree.feature[node] >= 0))),
];

describe("labels", () => {
  const rows = column(range(200));
  const step = range(200, (row) => +(row >= 100));

  test("one label of 1e9 does not erase the others", async () => {
    const model = await fit(rows, step.with(0, 1e9), { rounds: 60, learningRate: 0.5, l2: 0 });
    expect(rmse(model.predict(rows).slice(1), step.slice(1))).toBeLessThan(1e-3);
  });

  test("a step of 1 on top of 1e9 is learned", async () => {
    const labels = step.map((label) => label + 1e9);
    expect(rmse((await fit(rows, labels)).predict(rows), labels)).toBeLessThan(1e-3);
  });

  test.each([1e-9, 1e30, 1e-60, 1e150])("labels times %s give predictions times that", async (scale) => {
    const labels = range(200, (row) => Math.sin(row / 9));
    const plain = (await fit(rows, labels, { rounds: 20 })).predict(rows);
    const scaled = (
      await fit(
        rows,
        labels.map((label) => label * scale),
        { rounds: 20 },
      )
    ).predict(rows);
    expect(
      rmse(
        scaled.map((value) => value / scale),
        plain,
      ),
    ).toBeLessThan(1e-9);
  });

  test("a constant label, or one row, gives a constant", async () => {
    expect([
      ...(
        await fit(
          rows,
          step.map(() => 7),
        )
      ).predict([[3], [NaN]]),
    ]).toEqual([7, 7]);
    expect([...(await fit([[1, 2]], [5])).predict([[9, 9]])]).toEqual([5]);
  });

  test.each([logistic(), softmax()])("perfect separation with no penalty stays finite", async (objective) => {
    const model = await fit(rows, step, { objective, rounds: 1500, learningRate: 1, l2: 0, minChildWeight: 0 });
    expect(model.predictMargin(rows).every(Number.isFinite)).toBe(true);
    expect([...model.classify(rows)]).toEqual(step);
  });

  test("a positive rate of 1e-4 survives samples with no positive", async () => {
    const many = column(range(20_000, (row) => row % 97));
    const labels = range(20_000, (row) => +(row % 10_000 === 5));
    const model = await fit(many, labels, { objective: logistic(), subsample: 0.1, rounds: 30 });
    expect(model.predict(many).every((chance) => chance > 1e-7 && chance < 1e-2)).toBe(true);
  });

  test("rows of weight 0 change nothing, bins included", async () => {
    const weights = range(600, (row) => +(row < 200));
    const padded = await fit(
      column(range(600, (row) => (row < 200 ? row : row / 7))),
      range(600, (row) => step[row] ?? 50),
      { weights, maxBins: 16 },
    );
    expect(padded.data.trees).toEqual((await fit(rows, step, { maxBins: 16 })).data.trees);
  });

  test.each([
    [NaN, 1],
    [Infinity, 1],
    [1, NaN],
    [1, -1],
  ])("a gradient of %s with a hessian of %s is an error", async (g, h) => {
    const objective = fixedDerivatives(step.with(199, g), step.map(() => 1).with(199, h));
    await expect(fit(rows, step, { objective })).rejects.toThrow(/not finite, or a negative hessian/);
  });
});

describe("features", () => {
  test.each([
    ["timestamps and large ids", [1.7e9, 1.7e9 + 1, 1.7e9 + 2, 2 ** 24, 2 ** 24 + 1, 2 ** 53]],
    ["adjacent doubles", [1, 1 + 2 ** -52, 1 + 2 ** -51, 1 - 2 ** -53]],
    ["extremes", [-Infinity, -Number.MAX_VALUE, -1e308, -5e-324, 0, 5e-324, 1e-323, 1e308, Number.MAX_VALUE, Infinity]],
    ["only infinities and missing", [-Infinity, Infinity, NaN]],
    ["one value and missing", [4, NaN]],
  ])("%s stay apart", async (_, values) => {
    const labels = range(values.length);
    expect(rmse((await fit(column(values), labels, MEMORIZE)).predict(column(values)), labels)).toBeLessThan(1e-9);
  });

  test("any distinct doubles stay apart", async () => {
    const distinct = fc.uniqueArray(fc.double(), {
      minLength: 1,
      maxLength: 255,
      size: "max",
      comparator: "SameValueZero",
    });
    const property = fc.asyncProperty(distinct, async (values) => {
      const labels = range(values.length);
      expect(rmse((await fit(column(values), labels, MEMORIZE)).predict(column(values)), labels)).toBeLessThan(1e-8);
    });
    await fc.assert(property, { seed: 2, numRuns: 60 });
  });

  test("a row predicts the same after rounding to float32", async () => {
    const values = range(100, (row) => (2 * row - 99) / 10);
    const model = await fit(column(values), range(100), MEMORIZE);
    const between = range(200, (row) => (row - 100) / 10);
    expect(model.predict(column(between.map(Math.fround)))).toEqual(model.predict(column(between)));
  });

  test("-0 equals 0", async () => {
    expect([...(await fit(column([0, -0]), [0, 2], MEMORIZE)).predict(column([0, -0]))]).toEqual([1, 1]);
  });

  test("constant and all-missing columns keep their index and are never split on", async () => {
    const model = await fit(
      range(50, (row) => [3, NaN, row]),
      range(50),
      { rounds: 5 },
    );
    expect(new Set(model.data.trees.flatMap((tree) => branchesOf(tree).flat()))).toEqual(new Set([2]));
    expect([
      ...(
        await fit(
          range(4, () => [3, NaN]),
          [1, 2, 3, 6],
        )
      ).predict([[0, 0]]),
    ]).toEqual([3]);
  });

  test("tied columns go to the first", async () => {
    const model = await fit(
      range(300, (row) => range(20, () => row)),
      range(300, Math.sin),
      { rounds: 5, threads: 2 },
    );
    expect(new Set(model.data.trees.flatMap((tree) => branchesOf(tree).flat()))).toEqual(new Set([0]));
  });

  test("rare values beside a dominant one get their own bins", async () => {
    const values = Float64Array.from(range(100_000, (row) => (row % 1000 === 7 ? row : 0)));
    const data = matrix(values, { columns: 1 });
    expect(rmse((await fit(data, values, MEMORIZE)).predict(data), values)).toBeLessThan(1e-4);
  });

  test.each([1000, 100_000])("%i values are cut at weighted quantiles", async (count) => {
    const values = range(count, (row) => (row + 0.5) / count);
    const weights = values.map((value) => (value < 0.5 ? 3 : 1));
    const model = await fit(column(values), values, { ...MEMORIZE, weights, maxBins: 8 });
    const expected = [1 / 12, 2 / 12, 3 / 12, 4 / 12, 5 / 12, 0.5, 0.75];
    expect(rmse(thresholdsOf(model).sort(), expected)).toBeLessThan(0.005);
  });

  test("a column's own bin limit holds", async () => {
    const model = await fit(column(range(100)), range(100), { ...MEMORIZE, maxBinsByColumn: { f0: 4 } });
    expect(thresholdsOf(model)).toHaveLength(3);
  });

  test("a missing value where training saw none takes the larger side", async () => {
    const model = await fit(column([1, 2, 3, 4]), [0, 0, 0, 8], MEMORIZE);
    expect(model.predictOne([NaN])).toBeCloseTo(0, 9);
  });

  test("thousands of categories with codes near 2^31 are learned", async () => {
    const random = seeded(4);
    const effects = range(3000, () => +(random() < 0.1));
    const codes = range(30_000, () => Math.floor(random() * 3000));
    const rows = column(codes.map((code) => 2 ** 31 - code));
    const labels = codes.map((code) => effects[code]);
    expect(rmse((await fit(rows, labels, { categorical: [0] })).predict(rows), labels)).toBeLessThan(0.05);
  });

  test("more categories than bins keep the commonest", async () => {
    const rows = column(range(80_000, (row) => (row % 8 ? row : 1e6)));
    const labels = rows.map(([code]) => +(code === 1e6));
    const model = await fit(rows, labels, { ...MEMORIZE, maxDepth: 1, categorical: [0], maxSplitCategories: 1 });
    expect(rmse(model.predict(rows), labels)).toBeLessThan(1e-6);
  });
});

describe("training control", () => {
  test("a sample that rounds to nothing keeps a row and a column", async () => {
    const rows = range(10, (row) => [row, -row]);
    const tiny = await fit(rows, range(10), { subsample: 1e-9, rounds: 3 });
    expect(tiny.data.trees.map((tree) => tree.cover[0])).toEqual([1, 1, 1]);
    const narrow = await fit(rows, range(10), { colsampleByTree: 1e-9, colsampleByNode: 1e-9, rounds: 1 });
    expect(leavesOf(narrow.data.trees[0]).length).toBeGreaterThan(1);
  });

  test("a tree thousands of levels deep", async () => {
    const rows = column(range(3000));
    const labels = range(3000, (row) => row % 2);
    const model = await fit(rows, labels, { ...MEMORIZE, maxBins: 4096, validation: { data: rows, labels } });
    const [tree] = model.data.trees;
    const depths = [0];
    tree.left.forEach((left, node) => left > 0 && (depths[left] = depths[left + 1] = depths[node] + 1));
    expect(depths.at(-1)).toBeGreaterThan(2000);
    expect(rmse(model.predict(rows), labels)).toBeLessThan(1e-6);
  });
});
