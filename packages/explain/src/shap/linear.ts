/** The parts of a model that are linear. Each function adds to rows × outputs × (features, then the bias). */
import { findLeaf, linearLeafValue, linearTerm, rowReader } from "@boostwood/model";
import type { FeatureMatrix, LinearTerms, ModelData } from "@boostwood/model";
import { sourcesOf } from "../names.js";

/** What a feature adds to an output on average in training, or 0 for a model that stores no means. */
function meanTerm(terms: LinearTerms, feature: number, output: number, outputs: number): number {
  const { starts, weights, means, missing, missingShares } = terms;
  let mean = (missing?.[feature * outputs + output] ?? 0) * (missingShares?.[feature] ?? 0);
  for (let term = starts[feature]; term < starts[feature + 1]; term++) {
    mean += weights[term * outputs + output] * (means?.[term] ?? 0);
  }
  return mean;
}

/** A feature's SHAP value is its term less that term's mean. The means go to the bias. */
export function addLinearTerms(
  model: ModelData,
  features: FeatureMatrix,
  outputs: readonly number[],
  values: Float64Array,
): void {
  const { linear, schema } = model;
  if (!linear) return;
  const stride = model.intercept.length;
  const bias = schema.features.length;
  const sources = Array.from({ length: linear.starts.length - 1 }, (_, feature) => sourcesOf(schema, feature));
  const read = rowReader(features);
  for (const [place, output] of outputs.entries()) {
    const means = Float64Array.from(sources, (_, feature) => meanTerm(linear, feature, output, stride));
    const total = means.reduce((sum, mean) => sum + mean, 0);
    for (let row = 0; row < features.rows; row++) {
      const cells = read(row);
      const start = (row * outputs.length + place) * (bias + 1);
      values[start + bias] += total;
      for (let feature = 0; feature < sources.length; feature++) {
        const value = linearTerm(linear, schema, feature, cells[feature], output, stride) - means[feature];
        for (const source of sources[feature]) values[start + source] += value / sources[feature].length;
      }
    }
  }
}

/**
 * TreeSHAP has explained the trees' constant leaf values. A linear leaf departs from its constant only if all of its
 * features are known, and the Shapley values of such a game are equal shares.
 */
export function addLinearLeaves(
  model: ModelData,
  features: FeatureMatrix,
  outputs: readonly number[],
  values: Float64Array,
): void {
  const { schema } = model;
  const trees = model.trees.filter((tree) => tree.linear?.size && outputs.includes(tree.output));
  const bias = schema.features.length;
  const read = rowReader(features);
  for (let row = 0; row < features.rows && trees.length > 0; row++) {
    const cells = read(row);
    for (const tree of trees) {
      const node = findLeaf(tree, cells);
      const leaf = tree.linear?.get(node);
      if (!leaf?.features.length) continue;
      const start = (row * outputs.length + outputs.indexOf(tree.output)) * (bias + 1);
      const share = (linearLeafValue(leaf, cells, tree.value[node]) - tree.value[node]) / leaf.features.length;
      for (const feature of leaf.features) {
        const sources = sourcesOf(schema, feature);
        for (const source of sources) values[start + source] += share / sources.length;
      }
    }
  }
}
