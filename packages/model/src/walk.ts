/** The node rule and the linear leaf's rule, as they read on a tree's own arrays. */
import { findSorted } from "./columns.js";
import { LEAF, type LinearLeaf, type Tree } from "./model-data.js";

/** Whether an encoded value takes a split's left branch. */
export function goesLeft(tree: Tree, node: number, value: number): boolean {
  if (Number.isNaN(value)) return tree.missingLeft[node] !== 0;
  const categories = tree.categories?.get(node);
  return categories ? findSorted(categories, value) >= 0 : value <= tree.threshold[node];
}

/** The leaf node that an encoded row reaches, which begins at `start`. */
export function findLeaf(tree: Tree, row: ArrayLike<number>, start = 0): number {
  const { feature, left, right } = tree;
  let node = 0;
  while (feature[node] !== LEAF) node = goesLeft(tree, node, row[start + feature[node]]) ? left[node] : right[node];
  return node;
}

/** For the encoded row that begins at `start`. `fallback` is the node's own value. */
export function linearLeafValue(leaf: LinearLeaf, row: ArrayLike<number>, fallback: number, start = 0): number {
  let value = leaf.constant;
  for (let term = 0; term < leaf.features.length; term++) {
    const input = row[start + leaf.features[term]];
    if (Number.isNaN(input)) return fallback;
    value += leaf.coefficients[term] * input;
  }
  return value;
}

/** Adds what a leaf gives the encoded row that begins at `start` to that row's `sums`. */
export function addLeaf(tree: Tree, node: number, row: ArrayLike<number>, start: number, sums: Float64Array): void {
  const { output, width, value, linear } = tree;
  const leaf = linear?.get(node);
  if (leaf) sums[output] += linearLeafValue(leaf, row, value[node], start);
  else for (let i = 0; i < width; i++) sums[output + i] += value[node * width + i];
}
