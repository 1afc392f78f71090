import { LinearLeaf } from "./linear/leaf";
import { Span, Structs } from "./support/span";

/** A node of a finished tree, which speaks of bins where the model will speak of values. */
@unmanaged
export class TreeNode {
  /** Before the learning rate. */
  value: f64;
  cover: f64;
  gain: f64;
  /** The right child is the node after it. 0 for a leaf. */
  left: i32;
  feature: i32;
  /** The last bin that goes left, unless the split lists categories. */
  bin: i32;
  missingLeft: i32;
  /** The bins that go left, in the tree's `categories`. */
  firstCategory: i32;
  categoryCount: i32;
}

@unmanaged
export class Tree {
  nodes: Structs<TreeNode>;
  /** 0 if a gradient or hessian was not usable. */
  nodeCount: i32;
  categories: Span<u16>;
  categoryCount: i32;
  output: i32;
  /** By node, if the tree has them. */
  linearLeaves: Structs<LinearLeaf>;
}
