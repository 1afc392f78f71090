import { describeTree, explain, explainInteractions, importance, loadModel, permutationImportance } from "boostwood";
import { reasons, saveModel, scoreRows, train } from "boostwood";
import { describe, expect, it } from "vitest";
import { distance } from "../../compat/test/interop.js";
import { seededRandom } from "../../core/src/random.js";
import { shapley } from "../../explain/test/brute-force.js";
import { encodeFeatures, rowReader } from "../../model/src/index.js";

const random = seededRandom(3);
const pick = (labels) => labels[Math.floor(random() * labels.length)];
const rows = Array.from({ length: 600 }, () => {
  const [size, city, noise] = [random() < 0.1 ? null : random() * 10, pick(["Oslo", "Rome", "Lima", "Pune"]), random()];
  const price = 3 * (size ?? 5) + (city === "Oslo" ? 8 : 0) + random();
  return { size, city, noise, price, dear: price > 18 ? "yes" : "no", band: Math.min(2, Math.floor(price / 12)) };
});
const only = (target) => ({ target, ignore: ["price", "dear", "band"].filter((name) => name !== target), threads: 1 });
const sum = (values) => values.reduce((total, value) => total + value, 0);

function marginsFromValues(model, data) {
  const values = explain(model, data);
  const width = model.data.schema.features.length + 1;
  return Array.from({ length: values.length / width }, (_, line) =>
    sum(values.subarray(line * width, (line + 1) * width)),
  );
}

describe("a trained model's values", () => {
  it.each([
    ["regression", only("price")],
    ["two classes", only("dear")],
    ["DART", { ...only("price"), mode: "dart", skipDrop: 0 }],
    ["a forest", { ...only("price"), mode: "forest", subsample: 0.7 }],
    [
      "early stopping",
      { ...only("price"), learningRate: 1, validation: rows.map((row) => ({ ...row, price: 17 })), earlyStopping: 2 },
    ],
  ])("are the Shapley values: %s", async (_, options) => {
    const model = await train(rows, { rounds: 8, ...options });
    const some = rows.slice(0, 20);
    const read = rowReader(encodeFeatures(model.data.schema, some));
    const expected = some.map((_, row) => shapley(model, [...read(row)], 0));
    expect(distance(explain(model, some), expected)).toBeLessThan(1e-11);
    expect(distance(marginsFromValues(model, some), model.predictMargin(some))).toBeLessThan(1e-11);
    expect(explain(loadModel(saveModel(model)), some)).toEqual(explain(model, some));
  });

  it.each([
    ["three classes", { ...only("band"), objective: "softmax" }],
    ["linear leaves", { ...only("price"), linearLeaves: true }],
    ["linear leaves and three classes", { ...only("band"), objective: "softmax", linearLeaves: true }],
    ["a linear model", { ...only("price"), booster: "gblinear" }],
    ["a linear model of three classes", { ...only("band"), objective: "softmax", booster: "gblinear" }],
  ])("sum to its margins, as do its reasons: %s", async (_, options) => {
    const model = await train(rows, { rounds: 8, ...options });
    const margins = model.predictMargin(rows);
    expect(distance(marginsFromValues(model, rows), margins)).toBeLessThan(1e-11);
    const found = reasons(model, rows, { top: 1 });
    const totals = found.map((row) => row.bias + row.rest + sum(row.reasons.map(({ contribution }) => contribution)));
    expect(
      distance(
        totals,
        found.map(({ output }, row) => margins[row * model.outputs + output]),
      ),
    ).toBeLessThan(1e-11);
  });

  it("average zero over a linear model's training rows", async () => {
    const values = explain(await train(rows, { ...only("price"), booster: "gblinear", rounds: 20 }), rows);
    for (const feature of [0, 1, 2])
      expect(sum(values.filter((_, cell) => cell % 4 === feature)) / 600).toBeCloseTo(0, 5);
  });
});

it("speaks of the user's columns where automatic training combined them", async () => {
  const [shops, items] = ["shop", "item"].map((name) => Array.from({ length: 20 }, (_, index) => `${name} ${index}`));
  const liked = new Set(shops.flatMap((shop) => items.map((item) => shop + item)).filter(() => random() < 0.5));
  const sales = Array.from({ length: 4000 }, () => ({ shop: pick(shops), noise: random(), item: pick(items) }));
  const labels = sales.map(({ shop, item }) => liked.has(shop + item) !== random() < 0.05);
  const model = await train(sales, { labels, threads: 1 });
  const some = sales.slice(0, 50);

  const splits = model.data.trees.slice(0, 20).flatMap((_, tree) => describeTree(model, tree).nodes);
  const combined = splits.find((node) => node.features?.length === 2);
  expect(combined.features.toSorted()).toEqual(["item", "shop"]);
  expect(combined.categories[0].toSorted()).toEqual([expect.stringMatching(/^item/), expect.stringMatching(/^shop/)]);
  expect(distance(marginsFromValues(model, some), model.predictMargin(some))).toBeLessThan(1e-10);
  expect(explainInteractions(model, some)).toHaveLength(50 * 4 * 4);
  expect(importance(model).at(-1).feature).toBe("noise");
  expect(permutationImportance(model, sales, { labels, repeats: 1 }).at(-1).feature).toBe("noise");
  reasons(model, some).forEach((found, row) => {
    for (const { feature, value } of found.reasons) expect(value).toBe(some[row][feature]);
  });
});

describe("permutation importance", async () => {
  const model = await train(rows, { ...only("dear"), rounds: 20 });

  it.each([undefined, "auc"])("is positive for what matters, whichever way the metric %s runs", (metric) => {
    const [first, second, third] = permutationImportance(model, rows, { metric });
    expect([first.feature, second.feature, third.feature]).toEqual(["size", "city", "noise"]);
    expect(second.value).toBeGreaterThan(10 * Math.abs(third.value));
  });

  it("depends on the seed alone", () => {
    const withSeed = (seed) => permutationImportance(model, rows, { seed });
    expect(withSeed(1)).toEqual(withSeed(1));
    expect(withSeed(1)).not.toEqual(withSeed(2));
  });

  it("names the cause of a refusal", () => {
    const oneClass = rows.filter(({ dear }) => dear === "yes");
    expect(() => permutationImportance(model, oneClass, { metric: "auc" })).toThrow(/auc is undefined/);
    expect(() => permutationImportance(model, rows, { repeat: 2 })).toThrow(/"repeats"/);
    expect(() => permutationImportance(model, rows, { target: "deer" })).toThrow(/"deer"/);
  });

  it("scores the rows that metrics see", () => {
    expect(scoreRows(model, rows).predictions).toEqual(model.predict(rows));
  });
});
