import { prepareDataset, train } from "@boostwood/core";
import { gbtree } from "@boostwood/gbtree";
import { createModel, validateModel } from "@boostwood/model";
import { expect, test } from "vitest";
import { withStatistics } from "../src/categories/booster.js";
import { findCrosses } from "../src/categories/crosses.js";
import { levelsOf } from "../src/categories/levels.js";
import { effectStatistic } from "../src/categories/statistics.js";
import { trainAutomatically } from "../src/index.js";
import { makeRows, regression, rmse } from "./helpers.js";

const effects = makeRows(900, (random) => 2 * random() - 1);

/** Only the pair of shop and item tells the label, and neither does alone. */
function orders(count, seed) {
  const order = (random) => {
    const [shop, item, day] = [25, 25, 20].map((levels) => Math.floor(levels * random()));
    const y = effects[25 * shop + item] + random() / 2;
    return { shop: shop === 0 ? null : `s${shop}`, item: `i${item}`, day: `d${day}`, size: random(), y };
  };
  return makeRows(count, order, seed);
}

test("a row's own label does not reach its statistic", () => {
  const levels = levelsOf([0, 0, 0, 1, 1, 1], 2);
  const folds = [0, 1, 2].map((fold) => Int32Array.of(fold, fold + 3));
  const hessians = new Float64Array(6).fill(1);
  const { ofRow, ofLevel } = effectStatistic(
    levels,
    { gradients: Float64Array.of(-9, 0, 0, 9, 0, 0), hessians },
    folds,
    4,
  );
  // The step is 9 / (3 + 2) / 4, and a row without the 9 sees 9 / (2 + 2).
  expect(Array.from(ofRow, (grade) => grade + 0)).toEqual([0, 5, 5, 0, -5, -5]);
  expect(Array.from(ofLevel, (grade) => grade + 0)).toEqual([0, 4, -4]);
});

test("the pair that matters is found, and no other", async () => {
  const crosses = await findCrosses(prepareDataset(orders(3000, 1), { target: "y" }), 0, async () => true);
  expect(crosses.map(({ features }) => features)).toEqual([[0, 1]]);
});

test.each([false, true])("sets of categories route rows as the statistics did (keeps: %s)", async (keepsCategories) => {
  const rows = orders(1500, 1);
  const validation = [...orders(300, 2), { shop: "new", item: null, day: "d1", size: 0, y: 0 }];
  const crosses = await findCrosses(prepareDataset(rows, { target: "y" }), 0, async () => true);
  const booster = withStatistics(gbtree, { features: [0, 1, 2], crosses, keepsCategories });
  const { data } = await train(rows, { ...regression, booster, validation, rounds: 20 });
  const lowered = { ...data, schema: { ...data.schema, crosses } };
  validateModel(lowered);
  expect(crosses).toHaveLength(1);
  expect(rmse(createModel(lowered), validation)).toBeCloseTo(data.training.history[0].values.at(-1), 12);
});

test("crosses are used where they pay, unless they are turned off", async () => {
  const [rows, fresh] = [orders(1500, 1), orders(500, 2)];
  const options = { ...regression, learningRate: 0.8, earlyStopping: 1, maxLeaves: 6 };
  const crossed = await trainAutomatically(rows, options);
  const plain = await trainAutomatically(rows, { ...options, crosses: false });
  validateModel(crossed.data);
  expect(plain.data.schema.crosses).toBeUndefined();
  expect(rmse(crossed, fresh)).toBeLessThan(0.8 * rmse(plain, fresh));
});

test("thousands of categories do not leak labels that are noise", async () => {
  const noise = (seed) => makeRows(5000, (random) => ({ id: `c${Math.floor(2000 * random())}`, y: random() }), seed);
  const model = await trainAutomatically(noise(1), regression);
  expect(rmse(model, noise(2)) / Math.sqrt(1 / 12)).toBeLessThan(1.02);
  expect(model.data.training.estimate.value / model.data.training.estimate.constant).toBeGreaterThan(0.99);
});
