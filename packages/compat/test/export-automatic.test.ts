// What training chooses by itself must export, or be refused by the option that turns it off.
import { createModel, train } from "boostwood";
import { expect, test } from "vitest";
import { exportLightGBM, exportOnnx, exportXGBoost, loadLightGBM, loadXGBoost } from "../src/index.js";
import { shopProblem } from "./helpers.js";
import { distance } from "./interop.js";
import { encode, runOnnx } from "./onnx.js";

const { data, labels } = shopProblem("amount", 120);

test("with crosses: false an automatic model goes to every target", async () => {
  const model = await train(data, { labels, ignore: ["member"], crosses: false, threads: 1 });
  const predictions = model.predict(data);
  expect(distance(loadXGBoost(exportXGBoost(model)).predict(data), predictions)).toBeLessThan(1e-5);
  expect(distance(loadLightGBM(exportLightGBM(model)).predict(data), predictions)).toBeLessThan(1e-10);
  const { prediction } = await runOnnx(exportOnnx(model), encode(model.data, data));
  expect(distance(prediction.data, predictions)).toBeLessThan(1e-5);
});

test("a model that splits on a combination of categories goes to ONNX, and the others name the option", async () => {
  const plain = (await train(data, { labels, rounds: 1, maxDepth: 1 })).data;
  const [stump] = plain.trees;
  // Of city and member, with -1 for missing. The pairs that are not listed count as missing.
  const crosses = [{ features: [2, 3], combinations: Int32Array.of(-1, 0, 0, 1, 1, 0, 2, 1, 3, 1) }];
  const tree = { ...stump, feature: stump.feature.with(0, 4), categories: new Map([[0, Int32Array.of(0, 1, 4)]]) };
  const model = createModel({ ...plain, schema: { ...plain.schema, crosses }, trees: [tree] });
  const predictions = model.predict(data);
  expect(new Set(predictions).size).toBe(2);

  const { prediction } = await runOnnx(exportOnnx(model), encode(model.data, data));
  expect(distance(prediction.data, predictions)).toBeLessThan(1e-5);
  for (const write of [exportXGBoost, exportLightGBM]) {
    expect(() => write(model)).toThrow(/"city" and "member".*crosses: false/);
  }
});
