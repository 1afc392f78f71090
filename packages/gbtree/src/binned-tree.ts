/** A finished tree as the kernels hold it, and its translation into the model's terms. */
import { LEAF, scaleLinearLeaves, type LinearLeaf, type Tree } from "@boostwood/model";
import type { Block, Struct, Workspace } from "@boostwood/runtime";
import type { FeatureBins } from "./binning/binning-plan.js";
import { TreeLayout, TreeNodeLayout } from "./generated/kernels.js";
import { LinearSlots } from "./leaves/linear-slots.js";
import type { TreeLimits } from "./tree-limits.js";

/** A tree copied out of WebAssembly memory. Its leaf values are before the learning rate. */
export interface BinnedTree {
  readonly output: number;
  /** `TreeNode` structs. */
  readonly nodes: Uint8Array;
  readonly categories?: Uint16Array;
  readonly linear?: ReadonlyMap<number, LinearLeaf>;
}

const NODE = TreeNodeLayout.fields;

/** Places in WebAssembly memory for trees that are being grown or routed. */
export class TreeSlots {
  readonly first: Struct<typeof TreeLayout>;
  private readonly slots: {
    tree: Struct<typeof TreeLayout>;
    nodes: Block<Uint8Array>;
    categories: Block<Uint16Array>;
    linear: LinearSlots | undefined;
  }[];

  constructor(
    workspace: Workspace,
    { maxNodes, maxLeaves, maxSplitCategories }: TreeLimits,
    count: number,
    isLinear: boolean,
  ) {
    this.first = workspace.structs(TreeLayout, count);
    this.slots = Array.from({ length: count }, (_, index) => {
      const nodes = workspace.array(Uint8Array, maxNodes * TreeNodeLayout.size);
      const categories = workspace.array(Uint16Array, maxLeaves * maxSplitCategories);
      const linear = isLinear ? new LinearSlots(workspace, maxNodes) : undefined;
      const tree = this.first.at(index).set({ nodes, categories, linearLeaves: linear?.first });
      return { tree, nodes, categories, linear };
    });
  }

  read(index: number): BinnedTree {
    const { tree, nodes, categories, linear } = this.slots[index];
    const categoryCount = tree.get("categoryCount");
    return {
      output: tree.get("output"),
      nodes: nodes.values.slice(0, tree.get("nodeCount") * TreeNodeLayout.size),
      categories: categoryCount > 0 ? categories.values.slice(0, categoryCount) : undefined,
      linear: linear?.read(tree.get("nodeCount")),
    };
  }

  write(index: number, source: BinnedTree): void {
    const { tree, nodes, categories, linear } = this.slots[index];
    nodes.values.set(source.nodes);
    if (source.categories) categories.values.set(source.categories);
    if (source.linear) linear!.write(nodeCount(source), source.linear);
    tree.set({ output: source.output, nodeCount: nodeCount(source) });
  }
}

export function nodeCount(tree: BinnedTree): number {
  return tree.nodes.length / TreeNodeLayout.size;
}

/** A copy of the tree with other node values. */
export function withValues(tree: BinnedTree, valueOf: (node: number) => number): BinnedTree {
  const nodes = tree.nodes.slice();
  const view = new DataView(nodes.buffer);
  for (let node = 0; node < nodeCount(tree); node++) {
    view.setFloat64(node * TreeNodeLayout.size + NODE.value.offset, valueOf(node), true);
  }
  return { ...tree, nodes };
}

export function toModelTree(binned: BinnedTree, bins: readonly FeatureBins[], weight: number): Tree {
  const count = nodeCount(binned);
  const view = new DataView(binned.nodes.buffer);
  // Two allocations instead of eight: on small tables, this is a good part of a tree's cost.
  const floats = new Float64Array(4 * count);
  const integers = new Int32Array(3 * count + Math.ceil(count / 4));
  const [threshold, value, cover, gain] = [0, 1, 2, 3].map((part) => floats.subarray(part * count, (part + 1) * count));
  const [feature, left, right] = [0, 1, 2].map((part) => integers.subarray(part * count, (part + 1) * count));
  const missingLeft = new Uint8Array(integers.buffer, 3 * count * Int32Array.BYTES_PER_ELEMENT, count);
  const categories = binned.categories && new Map<number, Int32Array>();

  for (let node = 0, at = 0; node < count; node++, at += TreeNodeLayout.size) {
    cover[node] = view.getFloat64(at + NODE.cover.offset, true);
    const child = view.getInt32(at + NODE.left.offset, true);
    if (child === 0) {
      feature[node] = left[node] = right[node] = LEAF;
      value[node] = view.getFloat64(at + NODE.value.offset, true) * weight;
      continue;
    }
    left[node] = child;
    right[node] = child + 1;
    feature[node] = view.getInt32(at + NODE.feature.offset, true);
    gain[node] = view.getFloat64(at + NODE.gain.offset, true);
    missingLeft[node] = view.getInt32(at + NODE.missingLeft.offset, true);
    const { categorical, cuts } = bins[feature[node]];
    if (categorical) {
      const first = view.getInt32(at + NODE.firstCategory.offset, true);
      const codes = new Int32Array(view.getInt32(at + NODE.categoryCount.offset, true));
      for (let index = 0; index < codes.length; index++) codes[index] = cuts[binned.categories![first + index]];
      categories!.set(node, codes.sort());
    } else {
      // After the last bin there is no cut: that split is between all values and missing ones.
      const bin = view.getInt32(at + NODE.bin.offset, true);
      threshold[node] = bin < cuts.length ? cuts[bin] : Infinity;
    }
  }
  const tree = { output: binned.output, width: 1, feature, threshold, missingLeft, left, right, value, cover, gain };
  const linear = binned.linear && scaleLinearLeaves(binned.linear, weight);
  return Object.assign(tree, categories && { categories }, linear && { linear });
}
