/** Losses that aim at a quantile or an expectile. A quantile's gradients carry only a sign, so its leaves are refitted. */
import type { GradientBuffers, Objective, Options, OptionTable, Targets } from "@boostwood/core";
import { columnOf, mean, totalWeight, weightedSum } from "./columns.js";
import { LevelJobLayout, RobustJobLayout, RowJobLayout } from "./generated/kernels.js";
import { rowKernel, type Fill } from "./kernel-jobs.js";
import { expectileLoss, mae, mape, pinball } from "./metrics/regression.js";
import { everyRow } from "./order.js";
import { inKernel, pointwise, residuals, type Output, type PointwiseLoss } from "./pointwise.js";
import { rootOf } from "./scalar.js";
import { levelOf, levelsOf, settingsOf, type LevelOptions, type NoSettings } from "./settings.js";
import { QuantileFinder } from "./weighted-quantile.js";

export function quantileOf(alpha: number, { labels, offsets, weights }: Output): number {
  const rows = everyRow(labels.length);
  return new QuantileFinder().find(alpha, rows, labels, offsets ?? new Float64Array(labels.length), weights);
}

type Reweigh = (labels: Float64Array, weights: Float64Array | undefined) => Float64Array;

/** What the quantile losses share. */
function refitted(levels: readonly number[], reweigh?: Reweigh): Omit<PointwiseLoss, "spec" | "metric" | "start"> {
  const runs = new WeakMap<Targets, { finder: QuantileFinder; weights: (Float64Array | undefined)[] }>();
  return {
    ...outputsFor(levels),
    approximateHessian: true,
    intercept: (output) =>
      quantileOf(levelOf(levels, output.index), {
        ...output,
        weights: reweigh?.(output.labels, output.weights) ?? output.weights,
      }),
    refitLeaf({ output, rows, targets, margins }) {
      let run = runs.get(targets);
      if (!run) runs.set(targets, (run = { finder: new QuantileFinder(), weights: [] }));
      const labels = targets.labelColumns > 1 ? columnOf(targets.labels, targets.rows, output) : targets.labels;
      run.weights[output] ??= reweigh?.(labels, targets.weights) ?? targets.weights;
      return run.finder.find(levelOf(levels, output), rows, labels, margins, run.weights[output]);
    },
  };
}

function outputsFor(levels: readonly number[]): Pick<PointwiseLoss, "task" | "transform" | "outputs"> {
  return levels.length > 1
    ? { task: "regression", transform: { type: "sorted" }, outputs: () => levels.length }
    : { task: "regression", transform: { type: "identity" } };
}

export const absoluteOptions = {
  smooth: {
    type: "boolean",
    default: false,
    help: "Round off the loss at the scale of each round's errors, as XGBoost does, instead of refitting leaves",
  },
} as const satisfies OptionTable;

/** Predicts the median. */
export function absolute(options: Options<typeof absoluteOptions> = {}): Objective {
  const { smooth } = settingsOf(absoluteOptions, options);
  const common = { ...refitted([0.5]), metric: mae() };
  if (smooth)
    return pointwise({ ...common, spec: { name: "absolute", smooth }, refitLeaf: undefined, start: startSmooth });
  return pointwise({
    ...common,
    spec: { name: "absolute" },
    start: inKernel(rowKernel("absolute", RowJobLayout)),
    loss: (margin, label) => Math.abs(margin - label),
  });
}

/** The pseudo-Huber loss, with a width that shrinks with the errors. */
function startSmooth(buffers: GradientBuffers, output: Output): Fill {
  const weight = totalWeight(output.labels.length, output.weights);
  const kernel = rowKernel("pseudoHuber", RobustJobLayout);
  return inKernel({ ...kernel, prepare: (kernels, job) => kernels.fitWidth(job, weight) })(buffers, output);
}

/** The absolute error as a share of the label, or of 1 for labels nearer to zero. */
export function absolutePercentage(options: NoSettings = {}): Objective {
  const sizeOf = (label: number): number => Math.max(Math.abs(label), 1);
  return pointwise({
    ...refitted([0.5], (labels, weights) => labels.map((label, row) => (weights?.[row] ?? 1) / sizeOf(label))),
    spec: { name: "absolutePercentage", ...settingsOf({}, options) },
    metric: mape(),
    start: inKernel(rowKernel("absolutePercentage", RowJobLayout)),
    loss: (margin, label) => Math.abs(margin - label) / sizeOf(label),
  });
}

/** Predicts one quantile or several. A row's predictions are sorted, so they never cross. */
export function quantile(options: LevelOptions = {}): Objective {
  const levels = levelsOf(options);
  return pointwise({
    ...refitted(levels),
    spec: { name: "quantile", alpha: levels.length > 1 ? levels : levels[0] },
    metric: pinball(...levels),
    start: inKernel((output) => rowKernel("quantile", LevelJobLayout, { alpha: levelOf(levels, output) })),
    loss: (margin, label, output) => (margin - label) * (Number(margin >= label) - levelOf(levels, output)),
  });
}

/** Squared error that weighs under-predictions by `alpha` and over-predictions by 1 - `alpha`. */
export function expectile(options: LevelOptions = {}): Objective {
  const levels = levelsOf(options);
  const side = (error: number, output: number): number => Math.abs(Number(error >= 0) - levelOf(levels, output));
  return pointwise({
    ...outputsFor(levels),
    spec: { name: "expectile", alpha: levels.length > 1 ? levels : levels[0] },
    metric: expectileLoss(...levels),
    intercept(output) {
      const values = residuals(output);
      const slope = (center: number): number =>
        weightedSum(
          values.length,
          output.weights,
          (row) => (center - values[row]) * side(center - values[row], output.index),
        );
      return rootOf(slope, mean(values, output.weights));
    },
    start: inKernel((output) => rowKernel("expectile", LevelJobLayout, { alpha: levelOf(levels, output) })),
    loss: (margin, label, output) => (side(margin - label, output) * (margin - label) ** 2) / 2,
  });
}
