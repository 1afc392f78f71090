import type { BoostingContext, Targets } from "@boostwood/core";
import type { Tree } from "@boostwood/model";
import type { TreeSettings } from "../options.js";
import type { GrownLeaf } from "./grown-leaves.js";

/** Rows drawn by the size of their gradient stand for the others only when weighted by their odds. */
function reweighed(targets: Targets, factors: Float32Array): Targets {
  const weights = new Float64Array(factors);
  targets.weights?.forEach((weight, row) => (weights[row] *= weight));
  return { ...targets, weights };
}

/** Each node's value as the objective refits it, kept within what monotone constraints and `maxDeltaStep` allow. */
export function refitValues(
  context: BoostingContext<TreeSettings>,
  tree: Tree,
  leaves: readonly GrownLeaf[],
  allMargins: Float64Array,
  factors?: Float32Array,
): Float64Array {
  const { objective, settings } = context;
  const targets = factors && settings.sampling !== "uniform" ? reweighed(context.targets, factors) : context.targets;
  const { output } = tree;
  const margins = allMargins.subarray(output * targets.rows, (output + 1) * targets.rows);
  const limit = settings.maxDeltaStep || Infinity;
  const values = tree.value.slice();
  for (const { node, rows, lower, upper } of leaves) {
    const value = objective.refitLeaf!({ output, rows, targets, margins });
    if (!Number.isFinite(value)) throw new Error(`The objective "${objective.spec.name}" refitted a leaf to ${value}.`);
    values[node] = Math.min(Math.max(value, lower, -limit), upper, limit);
  }
  return values;
}
