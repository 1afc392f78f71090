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

/** What one encoded value adds to one of a linear model's outputs. */
export function linearTerm(
  { starts, weights, missing }: LinearTerms,
  schema: Schema,
  feature: number,
  value: number,
  output: number,
  outputs: number,
): number {
  if (Number.isNaN(value)) return missing?.[feature * outputs + output] ?? 0;
  const start = starts[feature];
  if (schema.features[feature]?.type === "number") return weights[start * outputs + output] * value;
  return value >= 0 && value < starts[feature + 1] - start ? weights[(start + (value | 0)) * outputs + output] : 0;
}

export function addLinear(
  terms: LinearTerms,
  schema: Schema,
  row: ArrayLike<number>,
  margins: Float64Array,
  offset: number,
  outputs: number,
): void {
  for (let feature = 0; feature < terms.starts.length - 1; feature++) {
    for (let output = 0; output < outputs; output++) {
      margins[offset + output] += linearTerm(terms, schema, feature, row[feature], output, outputs);
    }
  }
}
