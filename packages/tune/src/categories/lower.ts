/** Turns splits on a category's statistic into ordinary splits on sets of categories. */
import type { Tree } from "@boostwood/model";

/** A column that holds a statistic of the feature or cross `source`. */
export interface StandIn {
  readonly source: number;
  readonly ofLevel: Float64Array;
}

/** `standIns` are by column. The result changes a tree's arrays in place. */
export function lowering(standIns: ReadonlyMap<number, StandIn>): (tree: Tree) => Tree {
  const sets = new Map<string, Int32Array>();
  /** The categories on the other side from missing ones: that leaves out the many that say little. */
  function setApart(column: number, ofLevel: Float64Array, grade: number): Int32Array {
    const key = `${column} ${grade}`;
    if (!sets.has(key)) {
      const codes: number[] = [];
      for (let level = 1; level < ofLevel.length; level++) {
        if (ofLevel[level] <= grade !== ofLevel[0] <= grade) codes.push(level - 1);
      }
      sets.set(key, Int32Array.from(codes));
    }
    return sets.get(key)!;
  }

  return (tree) => {
    const { feature, threshold, missingLeft, left, right } = tree;
    const categories = new Map(tree.categories);
    for (let node = 0; node < feature.length; node++) {
      const standIn = standIns.get(feature[node]);
      if (!standIn) continue;
      const grade = Math.floor(threshold[node]);
      categories.set(node, setApart(feature[node], standIn.ofLevel, grade));
      if (standIn.ofLevel[0] <= grade) [left[node], right[node]] = [right[node], left[node]];
      feature[node] = standIn.source;
      threshold[node] = missingLeft[node] = 0;
    }
    return categories.size > 0 ? { ...tree, categories } : tree;
  };
}
