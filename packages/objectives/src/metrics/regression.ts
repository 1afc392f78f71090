import type { Metric } from "@boostwood/core";
import { totalWeight } from "../columns.js";
import { meanOverOutputs, predictionsOf } from "./scored.js";

function meanSquaredError(predictions: Float64Array, labels: Float64Array, weights: Float64Array | undefined): number {
  let total = 0;
  for (let row = 0; row < labels.length; row++) {
    const error = predictions[row] - labels[row];
    total += error * error * (weights ? weights[row] : 1);
  }
  return total / totalWeight(labels.length, weights);
}

export function rmse(): Metric {
  return {
    name: "rmse",
    direction: "minimize",
    evaluate: (scored) =>
      Math.sqrt(
        meanOverOutputs("rmse", scored, predictionsOf(scored), (predictions, labels) =>
          meanSquaredError(predictions, labels, scored.targets.weights),
        ),
      ),
  };
}
