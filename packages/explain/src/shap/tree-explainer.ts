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
import { goesLeft, LEAF, type Tree } from "@boostwood/model";
import { CohortDivider, type Cohorts } from "./cohorts.js";
import { ASTRAY, LEFT, RIGHT, Split, type Branch } from "./path.js";
import { gaussLegendre, type Quadrature } from "./quadrature.js";
import { coverShare, leafValue, type Survey } from "./survey.js";

export class TreeExplainer {
  /** Slots × capacity: the block's values of the used features. The caller fills it. */
  readonly inputs: Float64Array;
  /** Slots × capacity: what `addTree` adds to. */
  readonly values: Float64Array;
  /** Slots × slots × capacity, if asked for: a pair's whole interaction is the sum of its two entries. */
  readonly interactions: Float64Array | undefined;

  private readonly divider: CohortDivider;
  /** The splits from the root down. The first stands above the root: its left branch leads to it. */
  private readonly path: Split[];
  /** By slot: the lowest edge on the path that has this feature. */
  private readonly latest: (Branch | undefined)[];
  private readonly sides: Uint16Array;
  private readonly owed: Float64Array;
  private readonly rules: Quadrature[] = [];
  private points: Float64Array = new Float64Array(0);

  constructor(
    private readonly survey: Survey,
    private readonly capacity: number,
    withInteractions: boolean,
  ) {
    const slots = survey.used.length;
    this.inputs = new Float64Array(slots * capacity);
    this.values = new Float64Array(slots * capacity);
    this.interactions = withInteractions ? new Float64Array(slots * slots * capacity) : undefined;
    this.divider = new CohortDivider(capacity);
    this.path = Array.from({ length: survey.depth + 1 }, () => new Split(capacity, survey.mostPoints));
    this.latest = survey.used.map(() => undefined);
    this.sides = new Uint16Array(capacity);
    this.owed = new Float64Array(capacity);
  }

  startBlock(rows: number): void {
    this.divider.startBlock(rows);
    this.values.fill(0);
    this.interactions?.fill(0);
  }

  /** `component` picks one of a vector leaf's values. */
  addTree(tree: Tree, pointCount: number, component: number): void {
    if (tree.feature[0] === LEAF) return;
    const { path } = this;
    const { points, weights } = (this.rules[pointCount] ??= gaussLegendre(pointCount));
    this.points = points;
    const [root] = path[0].branches;
    root.cohorts = this.divider.everyone;
    root.polynomials.set(weights);
    this.enter(tree, 0, path[1], root);
    for (let depth = 1; depth > 0;) {
      const split = path[depth];
      const above = depth === 1 ? root : path[depth - 1].branches[path[depth - 1].entered - 1];
      if (split.entered === 2) {
        if (this.interactions) this.settlePairs(depth, this.interactions);
        this.leave(split, above);
        depth--;
        continue;
      }
      const branch = split.branches[split.entered++];
      const child = branch.way === LEFT ? tree.left[split.node] : tree.right[split.node];
      const isLeaf = tree.feature[child] === LEAF;
      this.weigh(branch, coverShare(tree, split.node, child), isLeaf ? leafValue(tree, child, component) : 1);
      this.multiply(branch, above);
      if (isLeaf) continue;
      this.latest[split.slot] = branch;
      this.enter(tree, child, path[++depth], branch);
    }
  }

  /** Divides the cohorts that come down `above` by the side that they take. */
  private enter(tree: Tree, node: number, split: Split, above: Branch): void {
    const { sides } = this;
    split.node = node;
    split.slot = this.survey.slots[tree.feature[node]];
    split.entered = 0;
    const earlier = (split.earlier = this.latest[split.slot]);
    this.findSides(tree, node, split.slot * this.capacity);
    const { count, sample } = (split.cohorts = this.divider.divide(above.cohorts, sides, 2, split.storage));
    const { ways } = split;
    for (let cohort = 0; cohort < count; cohort++) ways[cohort] = sides[sample[cohort]];
    if (!earlier) return;
    const { ways: earlierWays, cohorts: earlierCohorts } = earlier.split;
    for (let cohort = 0; cohort < count; cohort++) {
      if (earlierWays[earlierCohorts.ofRow[sample[cohort]]] !== earlier.way) ways[cohort] = ASTRAY;
    }
  }

  private findSides(tree: Tree, node: number, start: number): void {
    const { inputs, sides } = this;
    const { rows } = this.divider;
    if (tree.categories?.has(node)) {
      for (let row = 0; row < rows; row++) sides[row] = goesLeft(tree, node, inputs[start + row]) ? LEFT : RIGHT;
      return;
    }
    // `goesLeft` without a branch to mispredict: NaN fails either comparison.
    const threshold = tree.threshold[node];
    if (tree.missingLeft[node]) for (let row = 0; row < rows; row++) sides[row] = +(inputs[start + row] > threshold);
    else for (let row = 0; row < rows; row++) sides[row] = +(inputs[start + row] <= threshold) ^ RIGHT;
  }

  /** An edge swaps its feature's earlier factor and credit for new ones. A leaf's value comes in as `scale`. */
  private weigh(branch: Branch, edgeShare: number, scale: number): void {
    const { points } = this;
    const { factors, credits } = branch;
    const before = branch.split.earlier?.share ?? 1;
    const after = (branch.share = before * edgeShare);
    const taken = branch.way * points.length;
    const missed = (LEFT + RIGHT - branch.way) * points.length;
    const astray = ASTRAY * points.length;
    for (let point = 0; point < points.length; point++) {
      const t = points[point];
      const inverse = 1 / (before + t * (1 - before));
      const factor = after + t * (1 - after);
      factors[taken + point] = scale * factor * inverse;
      factors[missed + point] = scale * after * (1 - t) * inverse;
      factors[astray + point] = scale * edgeShare;
      credits[taken + point] = (1 - after) / factor - (1 - before) * inverse;
      credits[missed + point] = -inverse / (1 - t);
      credits[astray + point] = 0;
    }
  }

  private multiply(branch: Branch, above: Branch): void {
    const size = this.points.length;
    const { ways, cohorts } = branch.split;
    const { count, sample } = (branch.cohorts = cohorts);
    const { polynomials, factors } = branch;
    const { polynomials: before, cohorts: parents } = above;
    const parentOf = parents.ofRow;
    for (let cohort = 0, to = 0; cohort < count; cohort++) {
      let from = parentOf[sample[cohort]] * size;
      let factor = ways[cohort] * size;
      for (const end = to + size; to < end;) polynomials[to++] = before[from++] * factors[factor++];
    }
  }

  /** Sums the two branches' polynomials into `above`, and pays the split's feature what they owe it. */
  private leave(split: Split, above: Branch): void {
    const { divider, owed } = this;
    const size = this.points.length;
    const [left, right] = split.branches;
    const { ways } = split;
    const cohorts = divider.intersect(left.cohorts, right.cohorts, split.cohorts, above.storage);
    const { count, sample } = (above.cohorts = cohorts);
    const [ownOf, leftOf, rightOf] = [split.cohorts.ofRow, left.cohorts.ofRow, right.cohorts.ofRow];
    const { polynomials: leftSums, credits: leftCredits } = left;
    const { polynomials: rightSums, credits: rightCredits } = right;
    const { polynomials: sums } = above;
    for (let cohort = 0, to = 0; cohort < count; cohort++) {
      const row = sample[cohort];
      let fromLeft = leftOf[row] * size;
      let fromRight = rightOf[row] * size;
      let credit = ways[ownOf[row]] * size;
      let total = 0;
      for (const end = to + size; to < end; credit++) {
        const leftSum = leftSums[fromLeft++];
        const rightSum = rightSums[fromRight++];
        sums[to++] = leftSum + rightSum;
        total += leftSum * leftCredits[credit] + rightSum * rightCredits[credit];
      }
      owed[cohort] = total;
    }
    this.pay(cohorts, this.values, split.slot);
    this.latest[split.slot] = split.earlier;
  }

  /** Two edges on one path owe their pair of features the lower one's polynomial times both credits. */
  private settlePairs(depth: number, interactions: Float64Array): void {
    const { owed, path } = this;
    const size = this.points.length;
    const split = path[depth];
    for (let level = 1; level < depth; level++) {
      const upper = path[level];
      if (upper.slot === split.slot) continue;
      const upperCredits = upper.branches[upper.entered - 1].credits;
      for (const { cohorts, polynomials, credits } of split.branches) {
        for (let cohort = 0, from = 0; cohort < cohorts.count; cohort++) {
          const row = cohorts.sample[cohort];
          let credit = split.ways[split.cohorts.ofRow[row]] * size;
          let upperCredit = upper.ways[upper.cohorts.ofRow[row]] * size;
          let total = 0;
          for (const end = from + size; from < end;) {
            total += polynomials[from++] * credits[credit++] * upperCredits[upperCredit++];
          }
          owed[cohort] = total;
        }
        this.pay(cohorts, interactions, split.slot * this.survey.used.length + upper.slot);
      }
    }
  }

  /** Adds what is owed to each row's cohort to a column of `target`. */
  private pay({ ofRow }: Cohorts, target: Float64Array, column: number): void {
    const { owed } = this;
    const { rows } = this.divider;
    const start = column * this.capacity;
    for (let row = 0; row < rows; row++) target[start + row] += owed[ofRow[row]];
  }
}
