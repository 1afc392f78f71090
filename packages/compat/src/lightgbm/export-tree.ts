import { LEAF, type Feature, type Tree } from "@boostwood/model";
import { range } from "../importing.js";
import { CATEGORICAL, DEFAULT_LEFT, MISSING_NAN, MISSING_ZERO, ZERO_BAND } from "./decision.js";

type Lists = Record<string, readonly number[]>;

/** The row count given to a root whose cover is not one. */
const NOMINAL_ROWS = 2 ** 24;
/** A threshold no further from zero than this only says which way zero goes. */
const BESIDE_ZERO = 2 ** -148;

/** LightGBM's condition for a node. Where it is `swapped`, LightGBM's left child is the model's right. */
interface Condition {
  readonly decision: number;
  readonly threshold: number;
  readonly swapped?: boolean;
}

const format = (value: number): string => String(value).replace("Infinity", "inf");

/** A tree's block of text, with the blank lines that close it. */
export function exportTree(tree: Tree, id: number, features: readonly Feature[]): string {
  const nodes = range(tree.feature.length);
  const splits = nodes.filter((node) => tree.feature[node] !== LEAF);
  const leaves = nodes.filter((node) => tree.feature[node] === LEAF);
  const reference = new Int32Array(nodes.length);
  splits.forEach((node, index) => (reference[node] = index));
  leaves.forEach((node, index) => (reference[node] = -index - 1));

  const sets: number[][] = [];
  const conditions = splits.map((node) => conditionOf(tree, node, features[tree.feature[node]], sets));
  const children = (first: Int32Array, second: Int32Array): number[] =>
    splits.map((node, index) => reference[(conditions[index].swapped ? second : first)[node]]);
  const counts = rowCounts(tree);
  let words = 0;
  const lists: Lists = {
    num_leaves: [leaves.length],
    num_cat: [sets.length],
    split_feature: splits.map((node) => tree.feature[node]),
    split_gain: splits.map((node) => Number(tree.gain[node].toPrecision(9))),
    threshold: conditions.map(({ threshold }) => threshold),
    decision_type: conditions.map(({ decision }) => decision),
    left_child: children(tree.left, tree.right),
    right_child: children(tree.right, tree.left),
    leaf_value: leaves.map((node) => tree.value[node]),
    leaf_weight: leaves.map((node) => tree.cover[node]),
    leaf_count: leaves.map((node) => counts[node]),
    internal_value: splits.map((node) => Number(tree.value[node].toPrecision(6))),
    internal_weight: splits.map((node) => Number(tree.cover[node].toPrecision(6))),
    internal_count: splits.map((node) => counts[node]),
    ...(sets.length > 0 && {
      cat_boundaries: [0, ...sets.map((set) => (words += set.length))],
      cat_threshold: sets.flat(),
    }),
    is_linear: [tree.linear ? 1 : 0],
    ...(tree.linear && linearLists(tree, leaves)),
    shrinkage: [1],
  };
  const lines = Object.entries(lists).map(([key, values]) => `${key}=${values.map(format).join(" ")}\n`);
  return `Tree=${id}\n${lines.join("")}\n\n`;
}

/** Adds a category split's bitset to `sets`. */
function conditionOf(tree: Tree, node: number, feature: Feature, sets: number[][]): Condition {
  const set = tree.categories?.get(node);
  const missingLeft = tree.missingLeft[node] === 1;
  if (!set) {
    const threshold = tree.threshold[node];
    if (Math.abs(threshold) > BESIDE_ZERO && Math.abs(threshold) < ZERO_BAND) {
      throw new Error(`it splits "${feature.name}" at ${threshold}, and magnitudes below 1e-35 are read there as 0`);
    }
    const missing = feature.type === "number" && feature.zeroIsMissing ? MISSING_ZERO : MISSING_NAN;
    return { decision: missing | (missingLeft ? DEFAULT_LEFT : 0), threshold };
  }

  // LightGBM sends a missing category right, so the set must be of the side that missing values do not take.
  let members: Iterable<number> = set;
  if (missingLeft) {
    if (feature.type !== "category") {
      throw new Error(
        `it sends missing values of "${feature.name}" with a set of codes, and lists no others. Export to XGBoost or ONNX`,
      );
    }
    const left = new Set(set);
    members = range(feature.labels.length).filter((code) => !left.has(code));
  }
  return {
    decision: CATEGORICAL | MISSING_NAN,
    threshold: sets.push(toBitset([...members])) - 1,
    swapped: missingLeft,
  };
}

function toBitset(risingCodes: readonly number[]): number[] {
  const words = new Uint32Array(((risingCodes.at(-1) ?? 0) >> 5) + 1);
  for (const code of risingCodes) words[code >> 5] |= 1 << (code & 31);
  return Array.from(words);
}

/** LightGBM's SHAP reads whole counts, so a cover of hessians is scaled up until rounding it does no harm. */
function rowCounts({ feature, left, right, cover }: Tree): Float64Array {
  if (cover[0] < 2 ** 31 && cover.every(Number.isInteger)) return cover;
  const counts = cover.map((each) => Math.max(Math.round((each / cover[0]) * NOMINAL_ROWS) || 0, 1));
  for (let node = counts.length - 1; node >= 0; node--) {
    if (feature[node] !== LEAF) counts[node] = counts[left[node]] + counts[right[node]];
  }
  return counts;
}

function linearLists(tree: Tree, leaves: readonly number[]): Lists {
  const terms = leaves.map(
    (node) => tree.linear?.get(node) ?? { constant: tree.value[node], features: [], coefficients: [] },
  );
  return {
    leaf_const: terms.map(({ constant }) => constant),
    num_features: terms.map(({ features }) => features.length),
    leaf_features: terms.flatMap(({ features }) => [...features]),
    leaf_coeff: terms.flatMap(({ coefficients }) => [...coefficients]),
  };
}
