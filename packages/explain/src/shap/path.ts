/** The state that `TreeExplainer` keeps for each split between the root and the node that it is at. */
import { LEAF, type Tree } from "@boostwood/model";
import { Cohorts } from "./cohorts.js";
import { coverShare, leafValue } from "./survey.js";

/** A cohort's way at a split. It is ASTRAY if an earlier split on the same feature already led it off the path. */
export const LEFT = 0;
export const RIGHT = 1;
export const ASTRAY = 2;
const WAYS = 3;

/** Gives the offset of room for so many polynomials. */
type Reserve = (polynomials: number) => number;

/**
 * The edge from a split to one child, with the subtree below it. `factors`, `credits` and `polynomials` are offsets
 * into one array that all branches share: with an array each, the loops ran out of registers and took 1.6 times as long.
 */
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
  /** Ways × points: what the edge multiplies the path's polynomial by. */
  readonly factors: number;
  /** Ways × points: the part of the subtree's polynomial that is owed to the edge's feature. */
  readonly credits: number;
  /** The rows that have the same polynomial. */
  cohorts: Cohorts;
  readonly storage: Cohorts;
  /** Cohorts × points. On the way down, the path's polynomial; afterwards, the sum of those of the leaves below. */
  readonly polynomials: number;

  constructor(
    readonly split: Split,
    readonly way: number,
    capacity: number,
    reserve: Reserve,
  ) {
    this.factors = reserve(WAYS);
    this.credits = reserve(WAYS);
    this.polynomials = reserve(capacity);
    this.cohorts = this.storage = new Cohorts(capacity);
  }

  leadTo(tree: Tree, parent: number, child: number, earlierShare: number, component: number): void {
    this.node = child;
    this.isLeaf = tree.feature[child] === LEAF;
    this.scale = this.isLeaf ? leafValue(tree, child, component) : 1;
    this.edgeShare = coverShare(tree, parent, child);
    this.share = earlierShare * this.edgeShare;
  }
}

export class Split {
  node = 0;
  /** The feature's slot in the survey. */
  slot = 0;
  /** The nearest edge above that has the same feature. */
  earlier: Branch | undefined = undefined;
  /** The branch that was gone down last. */
  current: Branch | undefined = undefined;
  /** The rows that take the same sides from the root to here, this split included. */
  cohorts: Cohorts;
  readonly storage: Cohorts;
  /** By cohort. */
  readonly ways: Uint8Array;
  /** A bit for each way that some cohort takes. */
  waysTaken = 0;
  readonly left: Branch;
  readonly right: Branch;

  constructor(capacity: number, reserve: Reserve) {
    this.cohorts = this.storage = new Cohorts(capacity);
    this.ways = new Uint8Array(capacity);
    this.left = new Branch(this, LEFT, capacity, reserve);
    this.right = new Branch(this, RIGHT, capacity, reserve);
  }

  /** Moves on to the next branch that leads to a split, if one is left. */
  advance(): Branch | undefined {
    const { current, left, right } = this;
    if (!current && !left.isLeaf) return (this.current = left);
    return current !== right && !right.isLeaf ? (this.current = right) : undefined;
  }

  static bytesPerRow(points: number): number {
    return 2 * points * Float64Array.BYTES_PER_ELEMENT + 6 * Uint16Array.BYTES_PER_ELEMENT + 1;
  }
}
