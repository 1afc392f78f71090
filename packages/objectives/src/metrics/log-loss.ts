import type { Metric, Scored } from "@boostwood/core";
import { columnOf, totalWeight, weightedSum } from "../columns.js";
import { checkClassesOrProbabilities, isMulticlass, meanOverOutputs } from "./scored.js";

/** For models that give no logits. */
const MIN_PROBABILITY = 1e-15;
const MAX_PRODUCT = 1e280;

/** Cross-entropy. It is computed from margins, so a confident mistake costs what it should, not a clipped amount. */
export function logLoss(): Metric {
  return {
    name: "logloss",
    direction: "minimize",
    evaluate(scored) {
      checkClassesOrProbabilities("logloss", scored);
      const { targets, transform, margins } = scored;
      const { rows, weights } = targets;
      const weight = totalWeight(rows, weights);
      if (isMulticlass(scored)) {
        const logits = transform.type === "softmax" ? margins : scored.predictions.map(clippedLog);
        return softmaxLoss(logits, scored) / weight;
      }
      const isSigmoid = transform.type === "sigmoid";
      const logits = isSigmoid ? margins : scored.predictions.map((p) => clippedLog(p) - clippedLog(1 - p));
      const loss = (column: Float64Array, labels: Float64Array): number =>
        sigmoidLoss(column, isSigmoid ? transform.scale : 1, labels, weights);
      return meanOverOutputs("logloss", scored, logits, loss) / weight;
    },
  };
}

function clippedLog(probability: number): number {
  return Math.log(Math.min(Math.max(probability, MIN_PROBABILITY), 1));
}

function sigmoidLoss(margins: Float64Array, scale: number, labels: Float64Array, weights?: Float64Array): number {
  const totals = new Float64Array(labels.length);
  let linear = 0;
  for (let row = 0; row < labels.length; row++) {
    const logit = scale * margins[row];
    const size = Math.abs(logit);
    totals[row] = 1 + Math.exp(-size);
    linear += ((logit + size) / 2 - logit * labels[row]) * (weights ? weights[row] : 1);
  }
  return linear + sumOfLogs(totals, weights);
}

function softmaxLoss(margins: Float64Array, { targets, outputs }: Scored): number {
  const { rows, labels, weights } = targets;
  const peaks = margins.slice(0, rows);
  const totals = new Float64Array(rows);
  for (let output = 1; output < outputs; output++) {
    const column = columnOf(margins, rows, output);
    for (let row = 0; row < rows; row++) peaks[row] = Math.max(peaks[row], column[row]);
  }
  for (let output = 0; output < outputs; output++) {
    const column = columnOf(margins, rows, output);
    for (let row = 0; row < rows; row++) totals[row] += Math.exp(column[row] - peaks[row]);
  }
  return (
    weightedSum(rows, weights, (row) => peaks[row] - margins[labels[row] * rows + row]) + sumOfLogs(totals, weights)
  );
}

/** Of values that are at least 1. Unweighted, hundreds of them share one logarithm. */
function sumOfLogs(values: Float64Array, weights: Float64Array | undefined): number {
  if (weights) return weightedSum(values.length, weights, (row) => Math.log(values[row]));
  let total = 0;
  let product = 1;
  for (let row = 0; row < values.length; row++) {
    product *= values[row];
    if (product < MAX_PRODUCT) continue;
    total += Math.log(product);
    product = 1;
  }
  return total + Math.log(product);
}
