import { applyTransform } from "@boostwood/model";
import { withWorkspace } from "@boostwood/runtime";

export { seededRandom } from "@boostwood/core";

export const column = (length, valueAt) => Float64Array.from({ length }, (_, index) => valueAt(index));

export function targetsOf(labels, more = {}) {
  const labelColumns = more.labelColumns ?? 1;
  return { rows: labels.length / labelColumns, labels: Float64Array.from(labels), labelColumns, ...more };
}

/** The gradients and hessians that an objective gives at some margins. */
export function derivativesOf(objective, targets, margins, threads = 1) {
  return withWorkspace({ threads }, async (workspace) => {
    const [gradients, hessians] = [0, 1].map(() => workspace.array(Float64Array, margins.length));
    const outputs = objective.outputs(targets);
    const block = workspace.copy(Float64Array, margins);
    await objective.start({ workspace, targets, outputs, margins: block, gradients, hessians })();
    return { gradients: gradients.values.slice(), hessians: hessians.values.slice() };
  });
}

export function scoredOf(targets, values, transform = { type: "identity" }, objective = undefined) {
  const margins = Float64Array.from(values);
  const { rows } = targets;
  const outputs = margins.length / rows;
  const byRow = margins.map((_, cell) => margins[(cell % outputs) * rows + Math.floor(cell / outputs)]);
  applyTransform(transform, byRow, outputs);
  const predictions = margins.map((_, cell) => byRow[(cell % rows) * outputs + Math.floor(cell / rows)]);
  return { targets, outputs, transform, margins, predictions, objective };
}

export function largestGap(actual, expected) {
  return actual.reduce((largest, value, index) => Math.max(largest, Math.abs(value - expected[index])), 0);
}
