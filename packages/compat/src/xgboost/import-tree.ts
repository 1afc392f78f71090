import type { Tree } from "@boostwood/model";
import { largestRoundingBelow } from "../float32.js";
import { blankTree, checkCount, checkIndex } from "../importing.js";
import type { TreeDocument } from "./document.js";

export const NO_CHILD = -1;
export const CATEGORY_SPLIT = 1;
/** XGBoost holds a code in a float32, and treats any from here up as in no set. */
export const CODE_LIMIT = 2 ** 24;

export interface TreeContext {
  readonly features: number;
  readonly outputs: number;
  readonly output: number;
  /** DART's weight. */
  readonly scale: number;
}

/** Lowers XGBoost's rules (float32 `x < threshold` goes left, a member of the set goes right) onto the model's. */
export function importTree(source: TreeDocument, { features, outputs, output, scale }: TreeContext): Tree {
  for (const key of ["right_children", "split_indices", "split_conditions", "default_left"] as const) {
    if (source[key].length !== source.left_children.length)
      throw new Error(`${key} and left_children differ in length`);
  }
  const order = reachableNodes(source);
  const nodes = (order ?? source.left_children).length;
  const width = checkCount(Math.max(source.tree_param.size_leaf_vector, 1), outputs, "size_leaf_vector");
  const vectors = source.leaf_weights ?? source.base_weights;
  if (width > 1 && vectors.length < ((nodes + 1) / 2) * width) throw new Error("some leaves have no values");

  const tree = blankTree(nodes, output, width);
  const sets = categorySets(source);
  const categories = new Map<number, Int32Array>();
  const { left_children, split_conditions, split_indices, split_type, default_left, sum_hessian, loss_changes } =
    source;
  let firstChild = 1;
  for (let node = 0; node < nodes; node++) {
    const id = order ? order[node] : node;
    if (id < sum_hessian.length) tree.cover[node] = Math.fround(sum_hessian[id]);
    if (left_children[id] === NO_CHILD) {
      if (width === 1) tree.value[node] = Math.fround(split_conditions[id]) * scale;
      else {
        const start = (source.leaf_weights ? source.right_children[id] : id) * width;
        for (let k = 0; k < width; k++) tree.value[node * width + k] = Math.fround(vectors[start + k]) * scale;
      }
      continue;
    }

    const bound = Math.fround(split_conditions[id]);
    let swapped = true;
    if (split_type[id] === CATEGORY_SPLIT) {
      const set = sets.get(id);
      if (!set) throw new Error(`node ${id} splits on categories but lists none`);
      categories.set(node, set);
    } else {
      // Nothing is below -Infinity: every number goes to XGBoost's right.
      swapped = !(bound > -Infinity);
      tree.threshold[node] = swapped ? Infinity : largestRoundingBelow(bound);
    }
    tree.feature[node] = checkIndex(split_indices[id], features, "a split's feature");
    tree.missingLeft[node] = Boolean(default_left[id]) !== swapped ? 1 : 0;
    tree.left[node] = swapped ? firstChild + 1 : firstChild;
    tree.right[node] = swapped ? firstChild : firstChild + 1;
    if (Number.isFinite(loss_changes[id])) tree.gain[node] = Math.fround(loss_changes[id]);
    firstChild += 2;
  }
  return categories.size > 0 ? { ...tree, categories } : tree;
}

function isBreadthFirst(left: ArrayLike<number>, right: ArrayLike<number>): boolean {
  let found = 1;
  for (let id = 0; id < found; id++) {
    if (left[id] === NO_CHILD) continue;
    if (left[id] !== found || right[id] !== found + 1) return false;
    found += 2;
  }
  return found === left.length;
}

/** The ids of the nodes, breadth first, unless the arrays have just these in this order. Pruning leaves others behind in the arrays. */
function reachableNodes({ left_children, right_children }: TreeDocument): Int32Array | undefined {
  const count = left_children.length;
  if (count === 0) throw new Error("it has no nodes");
  if (isBreadthFirst(left_children, right_children)) return undefined;
  const order = new Int32Array(count);
  const reached = new Uint8Array(count).fill(1, 0, 1);
  let found = 1;
  for (let next = 0; next < found; next++) {
    const id = order[next];
    if (left_children[id] === NO_CHILD) continue;
    for (let side = 0; side < 2; side++) {
      const child = checkIndex(side === 0 ? left_children[id] : right_children[id], count, "a child's index");
      if (reached[child]) throw new Error(`node ${child} is reached twice, so the nodes do not form a tree`);
      reached[child] = 1;
      order[found++] = child;
    }
  }
  return order.subarray(0, found);
}

function categorySets(source: TreeDocument): Map<number, Int32Array> {
  const sets = new Map<number, Int32Array>();
  let end = 0;
  for (let index = 0; index < source.categories_nodes.length; index++) {
    const start = source.categories_segments[index];
    const size = source.categories_sizes[index];
    if (!(start >= end && size >= 0 && start + size <= source.categories.length)) {
      throw new Error(`category set ${index} overlaps another or lies outside the list of categories`);
    }
    end = start + size;
    const codes = new Int32Array(size);
    for (let k = 0; k < size; k++) codes[k] = checkIndex(source.categories[start + k], CODE_LIMIT, "a category code");
    sets.set(source.categories_nodes[index], codes.sort());
  }
  return sets;
}
