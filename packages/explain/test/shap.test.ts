import { importModel } from "@boostwood/compat";
import { explain, explainInteractions } from "@boostwood/explain";
import { createModel, matrix, sparseMatrix } from "@boostwood/model";
import { describe, expect, it } from "vitest";
import { distance, readCases } from "../../compat/test/interop.js";
import { seededRandom } from "../../core/src/random.js";
import { shapley, shapleyInteractions } from "./brute-force.js";
import { leaf, modelFrom, numbers, randomModel, randomRows } from "./models.js";
import { shopModel, shopRows, treeFrom } from "./models.js";

function lineSums(values, width) {
  return Array.from({ length: values.length / width }, (_, line) =>
    values.subarray(line * width, (line + 1) * width).reduce((sum, value) => sum + value),
  );
}

function expectToSumToMargins(model, data, tolerance = 1e-10) {
  const sums = lineSums(explain(model, data), model.data.schema.features.length + 1);
  expect(distance(sums, model.predictMargin(data))).toBeLessThan(tolerance);
}

/** Each split has a leaf on its left. */
function chain(depth, featureAt, thresholdAt) {
  let node = leaf(1, 1000);
  for (let level = depth - 1; level >= 0; level--) {
    node = { feature: featureAt(level), threshold: thresholdAt(level), left: leaf(Math.sin(level), 3), right: node };
  }
  return treeFrom(node);
}

describe("the libraries' own models", () => {
  it.each(readCases())("$name", ({ bytes, records, contributions }) => {
    const model = createModel(importModel(bytes, { rounds: "all" }));
    expectToSumToMargins(model, records);
    if (!contributions) return;
    // LightGBM reports a forest's contributions before it averages the trees.
    const scale = model.data.averaged ? model.rounds : 1;
    const values = explain(model, records.slice(0, contributions.length)).map((value) => value * scale);
    const expected = contributions.flat(2);
    expect(values).toHaveLength(expected.length);
    expect(Math.max(...values.map((value, index) => Math.abs(value - expected[index])))).toBeLessThan(1e-4);
  });
});

describe("against brute force", () => {
  it.each(Array.from({ length: 40 }, (_, seed) => seed))("random trees, seed %i", (seed) => {
    const random = seededRandom(seed);
    const [features, width] = [2 + (seed % 6), seed % 5 === 0 ? 2 : 1];
    const model = randomModel(random, { features, depth: 1 + (seed % 7), width });
    const rows = randomRows(random, 4, features);
    const all = (method) => rows.flatMap((row) => Array.from({ length: width }, (_, at) => method(model, row, at)));
    expect(distance(explain(model, rows), all(shapley))).toBeLessThan(1e-12);
    expect(distance(explainInteractions(model, rows), all(shapleyInteractions))).toBeLessThan(1e-12);
  });

  it("shares one leaf evenly among the 400 features on its path", () => {
    let node = leaf(1, 0.99 ** 400);
    for (let level = 399; level >= 0; level--) {
      node = { feature: level, threshold: 0, left: leaf(0, 0.01 * 0.99 ** level), right: node };
    }
    const values = explain(modelFrom(numbers(400), [treeFrom(node)]), [Array(400).fill(1)]);
    expect(distance(values.subarray(0, 400), Array(400).fill((1 - 0.99 ** 400) / 400))).toBeLessThan(1e-14);
  });
});

describe("a row's values are the same however it arrives", () => {
  const random = seededRandom(1);
  const model = randomModel(random, { features: 6, depth: 8, trees: 3, width: 2 });

  it.each([
    [explain, 300],
    [explain, 2001],
    [explainInteractions, 1100],
  ])("alone or in a batch (%#)", (method, count) => {
    const rows = randomRows(random, count, 6);
    const batch = method(model, rows);
    const size = batch.length / count;
    for (let row = 0; row < count; row += Math.floor(count / 50)) {
      expect(batch.subarray(row * size, (row + 1) * size)).toEqual(method(model, [rows[row]]));
    }
  });

  it("dense or sparse", () => {
    const sparse = sparseMatrix({ columns: 6, rowStarts: [0, 2, 2], indices: [1, 4], values: [3, 2] });
    const dense = matrix(Float32Array.of(0, 3, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0), { columns: 6 });
    expect(explain(model, sparse)).toEqual(explain(model, dense));
  });

  it("and no rows give no values", () => {
    expect(explain(model, [])).toHaveLength(0);
    expect(explainInteractions(model, [])).toHaveLength(0);
  });
});

describe("hard trees", () => {
  it("gives a one-leaf tree to the bias", () => {
    expect([...explain(modelFrom(numbers(1), [treeFrom(leaf(2))]), [[7]])]).toEqual([0, 2.5]);
  });

  it("takes a tree with no cover at all", () => {
    const tree = treeFrom({ feature: 0, threshold: 0, left: leaf(1, 0), right: leaf(3, 0) });
    expect(distance(explain(modelFrom(numbers(1), [tree]), [[7]]), [1, 2.5])).toBeLessThan(1e-15);
  });

  it("takes a tree 20,000 levels deep", () => {
    const tree = chain(20_000, (level) => level % 3, Number);
    const rows = Array.from({ length: 100 }, (_, row) => [row * 300, 25_000 - row, row % 7 ? 30_000 : 5]);
    expectToSumToMargins(modelFrom(numbers(3), [tree]), rows);
  });

  it("takes 1,000 distinct features on a path", () => {
    const rows = [0, 1, 30].map((period) => Array.from({ length: 1000 }, (_, i) => (i % period === 0 ? -1 : 1)));
    expectToSumToMargins(modelFrom(numbers(1000), [chain(1000, Number, () => 0)]), rows);
  });

  it("refuses a result that could not be held", () => {
    const wide = sparseMatrix({ columns: 50_000, rowStarts: [0, 0], indices: [], values: [] });
    expect(() => explainInteractions(modelFrom(numbers(50_000), []), wide)).toThrow(/more than the limit/);
  });

  it("names what is wrong with its arguments", () => {
    expect(() => explain(shopRows, shopModel())).toThrow(/must be a model/);
    expect(() => explain(shopModel(), [{ age: 1 }])).toThrow(/no column "city"/);
  });
});

describe("crosses", () => {
  it("are shared equally by their columns", () => {
    const model = shopModel();
    const onlyCross = createModel({ ...model.data, trees: model.data.trees.slice(1), roundEnds: [1] });
    expect(distance(explain(onlyCross, [shopRows[1]]), [0, 0.5, 0.5, 0, 1.5])).toBeLessThan(1e-15);
    expectToSumToMargins(model, shopRows);
  });

  it("act as an interaction of their columns, which have no effect alone", () => {
    const { schema } = shopModel().data;
    const byCross = { feature: 4, categories: [1], left: leaf(4, 1), right: leaf(0, 1) };
    const tree = treeFrom({ feature: 0, threshold: 30, left: leaf(0, 2), right: byCross });
    const cells = explainInteractions(modelFrom(schema.features, [tree], { crosses: schema.crosses }), [shopRows[1]]);
    // Age and the cross each add 1 alone, and 1 more together.
    const expected = [
      [1, 0.25, 0.25, 0, 0],
      [0.25, 0, 0.5, 0, 0],
      [0.25, 0.5, 0, 0, 0],
      [0, 0, 0, 0, 0],
      [0, 0, 0, 0, 1.5],
    ];
    expect(distance(cells, expected)).toBeLessThan(1e-14);
  });

  it("leave interactions symmetric, and summing to the SHAP values", () => {
    const { schema } = shopModel().data;
    const byCross = { feature: 4, categories: [1], left: leaf(5, 2), right: leaf(1, 3) };
    const byAge = { feature: 0, threshold: 30, left: leaf(-1, 4), right: byCross };
    const tree = treeFrom({ feature: 1, categories: [0], left: leaf(0, 2), right: byAge });
    const model = modelFrom(schema.features, [tree], { crosses: schema.crosses });
    const cells = explainInteractions(model, [shopRows[1]]);
    expect(distance(lineSums(cells, 5), explain(model, [shopRows[1]]))).toBeLessThan(1e-14);
    expect(
      distance(
        cells,
        [...cells].map((_, at) => cells[(at % 5) * 5 + Math.floor(at / 5)]),
      ),
    ).toBeLessThan(1e-15);
    expect(cells[2]).toBeGreaterThan(0);
  });
});

describe("linear parts", () => {
  it("measures a linear model's terms from their means", () => {
    const features = [...numbers(1), { name: "kind", type: "category", labels: ["a", "b"] }];
    const linear = {
      starts: Int32Array.of(0, 1, 3),
      weights: Float64Array.of(2, 1, -1),
      means: Float64Array.of(10, 0.25, 0.5),
      missing: Float64Array.of(0, 4),
      missingShares: Float64Array.of(0, 0.25),
    };
    const values = explain(modelFrom(features, [], { linear }), [
      [13, "a"],
      [10, null],
    ]);
    expect([...values]).toEqual([6, 0.25, 21.25, 0, 3.25, 21.25]);
  });

  it("shares a linear leaf's departure from its constant among its features", () => {
    const linear = { constant: 1, features: [1, 2], coefficients: [2, 3] };
    const bare = { ...leaf(9), linear: { constant: 0, features: [], coefficients: [] } };
    const model = modelFrom(numbers(3), [
      treeFrom({ feature: 0, threshold: 0, left: bare, right: { ...leaf(2), linear } }),
    ]);
    const values = explain(model, [
      [1, 1, 1],
      [1, NaN, 1],
      [-1, 1, 1],
    ]);
    expect(distance(values, [1, 2, 2, 1.5, 1, 0, 0, 1.5, -1, 0, 0, 1.5])).toBeLessThan(1e-15);
  });
});
