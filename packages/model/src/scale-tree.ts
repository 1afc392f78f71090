import type { LinearLeaf, Tree } from "./model-data.js";

export function scaleLinearLeaves(leaves: ReadonlyMap<number, LinearLeaf>, factor: number): Map<number, LinearLeaf> {
  const scaled = new Map<number, LinearLeaf>();
  for (const [node, { constant, features, coefficients }] of leaves) {
    scaled.set(node, {
      constant: constant * factor,
      features,
      coefficients: coefficients.map((slope) => slope * factor),
    });
  }
  return scaled;
}

/** A tree that predicts `factor` times as much. */
export function scaleTree(tree: Tree, factor: number): Tree {
  const value = tree.value.map((leaf) => leaf * factor);
  return { ...tree, value, ...(tree.linear && { linear: scaleLinearLeaves(tree.linear, factor) }) };
}
