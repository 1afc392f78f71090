import { ensure, isArrayOf, isFinites, isIndex, isRising } from "./ensure.js";
import { LEAF, type Tree } from "./model-data.js";

/** Parents come first, so one pass proves that there is no cycle, no shared child and no orphan. */
function findFault(tree: Tree, columns: number): string | undefined {
  const { feature, threshold, missingLeft, left, right, value, width, cover, categories } = tree;
  const nodes = feature.length;
  const reached = new Uint8Array(nodes);
  for (let node = 0; node < nodes; node++) {
    if (node > 0 && reached[node] === 0) return `node ${node} has no parent`;
    if (!(cover[node] >= 0 && cover[node] < Infinity)) return `node ${node} has a cover of ${cover[node]}`;
    if (feature[node] === LEAF) {
      for (let i = node * width; i < (node + 1) * width; i++) {
        if (!Number.isFinite(value[i])) return `leaf ${node} has a value of ${value[i]}`;
      }
      continue;
    }
    if (feature[node] < 0 || feature[node] >= columns)
      return `node ${node} splits on feature ${feature[node]} of ${columns}`;
    if (Number.isNaN(threshold[node]) && !categories?.has(node)) return `node ${node} has a threshold of NaN`;
    if (missingLeft[node] > 1) return `node ${node} has no side for missing values`;
    const first = left[node];
    const second = right[node];
    if (first <= node || second <= node || first >= nodes || second >= nodes)
      return `node ${node} has a child out of range`;
    if (reached[first]++ > 0 || reached[second]++ > 0) return `node ${node} has a child with two parents`;
  }
  return undefined;
}

export function validateTree(
  tree: Tree,
  name: string,
  columns: number,
  outputs: number,
  checkedSets: Set<Int32Array>,
): void {
  const { output, width, feature } = tree;
  ensure(
    isIndex(output, outputs) && isIndex(width, outputs - output + 1) && width > 0,
    `${name} adds to an output that is not there`,
  );
  ensure(isArrayOf(feature, Int32Array) && feature.length > 0, `${name} has no nodes`);
  const nodes = feature.length;
  ensure(
    [tree.threshold, tree.cover, tree.gain].every((array) => isArrayOf(array, Float64Array, nodes)) &&
      [tree.left, tree.right].every((array) => isArrayOf(array, Int32Array, nodes)) &&
      isArrayOf(tree.missingLeft, Uint8Array, nodes) &&
      isArrayOf(tree.value, Float64Array, nodes * width),
    `the arrays of ${name} differ in length`,
  );
  const fault = findFault(tree, columns);
  ensure(!fault, `in ${name}, ${fault}`);
  for (const [node, codes] of tree.categories ?? []) {
    ensure(isIndex(node, nodes) && feature[node] !== LEAF, `${name} has categories for a node that is no split`);
    if (checkedSets.has(codes)) continue;
    ensure(isArrayOf(codes, Int32Array) && isRising(codes, 1), `the category codes of ${name} do not rise from 0 on`);
    checkedSets.add(codes);
  }
  for (const [node, { constant, features, coefficients }] of tree.linear ?? []) {
    ensure(
      isIndex(node, nodes) &&
        feature[node] === LEAF &&
        width === 1 &&
        Number.isFinite(constant) &&
        isArrayOf(features, Int32Array) &&
        features.every((index) => isIndex(index, columns)) &&
        isFinites(coefficients, features.length),
      `${name} has a malformed linear leaf`,
    );
  }
}
