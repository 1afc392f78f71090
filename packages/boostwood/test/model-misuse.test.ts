import { exportOnnx, exportXGBoost, importance, loadModel, saveModel, toXGBoostParams, train } from "boostwood";
import { expect, test } from "vitest";

const model = await train([[1], [2]], { labels: [0.5, 1.5], rounds: 1 });

test.each([
  [() => saveModel(model, "json"), 'such as { format: "json" }'],
  [() => saveModel(model, { fromat: "json" }), 'Did you mean "format"?'],
  [() => loadModel(saveModel(model), { round: "best" }), 'Did you mean "rounds"?'],
  [() => exportOnnx(model, { precison: "float64" }), 'Did you mean "precision"?'],
  [() => importance(model, "gain"), 'such as { by: "gain" }'],
  [() => exportXGBoost(Promise.resolve(model)), "must be a model"],
  [() => toXGBoostParams(), "must be an object"],
])("%s says what is wrong", (call, message) => {
  expect(call).toThrow(message);
});
