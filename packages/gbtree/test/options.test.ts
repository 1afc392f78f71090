import { sparseMatrix } from "@boostwood/model";
import { absolute, logistic, quantile, squared } from "@boostwood/objectives";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { branchesOf, column, fit, leavesOf, MEMORIZE, mixedRows, range, rmse, seeded } from "./helpers.js";

const { rows, labels, categorical } = mixedRows(4000);
const treesOf = async (options) => (await fit(rows, labels, { categorical, rounds: 10, ...options })).data.trees;
const mean = (values) => values.reduce((a, b) => a + b) / values.length;

test.each([{ sampling: "goss" }, { sampling: "gradient", subsample: 0.3 }])(
  "a quantile keeps its level with %o",
  async (sampling) => {
    const random = seeded(3);
    const inputs = range(10_000, random);
    const outcomes = inputs.map((x) => x + random());
    const model = await fit(column(inputs), outcomes, {
      ...sampling,
      objective: quantile({ alpha: 0.7 }),
      maxDepth: 3,
    });
    const covered = model.predict(column(inputs)).map((bound, row) => Number(outcomes[row] <= bound));
    expect(Math.abs(mean(covered) - 0.7)).toBeLessThan(0.02);
  },
);

describe("shape", () => {
  test.each([
    [{ l2: 0 }, 6, 64],
    [{ maxDepth: 2 }, 2, 4],
    [{ maxLeaves: 11 }, 4, 11],
    [{ growth: "leafwise", maxDepth: 3 }, 3, 8],
  ])("%o limits depth to %i and leaves to %i", async (options, depth, leaves) => {
    const trees = await treesOf(options);
    expect(Math.max(...trees.flatMap((tree) => branchesOf(tree).map(({ length }) => length)))).toBe(depth);
    expect(Math.max(...trees.map((tree) => leavesOf(tree).length))).toBe(leaves);
  });

  test("minSamplesLeaf counts rows, however uneven their hessians", async () => {
    const random = seeded(1);
    const weights = rows.map(() => 10 ** (6 * random() - 3));
    const model = await fit(rows, labels, { categorical, weights, rounds: 1, maxDepth: 0, minSamplesLeaf: 25 });
    const counts = new Map();
    for (const leaf of model.predictLeaves(rows)) counts.set(leaf, (counts.get(leaf) ?? 0) + 1);
    expect(Math.min(...counts.values())).toBe(25);
  });

  test("path smoothing pulls a leaf toward its parent", async () => {
    const model = await fit(column([0, 0, 0, 1]), [0, 0, 0, 8], { ...MEMORIZE, pathSmoothing: 1 });
    expect(rmse(model.predict(column([0, 1])), [2 - (2 * 3) / 4, 2 + 6 / 2])).toBeLessThan(1e-9);
  });

  test("branches stay within an interaction group", async () => {
    const interactions = [...range(40, () => [3, 4]), [2, 3]];
    const branches = (await treesOf({ interactions, rounds: 40 })).flatMap((tree) => branchesOf(tree));
    const mixed = new Set(branches.map((path) => [...new Set(path)].sort().join()).filter((key) => key.includes(",")));
    expect(mixed).toEqual(new Set(["2,3", "3,4"]));
    expect(branches.some((path) => path.includes(0))).toBe(true);
  });

  test("monotone constraints hold on any grid, with missing values present", async () => {
    const variants = fc.constantFrom(
      {},
      { growth: "leafwise" },
      { objective: absolute() },
      { pathSmoothing: 3, l1: 1 },
      { mode: "dart" },
      { extraTrees: true },
    );
    const property = fc.asyncProperty(fc.integer(), variants, async (seed, variant) => {
      const random = seeded(seed);
      const cell = () => (random() < 0.15 ? NaN : random());
      const data = range(400, () => range(3, cell));
      const wavy = data.map(
        (x) => Math.sin(9 * (x[0] || 0)) + (x[0] || 0) + Math.cos(7 * (x[1] || 0)) * (x[2] || 1) + random(),
      );
      const model = await fit(data, wavy, { rounds: 15, learningRate: 0.4, monotone: [1, -1, 0], ...variant });
      for (const base of data.slice(0, 25)) {
        for (const [feature, direction] of [
          [0, 1],
          [1, -1],
        ]) {
          const line = model.predict(range(60, (step) => base.with(feature, step / 59)));
          expect(line.every((value, step) => step === 0 || (value - line[step - 1]) * direction >= -1e-12)).toBe(true);
        }
      }
    });
    await fc.assert(property, { seed: 3, numRuns: 30 });
  });
});

describe("sampling", () => {
  const rootCovers = async (options) => (await treesOf({ rounds: 30, ...options })).map((tree) => tree.cover[0]);

  test("subsample draws its share, anew every subsampleEvery rounds", async () => {
    const covers = await rootCovers({ subsample: 0.3, subsampleEvery: 3 });
    expect(mean(covers) / rows.length).toBeCloseTo(0.3, 1);
    expect(covers.every((cover, round) => cover === covers[round - (round % 3)])).toBe(true);
    expect(new Set(covers).size).toBeGreaterThan(5);
  });

  test.each([{ sampling: "goss" }, { sampling: "gradient", subsample: 0.2 }])(
    "%o keeps sums unbiased",
    async (options) => {
      const covers = await rootCovers(options);
      expect(mean(covers) / rows.length).toBeCloseTo(1, 1);
      expect(covers.at(-1)).not.toBe(rows.length);
    },
  );

  test("each class has its own share", async () => {
    const classes = range(rows.length, (row) => +(row % 4 === 0));
    const model = await fit(rows, classes, { rounds: 20, subsamplePositive: 0.8, subsampleNegative: 0.1 });
    expect(mean(model.data.trees.map((tree) => tree.cover[0])) / rows.length).toBeCloseTo(0.25 * 0.8 + 0.75 * 0.1, 1);
  });

  test("a tree uses its share of the columns, and the seed picks them", async () => {
    const used = async (seed) =>
      (await treesOf({ colsampleByTree: 0.1, seed })).map((tree) => new Set(branchesOf(tree).flat()));
    const first = await used(1);
    expect(Math.max(...first.map(({ size }) => size))).toBe(2);
    expect(await used(1)).toEqual(first);
    expect(await used(2)).not.toEqual(first);
  });

  test("extra trees spread their thresholds over the node's range", async () => {
    const model = await fit(column(range(200)), range(200), {
      extraTrees: true,
      maxDepth: 1,
      learningRate: 1e-4,
      rounds: 300,
    });
    const thresholds = model.data.trees.map((tree) => tree.threshold[0]);
    expect(new Set(thresholds).size).toBeGreaterThan(120);
    expect(Math.abs(mean(thresholds) - 100)).toBeLessThan(10);
  });
});

describe("modes", () => {
  const [two, levels] = [column([0, 1]), [-1, 1]];
  const leafValues = async (options) => {
    const model = await fit(two, levels, { ...MEMORIZE, learningRate: 0.5, rounds: 2, ...options });
    return model.data.trees.map((tree) => +tree.value[2].toFixed(9));
  };

  test.each([
    ["average", [0.5 / 2, 0.5 / 2]],
    ["tree", [0.5 / 1.5, 0.5 / 1.5]],
  ])("DART refits what it drops, with %s scaling", async (dropScaling, expected) => {
    const values = await leafValues({ mode: "dart", dropRate: 1, skipDrop: 0, dropScaling });
    expect(rmse(values, expected)).toBeLessThan(1e-8);
  });

  test("DART that drops nothing is plain boosting", async () => {
    expect(await treesOf({ mode: "dart", skipDrop: 1 })).toEqual(await treesOf({}));
  });

  test("parallel trees share a round's step, and a forest averages all its trees", async () => {
    expect(await leafValues({ parallelTrees: 2 })).toEqual([0.25, 0.25, 0.125, 0.125]);
    for (const objective of [squared(), absolute()]) {
      expect(await leafValues({ mode: "forest", objective, extraTrees: true, learningRate: 1, rounds: 4 })).toEqual([
        0.25, 0.25, 0.25, 0.25,
      ]);
    }
  });

  test("early stopping in DART returns the model as it was at the best round", async () => {
    const options = { mode: "dart", skipDrop: 0, learningRate: 1 };
    const other = mixedRows(300, 9);
    const validation = { data: other.rows, labels: other.labels };
    const stopped = await fit(rows, labels, { ...options, categorical, validation, earlyStopping: 5, rounds: 200 });
    expect(stopped.rounds).toBeLessThan(195);
    expect(stopped.data.trees).toEqual(await treesOf({ ...options, rounds: stopped.rounds }));
  });
});

describe("linear leaves", () => {
  const points = range(2000, (row) => row / 2000);
  const curved = points.map((x) => (x * x) / 2);

  test("follow slopes that constant leaves can only step along", async () => {
    const error = async (linearLeaves) =>
      rmse(
        (await fit(column(points), curved, { linearLeaves, rounds: 3, maxDepth: 2, learningRate: 1 })).predict(
          column(points),
        ),
        curved,
      );
    expect(await error(true)).toBeLessThan((await error(false)) / 4);
  });

  test("stay near the labels' range at a far outlier", async () => {
    const model = await fit(column([...points, 500]), [...curved, 0.5], {
      linearLeaves: true,
      subsample: 0.5,
      minSamplesLeaf: 20,
    });
    expect(Math.abs(model.predictOne([1000]))).toBeLessThan(1.5);
  });
});

test.each([
  [{ dropRate: 0.2 }, /"dropRate" applies only with "mode" set to "dart"/],
  [{ gossTop: 0.3 }, /"gossTop" applies only/],
  [{ sampling: "goss", subsample: 0.5 }, /"subsample" applies only without GOSS/],
  [{ sampling: "goss", gossTop: 0.7, gossOther: 0.7 }, /add up to 1/],
  [{ sampling: "gradient" }, /needs a "subsample"/],
  [{ subsamplePositive: 0.5 }, /"subsamplePositive" applies only to a target with two classes/],
  [{ mode: "forest" }, /would all be the same/],
  [{ mode: "forest", subsample: 0.5, learningRate: 0.1 }, /"learningRate" applies only to boosting/],
  [{ maxLeaves: 1 }, /"maxLeaves" must be from 2/],
  [{ monotone: { f0: 1 } }, /"f0", whose categories have no order/],
  [{ linearL2: 1 }, /"linearL2" applies only/],
  [{ linearLeaves: true, monotone: { f2: 1 } }, /cannot be combined with "monotone"/],
  [{ linearLeaves: true, objective: absolute() }, /sets leaf values itself/],
])("%o is refused", async (options, message) => {
  await expect(treesOf(options)).rejects.toThrow(message);
});

test("linear leaves refuse sparse rows", async () => {
  const data = sparseMatrix({
    columns: 1,
    rowStarts: Int32Array.of(0, 1, 1),
    indices: Int32Array.of(0),
    values: Float64Array.of(1),
  });
  await expect(fit(data, [0, 1], { linearLeaves: true, objective: logistic() })).rejects.toThrow(/sparse rows/);
});
