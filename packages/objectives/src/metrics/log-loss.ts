import type { Metric, Targets } from "@boostwood/core";
import { portable } from "@boostwood/model";
import { meanLoss } from "./kernel-loss.js";
import { checkClassesOrProbabilities, isMulticlass, meanOverOutputs } from "./scored.js";

/** For models that give no logits. */
const MIN_PROBABILITY = 1e-15;

/** Cross-entropy. It is computed from margins, so a confident mistake costs what it should, not a clipped amount. */
export function logLoss(): Metric {
  return {
    name: "logloss",
    direction: "minimize",
    evaluate(scored) {
      checkClassesOrProbabilities("logloss", scored);
      const { targets, transform, margins } = scored;
      if (isMulticlass(scored)) {
        const logits = transform.type === "softmax" ? margins : scored.predictions.map(clippedLog);
        return softmaxLoss(logits, targets);
      }
      const isSigmoid = transform.type === "sigmoid";
      const logits = isSigmoid ? margins : scored.predictions.map((p) => clippedLog(p) - clippedLog(1 - p));
      const loss = (column: Float64Array, labels: Float64Array): number =>
        meanLoss(column, labels, targets, (kernels, job) =>
          kernels.sigmoidLosses(job, isSigmoid ? transform.scale : 1),
        );
      return meanOverOutputs("logloss", scored, logits, loss);
    },
  };
}

export function softmaxLoss(margins: Float64Array, targets: Targets): number {
  return meanLoss(margins, targets.labels, targets, (kernels, job) => kernels.softmaxLosses(job));
}

function clippedLog(probability: number): number {
  return portable.log(Math.min(Math.max(probability, MIN_PROBABILITY), 1));
}
