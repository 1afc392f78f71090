/**
 * Exact path-dependent TreeSHAP in time linear in a tree's size, after Yu et al., "Linear TreeShap" (2022).
 *
 * For each feature on a leaf's path, let q be the share of cover that its splits let through, and s be 1 if the row
 * passes them all, else 0. The leaf's polynomial is its value times the product of every q + t(s − q), and it owes a
 * feature the integral over t in (0, 1) of that polynomial times (s − q) / (q + t(s − q)). A polynomial is held as its
 * values at the points of a quadrature rule. Products are built on the way down the tree and summed on the way up,
 * where each edge settles with its feature for all the leaves below it at once.
 *
 * Rows that take the same sides have the same polynomials, so a block of rows goes through the tree together, and the
 * arithmetic is done once a cohort.
 */
import { LEAF, type Tree } from "@boostwood/model";
import { CohortDivider, STEP, type Cohorts } from "./cohorts.js";
import { ASTRAY, LEFT, RIGHT, Split, type Branch } from "./path.js";
import { gaussLegendre } from "./quadrature.js";
import { SideFinder } from "./sides.js";
import type { Survey } from "./survey.js";

export class TreeExplainer {
  /** By slot and row: the block's values of the used features. The caller fills it. */
  readonly inputs: readonly Float64Array[];
  /** By slot and row: what `addTree` adds to. */
  readonly values: readonly Float64Array[];
  /** By slot, slot and row, if asked for. A pair's interaction is the sum of its two entries; some have none. */
  readonly interactions: Float64Array[][] | undefined;

  private readonly divider: CohortDivider;
  /** The splits from the root down. The first stands above the root: its left branch leads to it. */
  private readonly path: Split[];
  /** Where the branches keep their polynomials, factors and credits. */
  private readonly numbers: Float64Array;
  /** By slot: the lowest edge on the path that has this feature. */
  private readonly latest: (Branch | undefined)[];
  private readonly sideFinder: SideFinder;
  private readonly owed: Float64Array;
  private points: Float64Array = new Float64Array(0);

  constructor(
    private readonly survey: Survey,
    private readonly capacity: number,
    withInteractions: boolean,
  ) {
    this.inputs = survey.used.map(() => new Float64Array(capacity));
    this.values = survey.used.map(() => new Float64Array(capacity));
    this.interactions = withInteractions ? survey.used.map(() => []) : undefined;
    this.divider = new CohortDivider(capacity);
    let reserved = 0;
    const reserve = (count: number): number => (reserved += count * survey.mostPoints) - count * survey.mostPoints;
    this.path = Array.from({ length: survey.depth + 1 }, () => new Split(capacity, reserve));
    this.numbers = new Float64Array(reserved);
    this.latest = survey.used.map(() => undefined);
    this.sideFinder = new SideFinder(capacity);
    this.owed = new Float64Array(capacity);
  }

  startBlock(rows: number): void {
    this.divider.startBlock(rows);
    for (const column of [...this.values, ...(this.interactions?.flat() ?? [])]) column.fill(0);
  }

  /** `component` picks one of a vector leaf's values. */
  addTree(tree: Tree, pointCount: number, component: number): void {
    if (tree.feature[0] === LEAF) return;
    const { path } = this;
    const { points, weights } = gaussLegendre(pointCount);
    this.points = points;
    const root = (path[0].current = path[0].left);
    root.node = 0;
    root.cohorts = this.divider.everyone;
    this.numbers.set(weights, root.polynomials);
    for (let depth = 0, above: Branch | undefined = root; above || depth > 0;) {
      if (above) {
        const split = path[++depth];
        this.enter(tree, split, above);
        this.weigh(tree, split, component);
        this.multiply(split, above);
      }
      const split = path[depth];
      above = split.advance();
      if (above) {
        this.latest[split.slot] = above;
      } else {
        if (this.interactions) this.settlePairs(depth, this.interactions);
        this.leave(split, path[--depth].current!);
      }
    }
  }

  /** Divides the cohorts that come down `above` by the side that they take. */
  private enter(tree: Tree, split: Split, above: Branch): void {
    const { node } = above;
    split.node = node;
    split.slot = this.survey.slots[tree.feature[node]];
    split.current = undefined;
    const earlier = (split.earlier = this.latest[split.slot]);
    const sides = this.sideFinder.find(tree, node, this.inputs[split.slot], this.divider.rows);
    const { count, sample } = (split.cohorts = this.divider.divide(above.cohorts, sides, 2, split.storage));
    const { ways } = split;
    let waysTaken = 0;
    if (earlier) {
      const earlierWays = earlier.split.ways;
      const earlierOf = earlier.split.cohorts.ofRow;
      for (let cohort = 0; cohort < count; cohort++) {
        const row = sample[cohort];
        waysTaken |= 1 << (ways[cohort] = earlierWays[earlierOf[row]] === earlier.way ? sides[row] : ASTRAY);
      }
    } else {
      for (let cohort = 0; cohort < count; cohort++) waysTaken |= 1 << (ways[cohort] = sides[sample[cohort]]);
    }
    split.waysTaken = waysTaken;
  }

  /**
   * Each edge swaps its feature's earlier factor and credit for new ones. Only the ways that some row takes are filled
   * in, which for a single row is a third of the work.
   */
  private weigh(tree: Tree, split: Split, component: number): void {
    const { node, left, right, earlier, waysTaken } = split;
    const before = earlier ? earlier.share : 1;
    left.leadTo(tree, node, tree.left[node], before, component);
    right.leadTo(tree, node, tree.right[node], before, component);
    if (waysTaken & (1 << LEFT)) this.weighWay(left, right, before);
    if (waysTaken & (1 << RIGHT)) this.weighWay(right, left, before);
    if (waysTaken & (1 << ASTRAY)) {
      const { numbers } = this;
      for (let at = ASTRAY * this.points.length, end = at + this.points.length; at < end; at++) {
        numbers[left.factors + at] = left.scale * left.edgeShare;
        numbers[right.factors + at] = right.scale * right.edgeShare;
        numbers[left.credits + at] = numbers[right.credits + at] = 0;
      }
    }
  }

  private weighWay(taken: Branch, missed: Branch, before: number): void {
    const { points, numbers } = this;
    const { share, scale, factors, credits } = taken;
    const { factors: missedFactors, credits: missedCredits } = missed;
    const missedScale = missed.scale * missed.share;
    for (let point = 0, at = taken.way * points.length; point < points.length; point++, at++) {
      const t = points[point];
      const factor = share + t * (1 - share);
      // One division gives the inverses of the new factor, of the earlier one, and of 1 − t.
      const inverse = 1 / (factor * (before + t * (1 - before)) * (1 - t));
      const takenInverse = inverse * (1 - t);
      const missedInverse = inverse * factor;
      numbers[factors + at] = scale * factor * factor * takenInverse;
      numbers[credits + at] = (before - share) * takenInverse;
      numbers[missedFactors + at] = missedScale * (1 - t) * (1 - t) * missedInverse;
      numbers[missedCredits + at] = -missedInverse;
    }
  }

  /** Extends the path's polynomials along both branches. */
  private multiply({ ways, cohorts, left, right }: Split, above: Branch): void {
    const { numbers } = this;
    const size = this.points.length;
    const { count, sample } = (left.cohorts = right.cohorts = cohorts);
    const { factors } = left;
    const toRight = right.factors - factors;
    const { polynomials: before } = above;
    const parentOf = above.cohorts.ofRow;
    for (let cohort = 0, to = left.polynomials; cohort < count; cohort++) {
      let from = before + parentOf[sample[cohort]] * size;
      let factor = factors + ways[cohort] * size;
      for (const end = to + size; to < end; to++, factor++) {
        const value = numbers[from++];
        numbers[to] = value * numbers[factor];
        numbers[to + toRight] = value * numbers[factor + toRight];
      }
    }
  }

  /** Sums the two branches' polynomials into `above`, and pays the split's feature what they owe it. */
  private leave(split: Split, above: Branch): void {
    const { numbers, owed } = this;
    const size = this.points.length;
    const { left, right } = split;
    const cohorts = this.divider.intersect(left.cohorts, right.cohorts, split.cohorts, above.storage);
    const { count, sample } = (above.cohorts = cohorts);
    const { ways } = split;
    const ownOf = split.cohorts.ofRow;
    const leftOf = left.cohorts.ofRow;
    const rightOf = right.cohorts.ofRow;
    const toRightCredit = right.credits - left.credits;
    for (let cohort = 0, to = above.polynomials; cohort < count; cohort++) {
      const row = sample[cohort];
      let fromLeft = left.polynomials + leftOf[row] * size;
      let fromRight = right.polynomials + rightOf[row] * size;
      let credit = left.credits + ways[ownOf[row]] * size;
      let total = 0;
      for (const end = to + size; to < end; credit++) {
        const leftSum = numbers[fromLeft++];
        const rightSum = numbers[fromRight++];
        numbers[to++] = leftSum + rightSum;
        total += leftSum * numbers[credit] + rightSum * numbers[credit + toRightCredit];
      }
      owed[cohort] = total;
    }
    this.pay(cohorts, this.values[split.slot]);
    this.latest[split.slot] = split.earlier;
  }

  /** Two edges on one path owe their pair of features the lower one's polynomial times both credits. */
  private settlePairs(depth: number, interactions: Float64Array[][]): void {
    const { numbers, owed, path } = this;
    const size = this.points.length;
    const split = path[depth];
    for (let level = 1; level < depth; level++) {
      const upper = path[level];
      if (upper.slot === split.slot) continue;
      const upperCredits = upper.current!.credits;
      for (const { cohorts, polynomials, credits } of [split.left, split.right]) {
        for (let cohort = 0, from = polynomials; cohort < cohorts.count; cohort++) {
          const row = cohorts.sample[cohort];
          let credit = credits + split.ways[split.cohorts.ofRow[row]] * size;
          let upperCredit = upperCredits + upper.ways[upper.cohorts.ofRow[row]] * size;
          let total = 0;
          for (const end = from + size; from < end;)
            total += numbers[from++] * numbers[credit++] * numbers[upperCredit++];
          owed[cohort] = total;
        }
        this.pay(cohorts, (interactions[split.slot][upper.slot] ??= new Float64Array(this.capacity)));
      }
    }
  }

  /** Adds to each row what its cohort is owed. */
  private pay({ ofRow }: Cohorts, column: Float64Array): void {
    const { owed } = this;
    const { rows } = this.divider;
    for (let row = 0; row < rows; row += STEP) {
      column[row] += owed[ofRow[row]];
      column[row + 1] += owed[ofRow[row + 1]];
      column[row + 2] += owed[ofRow[row + 2]];
      column[row + 3] += owed[ofRow[row + 3]];
    }
  }
}
