/** Splits leaves, and the step that follows: partitioning their rows, and adding up the large children's. */
import { markSides, partition } from "../partition";
import { Node } from "../search/node";
import { stepOf } from "../search/rules";
import { childValue } from "../search/search";
import { countOf, hessianOf, Sums } from "../sums";
import { spanAt } from "../support/span";
import { accumulateShard } from "./accumulate";
import { buildAlone, buildChildren } from "./families";
import { takeBest } from "./frontier";
import { Grower, Scratch, Step } from "./grower";
import { ROW_WORK, rowsOf } from "./shards";

function addNode(grower: Grower, parent: Node | null, sums: Sums, value: f64): Node {
  const id = grower.tree.nodeCount++;
  const node = grower.nodes[id];
  node.id = id;
  if (parent) node.parent = parent;
  node.depth = parent ? parent.depth + 1 : 0;
  node.sums = sums;
  node.value = value;
  node.lower = parent ? parent.lower : -Infinity;
  node.upper = parent ? parent.upper : Infinity;
  node.count = countOf(sums, grower.rules.countBits);
  node.split = grower.splitAt(id);
  node.histogram = spanAt<Sums>(0);

  const finished = grower.tree.nodes[id];
  finished.left = 0;
  finished.value = value * grower.rules.valueUnit;
  finished.cover = hessianOf(sums, grower.rules.countBits) / grower.rules.hessianScale;
  return node;
}

function planDistribution(grower: Grower): void {
  let work = 0.0;
  for (let index = 0; index < grower.splittingCount; index++) work += grower.splitting[index].count * ROW_WORK;
  for (let index = 0; index < grower.familyCount; index++) {
    const family = grower.families[index];
    if (family.pieces) work += family.built.count * grower.matrix.updatesPerRow;
  }
  grower.plan(Step.Distribute, grower.shards, work);
}

export function plantRoot(grower: Grower, sums: Sums): void {
  buildAlone(grower, addNode(grower, null, sums, stepOf(grower.rules, sums, grower.rules.l2, NaN)));
  grower.splittingCount = 0;
  planDistribution(grower);
}

function recordSplit(grower: Grower, node: Node): void {
  const tree = grower.tree;
  const split = node.split;
  const finished = tree.nodes[node.id];
  finished.left = tree.nodeCount;
  finished.feature = split.feature;
  finished.bin = split.bin;
  finished.missingLeft = split.missingLeft;
  finished.gain = min(split.gain * grower.rules.gainUnit, f64.MAX_VALUE);
  finished.firstCategory = tree.categoryCount;
  finished.categoryCount = split.categoryCount;
  for (let index = 0; index < split.categoryCount; index++)
    tree.categories[tree.categoryCount++] = split.categories[index];
}

function splitNode(grower: Grower, node: Node): void {
  recordSplit(grower, node);
  const split = node.split;
  const rightSums = i64x2.sub(node.sums, split.left);
  const left = addNode(grower, node, split.left, childValue(grower.rules, node, split.left, split.l2));
  const rightValue = childValue(grower.rules, node, rightSums, split.l2);
  const right = addNode(grower, node, rightSums, rightValue);

  const monotone = grower.matrix.features[split.feature].monotone;
  if (monotone) {
    const middle = (left.value + right.value) / 2;
    (monotone > 0 ? left : right).upper = middle;
    (monotone > 0 ? right : left).lower = middle;
  }
  buildChildren(grower, node, left, right);
  grower.splitting[grower.splittingCount++] = node;
}

/** Splits the next level, or the best leaf. Returns false when the tree is finished. */
export function planExpansion(grower: Grower): bool {
  const splitsLeft = grower.settings.maxLeaves - ((grower.tree.nodeCount + 1) >> 1);
  if (!splitsLeft || !grower.frontierCount) {
    while (grower.frontierCount) grower.dropHistogram(grower.frontier[--grower.frontierCount]);
    return false;
  }
  grower.splittingCount = 0;
  if (grower.settings.leafwise) {
    splitNode(grower, takeBest(grower));
  } else {
    for (let index = 0; index < grower.frontierCount; index++) {
      if (index < splitsLeft) splitNode(grower, grower.frontier[index]);
      else grower.dropHistogram(grower.frontier[index]);
    }
    grower.frontierCount = 0;
  }
  planDistribution(grower);
  return true;
}

function partitionShard(grower: Grower, node: Node, shard: i32, scratch: Scratch): void {
  const finished = grower.tree.nodes[node.id];
  const list = rowsOf(grower, node.id, shard);
  let leftCount = 0;
  if (list.count) {
    const column = grower.matrix.columns[finished.feature];
    markSides(scratch.sides, grower.tree, finished, column);
    leftCount = partition(column, scratch.sides, list.rows, list.count, scratch.spareRows);
  }
  const left = rowsOf(grower, finished.left, shard);
  const right = rowsOf(grower, finished.left + 1, shard);
  left.rows = list.rows;
  left.count = leftCount;
  right.rows = list.rows.from(leftCount);
  right.count = list.count - leftCount;
}

export function distributeShard(grower: Grower, shard: i32, scratch: Scratch, thread: i32): void {
  for (let index = 0; index < grower.splittingCount; index++)
    partitionShard(grower, grower.splitting[index], shard, scratch);
  accumulateShard(grower, shard, scratch, thread);
}
