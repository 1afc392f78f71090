import { goesLeft, LEAF, type Model, type Schema, type Tree } from "@boostwood/model";
import { checkWhole, dataOf } from "../check.js";
import { decodeValue, sourcesOf, type FeatureValue } from "../names.js";

interface NodeBase {
  /** The node's number, as `predictLeaves` gives it. */
  readonly id: number;
  readonly depth: number;
  /** The training data that reached the node: its hessians or its rows. */
  readonly cover: number;
}

export interface SplitNode extends NodeBase {
  readonly type: "split";
  /** One column, or several where the split is on their combination. */
  readonly features: readonly string[];
  /** A number, date or time up to this goes left. */
  readonly threshold?: FeatureValue;
  /** These go left. Each has one value for each of `features`. */
  readonly categories?: readonly (readonly FeatureValue[])[];
  readonly missing: "left" | "right";
  readonly left: number;
  readonly right: number;
  readonly gain: number;
}

export interface LeafNode extends NodeBase {
  readonly type: "leaf";
  /** What the leaf adds to each of the tree's outputs. For a linear leaf, only where one of its features is missing. */
  readonly values: readonly number[];
  readonly linear?: { readonly constant: number; readonly terms: readonly { feature: string; coefficient: number }[] };
}

export type TreeNode = SplitNode | LeafNode;

export interface TreeDescription {
  /** The first output that the tree adds to. */
  readonly output: number;
  /** A node, then all that is left of it, then all that is right. The list is flat, so any depth fits in JSON. */
  readonly nodes: readonly TreeNode[];
}

function namesOf(schema: Schema, encoded: number): string[] {
  return sourcesOf(schema, encoded).map((source) => schema.features[source].name);
}

function describeRule(schema: Schema, tree: Tree, node: number): Pick<SplitNode, "threshold" | "categories"> {
  const { features, crosses = [] } = schema;
  const encoded = tree.feature[node];
  const cross = crosses[encoded - features.length];
  const feature = features[encoded];
  let codes = tree.categories?.has(node) ? [...tree.categories.get(node)!] : undefined;
  if (!cross && feature.type !== "category" && !codes) return { threshold: decodeValue(feature, tree.threshold[node]) };
  // An imported model may compare an ordered category's code with a threshold.
  const count = cross
    ? cross.combinations.length / cross.features.length
    : "labels" in feature
      ? feature.labels.length
      : 0;
  codes ??= Array.from({ length: count }, (_, code) => code).filter((code) => goesLeft(tree, node, code));
  const labelsOf = (code: number): FeatureValue[] =>
    cross?.features.map((source, part) => {
      const sourceCode = cross.combinations[code * cross.features.length + part];
      return sourceCode < 0 ? null : decodeValue(features[source], sourceCode);
    }) ?? [decodeValue(feature, code)];
  return { categories: codes.map(labelsOf) };
}

function describeNode(schema: Schema, tree: Tree, id: number, depth: number): TreeNode {
  const base = { id, depth, cover: tree.cover[id] };
  if (tree.feature[id] !== LEAF) {
    return {
      type: "split",
      ...base,
      features: namesOf(schema, tree.feature[id]),
      ...describeRule(schema, tree, id),
      missing: tree.missingLeft[id] ? "left" : "right",
      left: tree.left[id],
      right: tree.right[id],
      gain: tree.gain[id],
    };
  }
  const leaf: LeafNode = {
    type: "leaf",
    ...base,
    values: [...tree.value.subarray(id * tree.width, (id + 1) * tree.width)],
  };
  const linear = tree.linear?.get(id);
  if (!linear) return leaf;
  const terms = Array.from(linear.features, (feature, term) => ({
    feature: namesOf(schema, feature).join(" × "),
    coefficient: linear.coefficients[term],
  }));
  return { ...leaf, linear: { constant: linear.constant, terms } };
}

/** One of the model's trees as plain data, in the user's column names and labels. */
export function describeTree(model: Model, tree = 0): TreeDescription {
  const { schema, trees } = dataOf(model);
  if (trees.length === 0) throw new RangeError("The model has no trees.");
  checkWhole("tree", tree, 0, trees.length - 1);
  const nodes: TreeNode[] = [];
  for (const pending = [{ id: 0, depth: 0 }]; pending.length > 0;) {
    const { id, depth } = pending.pop()!;
    const node = describeNode(schema, trees[tree], id, depth);
    nodes.push(node);
    if (node.type === "split") pending.push({ id: node.right, depth: depth + 1 }, { id: node.left, depth: depth + 1 });
  }
  return { output: trees[tree].output, nodes };
}
