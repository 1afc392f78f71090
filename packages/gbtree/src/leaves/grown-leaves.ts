import { LEAF, type Tree } from "@boostwood/model";
import type { Block, Workspace } from "@boostwood/runtime";
import { kernelModule, NodeLayout, RulesLayout } from "../generated/kernels.js";
import type { Grower } from "../grower-memory.js";

/** A leaf of the tree that was just grown. Its rows last until the next tree begins. */
export interface GrownLeaf {
  readonly node: number;
  readonly rows: Int32Array;
  /** The values that monotone constraints allow. */
  readonly lower: number;
  readonly upper: number;
}

/** `leafRows` is room for all rows. */
export function grownLeaves(
  workspace: Workspace,
  grower: Grower,
  tree: Tree,
  leafRows: Block<Int32Array>,
): GrownLeaf[] {
  workspace.load(kernelModule).gatherLeafRows(grower.address, leafRows.address);
  const nodes = workspace.structAt(NodeLayout, grower.get("nodes"));
  const rules = workspace.structAt(RulesLayout, grower.get("rules"));
  const valueUnit = rules.get("hessianScale") / rules.get("gradientScale");
  const leaves: GrownLeaf[] = [];
  let start = 0;
  tree.feature.forEach((feature, node) => {
    if (feature !== LEAF) return;
    const grown = nodes.at(node);
    const rows = leafRows.values.subarray(start, (start += grown.get("count")));
    leaves.push({ node, rows, lower: grown.get("lower") * valueUnit, upper: grown.get("upper") * valueUnit });
  });
  return leaves;
}
