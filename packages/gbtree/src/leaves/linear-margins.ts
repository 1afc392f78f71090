import type { FeatureMatrix, Tree } from "@boostwood/model";
import { numericColumn } from "./numeric-columns.js";

/** Adds a tree with linear leaves to one output's margins, given the leaf that each row reaches. */
export function addLinearTree(
  tree: Tree,
  features: FeatureMatrix,
  leafOfRow: Float64Array,
  margins: Float64Array,
): void {
  const leaves = Array.from(tree.value, (fallback, node) => {
    const leaf = tree.linear?.get(node);
    const terms = Array.from(leaf?.features ?? [], (feature, term) => ({
      ...numericColumn(features, feature),
      slope: leaf!.coefficients[term],
    }));
    return { fallback, constant: leaf?.constant ?? fallback, terms };
  });
  for (let row = 0; row < features.rows; row++) {
    const { fallback, constant, terms } = leaves[leafOfRow[row] | 0];
    let value = constant;
    for (const { values, offset, stride, slope } of terms) value += slope * values[offset + row * stride];
    margins[row] += Number.isNaN(value) ? fallback : value;
  }
}
