import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readValue, writeValue } from "../src/exchange.js";
import { measure } from "../src/measure.js";
import { testLoss } from "../src/problem.js";
import { withFolder } from "../src/processes.js";
import { markdown, speedup } from "../src/report.js";
import { sparseSynthetic, synthetic } from "../src/shapes.js";
import { fiveSplits, scoredSplits } from "../src/tables.js";

test("typed arrays, views among them, reach another process unchanged", async () => {
  const value = {
    view: Float32Array.of(1, NaN, -0, 4).subarray(1),
    nested: [{ large: Float64Array.from({ length: 5000 }, (_, index) => index / 3) }, null],
    empty: new Int32Array(),
  };
  await withFolder(async (folder) => {
    writeValue(join(folder, "job"), value);
    expect(readValue(join(folder, "job"))).toEqual(value);
  });
});

test("a measurement leaves out the cold run", async () => {
  let runs = 0;
  const { seconds, result } = await measure(async () => {
    if (runs === 0) await new Promise((resolve) => setTimeout(resolve, 300));
    return ++runs;
  }, 0.25);
  expect(result).toBeGreaterThan(1);
  expect(seconds).toBeLessThan(0.25);
});

test("a report gives each ratio its geometric mean, and leaves out empty columns", () => {
  const rows = [
    { case: "a", seconds: 0.123456, absent: undefined, faster: speedup(1, [3, undefined, 2]) },
    { case: "b", seconds: 1234.5, absent: undefined, faster: speedup(1, [8]) },
  ];
  expect(markdown({ title: "Times", rows, ratios: ["faster"] }).split("\n")).toEqual([
    "### Times",
    "",
    "| case           | seconds | faster |",
    "| -------------- | ------: | -----: |",
    "| a              |  0.1235 |  2.00× |",
    "| b              |   1,235 |  8.00× |",
    "| geometric mean |         |  4.00× |",
    "",
  ]);
});

test("test loss is RMSE or log loss", () => {
  expect(testLoss("regression", Float64Array.of(1, 2), [4, 6])).toBeCloseTo(Math.sqrt(12.5));
  expect(testLoss("binary", Float64Array.of(0, 1), [0.75, 0.5])).toBeCloseTo(1.5 * Math.LN2);
  expect(testLoss("multiclass", Float64Array.of(2, 0), [0.5, 0.25, 0.25, 1, 0, 0])).toBeCloseTo(Math.LN2);
});

describe("synthetic shapes", () => {
  const size = { rows: 500, columns: 12, testRows: 10 };

  test("depend on the seed alone", () => {
    expect(synthetic(size)).toEqual(synthetic(size));
    expect(synthetic({ ...size, seed: 2 }).train.labels).not.toEqual(synthetic(size).train.labels);
  });

  test("have the gaps, classes and one-hot groups asked for", () => {
    const { train } = synthetic({ ...size, missing: 0.9, classes: 5 });
    expect(train.data.values.filter(Number.isNaN).length / 6000).toBeCloseTo(0.9, 1);
    expect(new Set(train.labels).size).toBe(5);
    expect(synthetic({ ...size, oneHot: 4 }).train.data.values.filter(Boolean)).toHaveLength(1500);
  });

  test("store sparse rows by rising column", () => {
    const { indices } = sparseSynthetic({ ...size, density: 0.25 }).train.data;
    expect(indices).toHaveLength(1500);
    expect(indices.every((column, entry) => entry % 3 === 0 || column > indices[entry - 1])).toBe(true);
  });
});

describe("the split rule", () => {
  test("deals rows by class, then by the hash of their number", () => {
    const labels = Float64Array.from({ length: 200 }, (_, row) => row % 3);
    const hash = (row) => Number((BigInt(row) * 2654435761n) % 2n ** 32n);
    const order = [0, 1, 2].flatMap((label) =>
      [...labels.keys()].filter((row) => labels[row] === label).sort((a, b) => hash(a) - hash(b)),
    );
    fiveSplits({ labels, classes: 3 }).forEach(({ train, test }, fold) => {
      expect(new Set(test)).toEqual(new Set(order.filter((_, position) => position % 5 === fold)));
      expect(new Set([...train, ...test]).size).toBe(200);
    });
  });

  test("scores all folds of a small table and one of a large", () => {
    expect(scoredSplits({ labels: new Float64Array(9999), classes: 0 })).toHaveLength(5);
    expect(scoredSplits({ labels: new Float64Array(10_000), classes: 0 })).toHaveLength(1);
  });
});
