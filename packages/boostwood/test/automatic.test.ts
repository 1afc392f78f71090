import { expect, test } from "vitest";
import { explain, exportLightGBM, exportXGBoost, loadModel, saveModel, train } from "../src/index.js";

const rows = Array.from({ length: 400 }, (_, row) => {
  const [town, size] = [row % 40, (row * 37) % 101];
  return { town: town === 0 ? null : `t${town}`, size, price: ((town * 7) % 11) + size / 20 + ((row * 13) % 17) / 4 };
});
const asked = [...rows.slice(0, 40), { town: "unseen", size: null }];

test("an automatic model is saved, exported and explained like any other", async () => {
  const model = await train(rows, { target: "price", learningRate: 0.3, earlyStopping: 3, threads: 1 });
  const predictions = model.predict(asked);
  const loaded = loadModel(saveModel(model));
  expect(loaded.predict(asked)).toEqual(predictions);
  expect(loaded.data.training).toEqual(model.data.training);
  for (const exported of [exportXGBoost(model), exportLightGBM(model)]) {
    const theirs = loadModel(exported).predict(asked.slice(0, 40));
    theirs.forEach((value, row) => expect(value).toBeCloseTo(predictions[row], 4));
  }
  expect(explain(model, asked.slice(-1)).reduce((a, b) => a + b)).toBeCloseTo(predictions.at(-1), 9);
});

test("a time budget does not go with rounds", async () => {
  await expect(train(rows, { target: "price", rounds: 5, timeBudget: 1 })).rejects.toThrow('only without "rounds"');
});
