import type { LinearLeaf, Tree } from "@boostwood/model";
import { float64Below } from "../float32.js";
import { blankTree, checkCount, checkIndex } from "../importing.js";
import { CATEGORICAL, DEFAULT_LEFT, MISSING_MASK, MISSING_NAN, MISSING_ZERO, ZERO_BAND } from "./decision.js";
import type { Fields } from "./text.js";

/** Flags for what the splits on a feature ask of its input. */
export const SPLIT_BY_SET = 1;
export const ZERO_IS_MISSING = 2;
export const ZERO_IS_PRESENT = 4;

export interface TreeContext {
  readonly output: number;
  /** A forest's share for each round. */
  readonly scale: number;
  /** Output: each feature's flags. */
  readonly usage: Uint8Array;
}

/** LightGBM numbers its splits and its leaves apart. Here the leaves follow the splits. */
export function importTree(fields: Fields, { output, scale, usage }: TreeContext): Tree {
  const leaves = checkCount(fields.number("num_leaves"), 2 ** 30, "num_leaves");
  const splits = leaves - 1;
  const values = fields.numbers("leaf_value", leaves);
  const tree = blankTree(splits + leaves, output, 1);
  for (let leaf = 0; leaf < leaves; leaf++) tree.value[splits + leaf] = values[leaf] * scale;

  // SHAP weighs LightGBM's branches by their rows.
  if (fields.get("internal_count")) tree.cover.set(fields.numbers("internal_count", splits));
  if (fields.get("leaf_count")) tree.cover.set(fields.numbers("leaf_count", leaves), splits);
  if (fields.get("split_gain")) tree.gain.set(fields.numbers("split_gain", splits));
  for (const side of ["left", "right"] as const) {
    const children = fields.numbers(`${side}_child`, splits);
    for (let node = 0; node < splits; node++) {
      const child = children[node];
      tree[side][node] =
        child >= 0
          ? checkIndex(child, splits, "a child's index")
          : splits + checkIndex(-child - 1, leaves, "a leaf's index");
    }
  }

  const categories = importSplits(fields, tree, splits, usage);
  const linear =
    fields.get("is_linear")?.trim() === "1" ? linearLeaves(fields, leaves, scale, usage.length) : undefined;
  return { ...tree, ...(categories.size > 0 && { categories }), ...(linear?.size && { linear }) };
}

/** Fills in the tree's conditions, and returns its category sets. */
function importSplits(fields: Fields, tree: Tree, splits: number, usage: Uint8Array): Map<number, Int32Array> {
  const features = fields.numbers("split_feature", splits);
  const thresholds = fields.numbers("threshold", splits);
  const decisions = fields.numbers("decision_type", splits);
  const sets = categorySets(fields);
  const categories = new Map<number, Int32Array>();
  for (let node = 0; node < splits; node++) {
    const feature = checkIndex(features[node], usage.length, "a split's feature");
    const decision = checkIndex(decisions[node], MISSING_MASK, "a decision_type");
    const threshold = thresholds[node];
    tree.feature[node] = feature;
    if (!Number.isFinite(tree.gain[node])) tree.gain[node] = 0;
    if (decision & CATEGORICAL) {
      categories.set(node, sets[checkIndex(threshold, sets.length, "a category set's index")]);
      usage[feature] |= SPLIT_BY_SET;
      continue;
    }
    const missing = decision & MISSING_MASK;
    const zeroLeft = threshold >= 0;
    const missingLeft =
      missing === MISSING_NAN || missing === MISSING_ZERO ? (decision & DEFAULT_LEFT) !== 0 : zeroLeft;
    if (missingLeft !== zeroLeft) usage[feature] |= missing === MISSING_ZERO ? ZERO_IS_MISSING : ZERO_IS_PRESENT;
    tree.missingLeft[node] = missingLeft ? 1 : 0;
    // All of the band that is read as 0 goes where 0 does.
    tree.threshold[node] =
      Math.abs(threshold) <= ZERO_BAND ? (zeroLeft ? ZERO_BAND : float64Below(-ZERO_BAND)) : threshold;
  }
  if (categories.size > sets.length) throw new Error("it has more category splits than category sets");
  return categories;
}

/** Each set is a run of 32-bit words, with a bit for each code. */
function categorySets(fields: Fields): Int32Array[] {
  const count = fields.number("num_cat");
  if (count === 0) return [];
  const boundaries = fields.numbers("cat_boundaries", checkCount(count, 2 ** 30, "num_cat") + 1);
  const words = fields.numbers("cat_threshold", boundaries[count]);
  return Array.from({ length: count }, (_, set) => {
    const end = checkIndex(boundaries[set + 1], words.length + 1, "the end of a category set");
    const start = checkIndex(boundaries[set], end + 1, "the start of a category set");
    const codes: number[] = [];
    for (let word = start; word < end; word++) {
      for (let bits = words[word] | 0; bits !== 0; bits &= bits - 1) {
        codes.push((word - start) * 32 + 31 - Math.clz32(bits & -bits));
      }
    }
    return Int32Array.from(codes);
  });
}

function linearLeaves(fields: Fields, leaves: number, scale: number, featureCount: number): Map<number, LinearLeaf> {
  const constants = fields.numbers("leaf_const", leaves);
  const sizes = fields.numbers("num_features", leaves);
  const terms = sizes.reduce((sum, size) => sum + checkIndex(size, featureCount + 1, "a leaf's number of features"), 0);
  const features = Int32Array.from(fields.numbers("leaf_features", terms), (feature) =>
    checkIndex(feature, featureCount, "a leaf's feature"),
  );
  const coefficients = fields.numbers("leaf_coeff", terms).map((coefficient) => coefficient * scale);
  const linear = new Map<number, LinearLeaf>();
  for (let leaf = 0, start = 0; leaf < leaves; start += sizes[leaf++]) {
    linear.set(leaves - 1 + leaf, {
      constant: constants[leaf] * scale,
      features: features.slice(start, start + sizes[leaf]),
      coefficients: coefficients.slice(start, start + sizes[leaf]),
    });
  }
  return linear;
}
