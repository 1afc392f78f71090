import { LEAF, type Tree } from "@boostwood/model";
import type { Workspace } from "@boostwood/runtime";
import { NodeLayout, RulesLayout } from "../generated/kernels.js";
import type { Grower } from "../grower-memory.js";

/** A leaf of the tree that was just grown. Its rows last until the next tree begins. */
export interface GrownLeaf {
  readonly node: number;
  readonly rows: Int32Array;
  /** The values that monotone constraints allow. */
  readonly lower: number;
  readonly upper: number;
}

/** The rows must have been gathered. */
export function grownLeaves(workspace: Workspace, grower: Grower, tree: Tree): GrownLeaf[] {
  const nodes = workspace.structAt(NodeLayout, grower.get("nodes"));
  const rules = workspace.structAt(RulesLayout, grower.get("rules"));
  const valueUnit = rules.get("hessianScale") / rules.get("gradientScale");
  const leaves: GrownLeaf[] = [];
  tree.feature.forEach((feature, node) => {
    if (feature !== LEAF) return;
    const grown = nodes.at(node);
    const rows = workspace.arrayAt(Int32Array, grown.get("leafRows"), grown.get("count")).values;
    leaves.push({ node, rows, lower: grown.get("lower") * valueUnit, upper: grown.get("upper") * valueUnit });
  });
  return leaves;
}
