import type { Objective, Options, OptionTable, Settings } from "@boostwood/core";
import { portable } from "@boostwood/model";
import { mean, weightedSum } from "./columns.js";
import { LogisticJobLayout, RowJobLayout } from "./generated/kernels.js";
import { rowKernel } from "./kernel-jobs.js";
import { probabilities } from "./labels.js";
import { accuracy } from "./metrics/accuracy.js";
import { logLoss } from "./metrics/log-loss.js";
import { inKernel, pointwise, type Output, type PointwiseLoss } from "./pointwise.js";
import { expit, rootOf, softplus } from "./scalar.js";
import { settingsOf, type NoSettings } from "./settings.js";

export const logisticOptions = {
  sigmoid: { type: "number", above: 0, default: 1, help: "The factor on the margin inside the sigmoid" },
  scalePosWeight: { type: "number", above: 0, default: 1, help: "A factor on the weight of positive rows" },
} as const satisfies OptionTable;

/** Keeps the intercept of a class with no rows, or with all of them, finite. */
export const MIN_PRIOR = 1e-15;

/** Log loss on two classes, or on labels that are themselves probabilities. */
export function logistic(options: Options<typeof logisticOptions> = {}): Objective {
  const settings = settingsOf(logisticOptions, options);
  return pointwise({
    ...logisticLoss(settings),
    spec: { name: "logistic", ...settings },
    task: "probability",
    domain: probabilities,
  });
}

export function logisticLoss(settings: Settings<typeof logisticOptions>): Omit<PointwiseLoss, "spec" | "task"> {
  const { sigmoid, scalePosWeight } = settings;
  return {
    transform: { type: "sigmoid", scale: sigmoid },
    metric: logLoss(),
    intercept: (output) => logisticIntercept(output, settings),
    start: inKernel({
      ...rowKernel("logistic", LogisticJobLayout, { sigmoid, positiveWeight: scalePosWeight }),
      labelType: Float32Array,
    }),
    loss: (margin, label) =>
      label * scalePosWeight * softplus(-sigmoid * margin) + (1 - label) * softplus(sigmoid * margin),
  };
}

function logisticIntercept(
  { labels, weights, offsets }: Output,
  { sigmoid, scalePosWeight }: Settings<typeof logisticOptions>,
): number {
  const rate = mean(labels, weights);
  const odds = (Math.max(rate, MIN_PRIOR) * scalePosWeight) / Math.max(1 - rate, MIN_PRIOR);
  const logit = portable.log(odds) / sigmoid;
  if (!offsets) return logit;
  const guess = logit - mean(offsets, weights);
  if (rate <= 0 || rate >= 1) return guess;
  const slope = (intercept: number): number =>
    weightedSum(labels.length, weights, (row) => {
      const p = expit(sigmoid * (intercept + offsets[row]));
      return p * (1 - labels[row]) - (1 - p) * labels[row] * scalePosWeight;
    });
  return rootOf(slope, guess);
}

/** The loss of a support vector machine. Its predictions are 0 or 1, not probabilities. */
export function hinge(options: NoSettings = {}): Objective {
  return pointwise({
    spec: { name: "hinge", ...settingsOf({}, options) },
    task: "binary",
    transform: { type: "step" },
    metric: accuracy(),
    approximateHessian: true,
    intercept: ({ labels, weights, offsets }) => 2 * mean(labels, weights) - 1 - (offsets ? mean(offsets, weights) : 0),
    start: inKernel(rowKernel("hinge", RowJobLayout)),
    loss: (margin, label) => Math.max(0, 1 - (2 * label - 1) * margin),
  });
}
