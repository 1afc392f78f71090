/**
 * Exact path-dependent TreeSHAP in time linear in a tree's size, after Yu et al., "Linear TreeShap" (2022).
 *
 * For each feature on a leaf's path, let q be the share of cover that its splits let through, and s be 1 if the row
 * passes them all, else 0. The leaf's polynomial is its value times the product of every q + t(s − q), and it owes a
 * feature the integral over t in (0, 1) of that polynomial times (s − q) / (q + t(s − q)). A polynomial is held as its
 * values at the points of a quadrature rule. Products are built on the way down the tree and summed on the way up,
 * where each edge settles with its feature for all the leaves below it at once.
 *
 * A block of rows goes through the tree together, so that walking and weighing are done once for all of them.
 */
import { LEAF, type Tree } from "@boostwood/model";
import { CategorySides } from "./category-sides.js";
import { ASTRAY, GROUP, indexOf, LEFT, NUMBER_BYTES, PAIR, PAIR_BYTES, RIGHT, WAYS } from "./layout.js";
import { Split, TABLE_BYTES, type Branch, type Reserve } from "./path.js";
import { gaussLegendre } from "./quadrature.js";
import { scratchOf, type Scratch } from "./scratch.js";
import type { Survey } from "./survey.js";
import { weigh } from "./weigh.js";

const CACHE_LINE = 64;

export class TreeExplainer {
  /** Slots × capacity: the block's values of the used features. The caller fills it. */
  readonly inputs: Float64Array;
  /** Slots × capacity: what `addTree` adds to. */
  readonly values: Float64Array;
  /** By slot, slot and row, if asked for. A pair's interaction is the sum of its two entries; some have none. */
  readonly interactions: Float64Array[][] | undefined;

  private readonly scratch: Scratch;
  /** Addresses. The spare ones hold whatever one step needs: a column, ways, a table, and a pair a row. */
  private readonly at: Readonly<
    Record<"inputs" | "values" | "ones" | "spareColumn" | "spareWays" | "spareTable" | "sparePairs", number>
  >;
  /** The splits from the root down. The first stands above the root: every row takes its left branch there. */
  private readonly path: Split[];
  /** By slot: the lowest edge on the path that has this feature. */
  private readonly latest: (Branch | undefined)[];
  private readonly categorySides: CategorySides;
  private points: Float64Array = new Float64Array(0);
  private groups = 0;
  private rows = 0;

  constructor(
    private readonly survey: Survey,
    private readonly capacity: number,
    withInteractions: boolean,
  ) {
    const cells = survey.used.length * capacity;
    let size = 0;
    const reserve: Reserve = (bytes) => {
      const address = size;
      size += CACHE_LINE * Math.ceil(bytes / CACHE_LINE);
      return address;
    };
    const at = (this.at = {
      inputs: reserve(cells * NUMBER_BYTES),
      values: reserve(cells * NUMBER_BYTES),
      ones: reserve(capacity * PAIR_BYTES),
      spareColumn: reserve(capacity * NUMBER_BYTES),
      spareWays: reserve(capacity),
      spareTable: reserve(WAYS * TABLE_BYTES),
      sparePairs: reserve(capacity * PAIR_BYTES),
    });
    this.path = Array.from({ length: survey.depth + 1 }, () => new Split(capacity, survey.mostPoints / GROUP, reserve));
    const { numbers, bytes } = (this.scratch = scratchOf(size));
    numbers.fill(1, indexOf(at.ones), indexOf(at.ones) + capacity * PAIR);
    bytes.fill(LEFT, this.path[0].ways, this.path[0].ways + capacity);
    this.inputs = numbers.subarray(indexOf(at.inputs), indexOf(at.inputs) + cells);
    this.values = numbers.subarray(indexOf(at.values), indexOf(at.values) + cells);
    this.interactions = withInteractions ? survey.used.map(() => []) : undefined;
    this.latest = survey.used.map(() => undefined);
    this.categorySides = new CategorySides(numbers);
  }

  /** The working memory that each row of a block takes. */
  static bytesPerRow({ used, depth, mostPoints }: Survey, withInteractions: boolean): number {
    const columns = used.length * (withInteractions ? used.length + 2 : 2);
    return columns * NUMBER_BYTES + (depth + 1) * (mostPoints / GROUP) * PAIR_BYTES;
  }

  startBlock(rows: number): void {
    this.rows = rows;
    this.values.fill(0);
    for (const column of this.interactions?.flat() ?? []) column.fill(0);
  }

  /** `component` picks one of a vector leaf's values. */
  addTree(tree: Tree, pointCount: number, component: number): void {
    if (tree.feature[0] === LEAF) return;
    const { path } = this;
    for (let depth = 0, above: Branch | undefined = this.startTree(pointCount); above || depth > 0;) {
      if (above) this.enter(tree, path[++depth], above, component);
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

  /** Every row's polynomial starts as the rule's weights, so that a sum over the points is an integral. */
  private startTree(pointCount: number): Branch {
    const { numbers, loops } = this.scratch;
    const { points, weights } = gaussLegendre(pointCount);
    const top = this.path[0];
    this.points = points;
    this.groups = pointCount / GROUP;
    for (let group = 0; group < this.groups; group++) {
      for (let point = 0; point < GROUP; point++)
        numbers[indexOf(top.factors) + point] = weights[group * GROUP + point];
      loops.multiply(this.rows, this.at.ones, top.ways, top.factors, top.polynomials + this.offsetOf(group));
    }
    return (top.current = top.left);
  }

  /** Extends the polynomials that come down `above` along both branches. */
  private enter(tree: Tree, split: Split, above: Branch, component: number): void {
    const { rows, points, groups } = this;
    const { numbers, bytes, loops } = this.scratch;
    const { node } = above;
    split.slot = this.survey.slots[tree.feature[node]];
    split.current = undefined;
    const earlier = (split.earlier = this.latest[split.slot]);
    const before = earlier ? earlier.share : 1;
    split.left.leadTo(tree, node, tree.left[node], before, component);
    split.right.leadTo(tree, node, tree.right[node], before, component);
    this.findWays(tree, node, split);
    if (rows === 1) weigh(numbers, points, split, bytes[split.ways]);
    else for (let way = LEFT; way <= (earlier ? ASTRAY : RIGHT); way++) weigh(numbers, points, split, way);
    for (let group = 0; group < groups; group++) {
      const offset = this.offsetOf(group);
      const factors = split.factors + group * TABLE_BYTES;
      loops.multiply(rows, above.polynomials + offset, split.ways, factors, split.polynomials + offset);
    }
  }

  private findWays(tree: Tree, node: number, { slot, earlier = this.path[0].left, ways }: Split): void {
    const { rows, at } = this;
    const inputs = at.inputs + slot * this.capacity * NUMBER_BYTES;
    const categories = tree.categories?.get(node);
    // Categories become a column of sides, which a threshold at LEFT then parts.
    if (categories) this.categorySides.find(tree, node, categories, rows, indexOf(inputs), indexOf(at.spareColumn));
    const column = categories ? at.spareColumn : inputs;
    const threshold = categories ? LEFT : tree.threshold[node];
    this.scratch.loops.findWays(rows, column, threshold, tree.missingLeft[node], earlier.split.ways, earlier.way, ways);
  }

  /** Sums the two branches' polynomials into `above`, and pays the split's feature what they owe it. */
  private leave(split: Split, above: Branch): void {
    const { rows, groups } = this;
    const { loops } = this.scratch;
    const owed = this.at.values + split.slot * this.capacity * NUMBER_BYTES;
    for (let group = 0; group < groups; group++) {
      const offset = this.offsetOf(group);
      const credits = split.credits + group * TABLE_BYTES;
      loops.settle(rows, split.polynomials + offset, split.ways, credits, above.polynomials + offset, owed);
    }
    this.latest[split.slot] = split.earlier;
  }

  /** Two edges on one path owe their pair of features the lower one's polynomial times both credits. */
  private settlePairs(depth: number, interactions: Float64Array[][]): void {
    const { rows, path } = this;
    const { numbers, bytes, loops } = this.scratch;
    const { spareColumn, spareWays, spareTable, sparePairs } = this.at;
    const split = path[depth];
    const owed = indexOf(spareColumn);
    for (let level = 1; level < depth; level++) {
      const upper = path[level];
      if (upper.slot === split.slot) continue;
      for (let row = 0; row < rows; row++)
        bytes[spareWays + row] = bytes[upper.ways + row] * WAYS + bytes[split.ways + row];
      numbers.fill(0, owed, owed + rows);
      for (let group = 0; group < this.groups; group++) {
        // Each of the upper edge's credits times all of the split's: a table for the nine pairs of ways.
        const upperCredits = indexOf(upper.credits + group * TABLE_BYTES) + upper.current!.way * GROUP;
        const credits = indexOf(split.credits + group * TABLE_BYTES);
        for (let way = 0, to = indexOf(spareTable); way < WAYS; way++) {
          for (let cell = 0; cell < WAYS * PAIR; cell++) {
            numbers[to++] = numbers[upperCredits + way * PAIR + (cell % GROUP)] * numbers[credits + cell];
          }
        }
        loops.settle(rows, split.polynomials + this.offsetOf(group), spareWays, spareTable, sparePairs, spareColumn);
      }
      const column = (interactions[split.slot][upper.slot] ??= new Float64Array(this.capacity));
      for (let row = 0; row < rows; row++) column[row] += numbers[owed + row];
    }
  }

  /** Where a group begins among a split's polynomials. */
  private offsetOf(group: number): number {
    return group * this.capacity * PAIR_BYTES;
  }
}
