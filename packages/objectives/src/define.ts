import type { GradientBuffers, Metric, Objective } from "@boostwood/core";
import type { Json, OutputTransform } from "@boostwood/model";
import { columnOf, mean, weightedSum } from "./columns.js";
import { probabilities } from "./labels.js";
import { logLoss } from "./metrics/log-loss.js";
import { rmse } from "./metrics/regression.js";
import { pointwise, residuals, type Output } from "./pointwise.js";
import { rootOf } from "./scalar.js";

/** A loss on one row's margin and label. */
export interface RowLoss {
  readonly name: string;
  /** Recorded in the model, beside the name. */
  readonly settings?: Readonly<Record<string, Json>>;
  /** "binary" gets two classes as 0 and 1; "probability" takes soft labels too. Default: "regression". */
  readonly task?: "regression" | "binary" | "probability";
  /** Default: none for regression, otherwise the sigmoid. */
  readonly transform?: OutputTransform;
  /** Default: RMSE for regression, otherwise log loss. */
  readonly metric?: Metric;
  /** The first and second derivatives with respect to the margin. A negative hessian counts as 0. */
  readonly derivatives: (margin: number, label: number) => readonly [gradient: number, hessian: number];
  /** Only `checkDerivatives` needs it. */
  readonly loss?: (margin: number, label: number) => number;
  readonly approximateHessian?: boolean;
}

/** Makes an objective of a row's derivatives. It adds the weights, the intercept and an output for each target. */
export function defineObjective(definition: RowLoss): Objective {
  const { name, settings, task = "regression", transform, metric, derivatives, loss, approximateHessian } = definition;
  if (typeof name !== "string" || typeof derivatives !== "function") {
    throw new TypeError('An objective needs a "name" and a function "derivatives".');
  }
  const isRegression = task === "regression";
  const link = transform ?? (isRegression ? { type: "identity" } : { type: "sigmoid", scale: 1 });
  return pointwise({
    spec: { ...settings, name },
    task,
    transform: link,
    metric: metric ?? (isRegression ? rmse() : logLoss()),
    domain: isRegression ? undefined : probabilities,
    approximateHessian,
    intercept(output) {
      const { labels, weights, offsets } = output;
      const slope = (intercept: number): number =>
        weightedSum(labels.length, weights, (row) => derivatives(intercept + (offsets?.[row] ?? 0), labels[row])[0]);
      return rootOf(slope, link.type === "identity" ? mean(residuals(output), weights) : 0);
    },
    start: (buffers, output) => () => fill(definition, buffers, output),
    loss,
  });
}

function fill({ name, derivatives }: RowLoss, buffers: GradientBuffers, { index, labels, weights }: Output): void {
  const margins = columnOf(buffers.margins.values, labels.length, index);
  const gradients = columnOf(buffers.gradients.values, labels.length, index);
  const hessians = columnOf(buffers.hessians.values, labels.length, index);
  for (let row = 0; row < labels.length; row++) {
    const result = derivatives(margins[row], labels[row]);
    const gradient = result[0];
    const hessian = result[1];
    if (!Number.isFinite(gradient) || !Number.isFinite(hessian)) {
      throw new RangeError(
        `The ${name} objective must return [gradient, hessian] as finite numbers, but gave [${gradient}, ${hessian}] ` +
          `for the margin ${margins[row]} and the label ${labels[row]}.`,
      );
    }
    const weight = weights ? weights[row] : 1;
    gradients[row] = gradient * weight;
    hessians[row] = Math.max(hessian, 0) * weight;
  }
}
