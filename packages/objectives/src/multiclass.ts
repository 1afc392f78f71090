import type { Objective, Options, OptionTable, Targets } from "@boostwood/core";
import { portable } from "@boostwood/model";
import { logisticLoss, logisticOptions, MIN_PRIOR } from "./binary.js";
import { columnOf, indicator, sum, totalWeight, weightedSum } from "./columns.js";
import { SoftmaxJobLayout } from "./generated/kernels.js";
import { rowKernel, startRowKernel } from "./kernel-jobs.js";
import { checkOneColumn } from "./labels.js";
import { logLoss, softmaxLoss } from "./metrics/log-loss.js";
import { pointwise } from "./pointwise.js";
import { settingsOf } from "./settings.js";

export const softmaxOptions = {
  hessianFactor: { type: "number", above: 0, default: 1, help: 'The factor on p(1 − p); "friedman" is K/(K − 1)' },
} as const satisfies OptionTable;

const SCALING_STEPS = 25;
const SCALING_TOLERANCE = 1e-6;

/** Long enough for the processor to read ahead in, while a block of every class stays in cache between three passes. */
function blockRowsFor(classes: number): number {
  return classes <= 32 ? 2048 : 256;
}

function classCount({ classes }: Targets): number {
  if (!classes) throw new TypeError("A multiclass objective needs a target of classes.");
  return classes.length;
}

/** Log loss on any number of classes, with an output for each. */
export function softmax(options: { readonly hessianFactor?: number | "friedman" } = {}): Objective {
  const friedman = options.hessianFactor === "friedman";
  const { hessianFactor } = settingsOf(softmaxOptions, friedman ? { ...options, hessianFactor: 1 } : options);
  return {
    spec: { name: "softmax", hessianFactor: friedman ? "friedman" : hessianFactor },
    task: "multiclass",
    transform: { type: "softmax" },
    metric: logLoss(),
    approximateHessian: friedman || hessianFactor !== 1,
    checkTargets: (targets) => checkOneColumn("The softmax objective", targets),
    outputs: classCount,
    intercept: softmaxIntercept,
    start(buffers) {
      const { workspace, targets, outputs: classes } = buffers;
      const kernel = rowKernel("softmax", SoftmaxJobLayout, {
        classes,
        hessianFactor: friedman ? classes / Math.max(classes - 1, 1) : hessianFactor,
        scratch: workspace.array(Float32Array, (classes + 2) * blockRowsFor(classes) * workspace.threads),
        blockBytes: blockRowsFor(classes) * Float64Array.BYTES_PER_ELEMENT,
      });
      return startRowKernel(
        buffers,
        { ...kernel, labelType: Float32Array },
        { labels: targets.labels, output: 0, rowCost: classes },
      );
    },
    loss: (margins, targets) => softmaxLoss(margins, targets) * totalWeight(targets.rows, targets.weights),
  };
}

/** A logistic model for each class against the rest. A row's outputs need not sum to 1. */
export function oneVsAll(options: Options<typeof logisticOptions> = {}): Objective {
  const settings = settingsOf(logisticOptions, options);
  return pointwise({
    ...logisticLoss(settings),
    spec: { name: "oneVsAll", ...settings },
    task: "multiclass",
    outputs: classCount,
    recode: indicator,
  });
}

function softmaxIntercept(targets: Targets): Float64Array {
  const { rows, labels, weights, offsets } = targets;
  const shares = new Float64Array(classCount(targets));
  for (let row = 0; row < rows; row++) shares[labels[row]] += weights ? weights[row] : 1;
  const total = sum(shares);
  const priors = shares.map((share) => Math.max(share / total, MIN_PRIOR));
  return offsets ? scaleToPriors(priors, targets, offsets) : priors.map(portable.log);
}

/** Iterative scaling: moves each intercept until its class's mean probability is the class's prior. */
function scaleToPriors(priors: Float64Array, { rows, weights }: Targets, offsets: Float64Array): Float64Array {
  const peaks = new Float64Array(rows).fill(-Infinity);
  offsets.forEach((offset, cell) => (peaks[cell % rows] = Math.max(peaks[cell % rows], offset)));
  const powers = offsets.map((offset, cell) => Math.max(portable.exp(offset - peaks[cell % rows]), MIN_PRIOR));
  const columns = Array.from(priors, (_, output) => columnOf(powers, rows, output));
  const weight = totalWeight(rows, weights);
  let scales = priors;
  for (let step = 0, moved = true; moved && step < SCALING_STEPS; step++) {
    const totals = new Float64Array(rows);
    columns.forEach((column, output) => {
      for (let row = 0; row < rows; row++) totals[row] += scales[output] * column[row];
    });
    const next = priors.map(
      (prior, output) => (prior * weight) / weightedSum(rows, weights, (row) => columns[output][row] / totals[row]),
    );
    moved = next.some((scale, output) => Math.abs(scale / scales[output] - 1) > SCALING_TOLERANCE);
    scales = next;
  }
  return scales.map(portable.log);
}
