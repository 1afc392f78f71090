/** The state that `TreeExplainer` keeps for each split between the root and the node that it is at. */
import { LEAF, type Tree } from "@boostwood/model";
import { GROUP, LEFT, NUMBER_BYTES, PAIR_BYTES, RIGHT, WAYS } from "./layout.js";
import { coverShare, leafValue } from "./survey.js";

/** Gives the address of room for so many bytes. */
export type Reserve = (bytes: number) => number;

/** The edge from a split to one child. */
export class Branch {
  /** The child. */
  node = 0;
  isLeaf = false;
  /** A leaf's value, or else 1. */
  scale = 1;
  /** The child's share of the split's cover. */
  edgeShare = 1;
  /** The share of cover that passes every split on this feature from the root to the child. */
  share = 1;
  /** Its half of the split's. */
  readonly polynomials: number;

  constructor(
    readonly split: Split,
    readonly way: number,
  ) {
    this.polynomials = split.polynomials + way * GROUP * NUMBER_BYTES;
  }

  leadTo(tree: Tree, parent: number, child: number, earlierShare: number, component: number): void {
    this.node = child;
    this.isLeaf = tree.feature[child] === LEAF;
    this.scale = this.isLeaf ? leafValue(tree, child, component) : 1;
    this.edgeShare = coverShare(tree, parent, child);
    this.share = earlierShare * this.edgeShare;
  }
}

/** One group's factors, or its credits. */
export const TABLE_BYTES = WAYS * PAIR_BYTES;

export class Split {
  /** The feature's slot in the survey. */
  slot = 0;
  /** The nearest edge above that has the same feature. */
  earlier: Branch | undefined = undefined;
  /** The branch that was gone down last. */
  current: Branch | undefined = undefined;
  /** A byte a row. */
  readonly ways: number;
  /** Groups × ways, in pairs: what each edge multiplies the path's polynomial by. */
  readonly factors: number;
  /** Groups × ways, in pairs: the part of each subtree's polynomial that is owed to the split's feature. */
  readonly credits: number;
  /** Groups × rows, in pairs. On the way down, the path's polynomial; afterwards, the sum of the leaves' below. */
  readonly polynomials: number;
  readonly left: Branch;
  readonly right: Branch;

  constructor(capacity: number, groups: number, reserve: Reserve) {
    this.ways = reserve(capacity);
    this.factors = reserve(groups * TABLE_BYTES);
    this.credits = reserve(groups * TABLE_BYTES);
    this.polynomials = reserve(groups * capacity * PAIR_BYTES);
    this.left = new Branch(this, LEFT);
    this.right = new Branch(this, RIGHT);
  }

  /** Moves on to the next branch that leads to a split, if one is left. */
  advance(): Branch | undefined {
    const { current, left, right } = this;
    if (!current && !left.isLeaf) return (this.current = left);
    return current !== right && !right.isLeaf ? (this.current = right) : undefined;
  }
}
