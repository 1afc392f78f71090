/** The frame of every objective whose loss is a sum over rows and outputs of a function of one margin and one label. */
import type { GradientBuffers, Objective, Targets } from "@boostwood/core";
import { columnOf, weightedSum } from "./columns.js";
import { inTurn, startRowKernel, type Fill, type RowKernel } from "./kernel-jobs.js";
import { checkLabels, checkOneColumn, type LabelDomain } from "./labels.js";

/** What one output is fitted to. */
export interface Output {
  readonly index: number;
  readonly labels: Float64Array;
  readonly weights: Float64Array | undefined;
  readonly offsets: Float64Array | undefined;
}

export interface PointwiseLoss extends Omit<Objective, "checkTargets" | "outputs" | "intercept" | "start" | "loss"> {
  readonly domain?: LabelDomain;
  /** For a loss that makes several outputs of one target column. Otherwise each column has its output. */
  readonly outputs?: (targets: Targets) => number;
  /** An output's labels, where they are not its target column as it stands. */
  readonly recode?: (labels: Float64Array, output: number) => Float64Array;
  readonly intercept: (output: Output) => number;
  readonly start: (buffers: GradientBuffers, output: Output) => Fill;
  readonly loss?: (margin: number, label: number, output: number) => number;
}

export function pointwise({ domain, outputs, recode, intercept, start, loss, ...facts }: PointwiseLoss): Objective {
  const user = `The ${facts.spec.name} objective`;
  const count = (targets: Targets): number => outputs?.(targets) ?? targets.labelColumns;
  const eachOutput = <T>(targets: Targets, visit: (output: Output) => T): T[] =>
    Array.from({ length: count(targets) }, (_, index) => {
      const { rows, weights, offsets } = targets;
      const labels = columnOf(targets.labels, rows, outputs ? 0 : index);
      return visit({
        index,
        labels: recode?.(labels, index) ?? labels,
        weights,
        offsets: offsets && columnOf(offsets, rows, index),
      });
    });

  return {
    ...facts,
    checkTargets(targets, nameRow) {
      if (outputs) checkOneColumn(user, targets);
      if (domain) checkLabels(user, domain, targets, nameRow);
    },
    outputs: count,
    intercept: (targets) => Float64Array.from(eachOutput(targets, intercept)),
    start: (buffers) => inTurn(eachOutput(buffers.targets, (output) => start(buffers, output))),
    loss:
      loss &&
      ((margins, targets) =>
        eachOutput(targets, ({ index, labels, weights }) =>
          weightedSum(targets.rows, weights, (row) => loss(margins[index * targets.rows + row], labels[row], index)),
        ).reduce((total, part) => total + part)),
  };
}

/** The `start` of a loss whose derivatives a kernel computes. */
export function inKernel(kernel: RowKernel | ((output: number) => RowKernel)): PointwiseLoss["start"] {
  return (buffers, { index, labels }) =>
    startRowKernel(buffers, typeof kernel === "function" ? kernel(index) : kernel, {
      labels,
      output: index,
      rowCost: 1,
    });
}

/** The labels less the offsets: what an intercept is fitted to where margins are in the labels' units. */
export function residuals({ labels, offsets }: Output): Float64Array {
  return offsets ? labels.map((label, row) => label - offsets[row]) : labels;
}
