import { encodedWidth, LEAF, type ModelData, type Tree } from "@boostwood/model";
import { GROUP } from "./layout.js";
import { pointsNeeded } from "./quadrature.js";

/** The part of a split's cover that one child has. Halves, where no training row came by. */
export function coverShare(tree: Tree, node: number, child: number): number {
  const total = tree.cover[tree.left[node]] + tree.cover[tree.right[node]];
  return total > 0 ? tree.cover[child] / total : 0.5;
}

/** A leaf's value, leaving aside any linear terms. */
export function leafValue(tree: Tree, node: number, component: number): number {
  const linear = tree.linear?.get(node);
  return linear?.features.length === 0 ? linear.constant : tree.value[node * tree.width + component];
}

/** What explaining needs to know of a model's trees before it sees a row. */
export interface Survey {
  /** The features and crosses that the trees split on, rising. */
  readonly used: readonly number[];
  /** Each used feature's index in `used`. */
  readonly slots: Int32Array;
  /** The most splits on any path. */
  readonly depth: number;
  /** By tree: the quadrature points that its paths need, in whole groups. */
  readonly points: readonly number[];
  readonly mostPoints: number;
  /** By output: the numbers of the trees that add to it. */
  readonly treesOf: readonly (readonly number[])[];
  /** By output: what the trees add on average. */
  readonly means: Float64Array;
}

function surveyTrees({ trees, intercept }: ModelData, width: number): Survey {
  const isUsed = new Uint8Array(width);
  const splitsOnPath = new Int32Array(width);
  const means = new Float64Array(intercept.length);
  let depth = 0;
  const treesOf = Array.from(intercept, (): number[] => []);
  const points = trees.map((tree, index) => {
    for (let i = 0; i < tree.width; i++) treesOf[tree.output + i].push(index);
    const reach = new Float64Array(tree.feature.length).fill(1);
    let [splits, distinct, mostDistinct] = [0, 0, 0];
    // A node's complement marks the return from it.
    for (const pending = [0]; pending.length > 0;) {
      const node = pending.pop()!;
      if (node < 0) {
        splits--;
        if (--splitsOnPath[tree.feature[~node]] === 0) distinct--;
      } else if (tree.feature[node] === LEAF) {
        for (let i = 0; i < tree.width; i++) means[tree.output + i] += reach[node] * leafValue(tree, node, i);
      } else {
        isUsed[tree.feature[node]] = 1;
        depth = Math.max(depth, ++splits);
        if (splitsOnPath[tree.feature[node]]++ === 0) mostDistinct = Math.max(mostDistinct, ++distinct);
        const [left, right] = [tree.left[node], tree.right[node]];
        reach[left] = reach[node] * coverShare(tree, node, left);
        reach[right] = reach[node] * coverShare(tree, node, right);
        pending.push(~node, left, right);
      }
    }
    return GROUP * Math.ceil(pointsNeeded(mostDistinct) / GROUP);
  });
  const used: number[] = [];
  const slots = Int32Array.from(isUsed, (flag, feature) => (flag ? used.push(feature) - 1 : -1));
  const mostPoints = points.reduce((most, count) => Math.max(most, count), GROUP);
  return { used, slots, depth, points, mostPoints, treesOf, means };
}

const surveys = new WeakMap<ModelData, Survey>();

/** Made once a model, so that explaining one row stays cheap. */
export function surveyOf(model: ModelData): Survey {
  let survey = surveys.get(model);
  if (!survey) surveys.set(model, (survey = surveyTrees(model, encodedWidth(model.schema))));
  return survey;
}
