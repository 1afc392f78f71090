import { Histogram, Sums } from "../sums";
import { Span } from "../support/span";

/** The best way found so far to split a node. */
@unmanaged
export class Split {
  left: Sums;
  /** What splits are ranked by: the children's score, or with noise the perturbed root of the gain. */
  merit: f64;
  gain: f64;
  /** The L2 penalty on the children's values. */
  l2: f64;
  /** -1 while there is none. */
  feature: i32;
  bin: i32;
  missingLeft: i32;
  categoryCount: i32;
  categories: Span<u16>;
  padding: i32;
}

/** A node of the tree being grown. Values are in the tree's units. */
@unmanaged
export class Node {
  sums: Sums;
  value: f64;
  /** The range that monotone constraints leave for the values in this branch. */
  lower: f64;
  upper: f64;
  id: i32;
  depth: i32;
  /** Not set at depth 0. */
  parent: Node;
  count: i32;
  split: Split;
  /** Set while the node holds a histogram from the pool. */
  histogram: Histogram;
  /** All of a leaf's rows, once they have been gathered from the shards. */
  leafRows: Span<i32>;

  @inline
  clamp(value: f64): f64 {
    return min(max(value, this.lower), this.upper);
  }
}

/** Equal merits go to the first feature, so that the order of the search does not matter. */
// @inline
export function outranks(merit: f64, feature: i32, other: Split): bool {
  return merit > other.merit || (merit == other.merit && feature < other.feature);
}

export function copySplit(target: Split, source: Split): void {
  const categories = target.categories;
  memory.copy(changetype<usize>(target), changetype<usize>(source), offsetof<Split>());
  for (let index = 0; index < source.categoryCount; index++) categories[index] = source.categories[index];
  target.categories = categories;
}
