import { LEAF, type Tree } from "@boostwood/model";
import { toFloat32 } from "../exporting.js";
import { float32Above } from "../float32.js";
import { CATEGORY_SPLIT, CODE_LIMIT, NO_CHILD } from "./import-tree.js";

const NO_PARENT = 2 ** 31 - 1;
const FLOAT32_MAX = 3.4028234663852886e38;

/** XGBoost's condition for a node. Where it is `swapped`, XGBoost's left child is the model's right. */
interface Condition {
  readonly swapped: boolean;
  readonly bound: number;
  readonly set?: Int32Array;
}

/** No finite input is below -FLOAT32_MAX, and unlike an infinity it keeps the file standard JSON. */
function conditionOf(tree: Tree, node: number): Condition {
  const set = tree.categories?.get(node);
  if (set?.length === 0) return { swapped: false, bound: -FLOAT32_MAX };
  if (set && set.at(-1)! >= CODE_LIMIT)
    throw new Error(`it splits on the category code ${set.at(-1)}, and codes there end at 2^24`);
  if (set) return { swapped: true, bound: 0, set };
  const bound = float32Above(tree.threshold[node]);
  return bound === Infinity ? { swapped: true, bound: -FLOAT32_MAX } : { swapped: false, bound };
}

/** Numbers the nodes breadth first: XGBoost's single-row path assumes that a right child follows its sibling. */
export function exportTree(tree: Tree, id: number, features: number): object {
  const count = tree.feature.length;
  const integers = (fill = 0): Int32Array => new Int32Array(count).fill(fill);
  const document = {
    base_weights: new Float32Array(count),
    categories: [] as number[],
    categories_nodes: [] as number[],
    categories_segments: [] as number[],
    categories_sizes: [] as number[],
    default_left: integers(),
    id,
    left_children: integers(NO_CHILD),
    loss_changes: new Float32Array(count),
    parents: integers(NO_PARENT),
    right_children: integers(NO_CHILD),
    split_conditions: new Float32Array(count),
    split_indices: integers(),
    split_type: integers(),
    sum_hessian: new Float32Array(count),
    tree_param: { num_deleted: "0", num_feature: `${features}`, num_nodes: `${count}`, size_leaf_vector: "1" },
  };

  const order = [0];
  for (const [at, node] of order.entries()) {
    document.base_weights[at] = toFloat32(tree.value[node]);
    document.sum_hessian[at] = Math.min(tree.cover[node], FLOAT32_MAX);
    if (tree.feature[node] === LEAF) {
      document.split_conditions[at] = tree.value[node];
      continue;
    }
    const { swapped, bound, set } = conditionOf(tree, node);
    document.split_indices[at] = tree.feature[node];
    document.split_conditions[at] = bound;
    document.default_left[at] = Number(Boolean(tree.missingLeft[node]) !== swapped);
    document.loss_changes[at] = Math.min(tree.gain[node], FLOAT32_MAX);
    document.left_children[at] = order.length;
    document.right_children[at] = order.length + 1;
    document.parents.fill(at, order.length, order.length + 2);
    order.push(swapped ? tree.right[node] : tree.left[node], swapped ? tree.left[node] : tree.right[node]);
    if (set) {
      document.split_type[at] = CATEGORY_SPLIT;
      document.categories_nodes.push(at);
      document.categories_segments.push(document.categories.length);
      document.categories_sizes.push(set.length);
      for (const code of set) document.categories.push(code);
    }
  }
  return document;
}
