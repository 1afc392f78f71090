/** The node rule and the leaf rules, in plain JavaScript. */
import { findSorted } from "./columns.js";
import { LEAF, type LinearLeaf, type LinearTerms, type Tree } from "./model-data.js";
import type { Schema } from "./schema.js";

/** Whether an encoded value takes a split's left branch. */
export function goesLeft(tree: Tree, node: number, value: number): boolean {
  if (Number.isNaN(value)) return tree.missingLeft[node] !== 0;
  const categories = tree.categories?.get(node);
  return categories ? findSorted(categories, value) >= 0 : value <= tree.threshold[node];
}

/** The leaf node that an encoded row reaches. */
export function findLeaf(tree: Tree, row: ArrayLike<number>): number {
  const { feature, left, right } = tree;
  let node = 0;
  while (feature[node] !== LEAF) node = goesLeft(tree, node, row[feature[node]]) ? left[node] : right[node];
  return node;
}

export function linearLeafValue(leaf: LinearLeaf, row: ArrayLike<number>, fallback: number): number {
  let value = leaf.constant;
  for (let term = 0; term < leaf.features.length; term++) {
    const input = row[leaf.features[term]];
    if (Number.isNaN(input)) return fallback;
    value += leaf.coefficients[term] * input;
  }
  return value;
}

export function addTree(tree: Tree, row: ArrayLike<number>, margins: Float64Array, offset: number): void {
  const { output, width, value } = tree;
  const node = findLeaf(tree, row);
  const leaf = tree.linear?.get(node);
  if (leaf) margins[offset + output] += linearLeafValue(leaf, row, value[node]);
  else for (let i = 0; i < width; i++) margins[offset + output + i] += value[node * width + i];
}

export function addLinear(
  { starts, weights, missing }: LinearTerms,
  schema: Schema,
  row: ArrayLike<number>,
  margins: Float64Array,
  offset: number,
  outputs: number,
): void {
  for (let feature = 0; feature < starts.length - 1; feature++) {
    const value = row[feature];
    const terms = starts[feature + 1] - starts[feature];
    const isNumber = schema.features[feature]?.type === "number";
    for (let output = 0; output < outputs; output++) {
      if (Number.isNaN(value)) margins[offset + output] += missing?.[feature * outputs + output] ?? 0;
      else if (isNumber) margins[offset + output] += weights[starts[feature] * outputs + output] * value;
      else if (value >= 0 && value < terms)
        margins[offset + output] += weights[(starts[feature] + (value | 0)) * outputs + output];
    }
  }
}
