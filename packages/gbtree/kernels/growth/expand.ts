/** The step that splits leaves: it makes their children and partitions their rows. */
import { markSides, partition, partitionBackwards } from "../partition";
import { Node } from "../search/node";
import { stepOf } from "../search/rules";
import { childValue } from "../search/search";
import { countOf, hessianOf, Sums } from "../sums";
import { spanAt } from "../support/span";
import { buildAlone, buildChildren } from "./families";
import { Grower, Scratch, Step } from "./grower";

/** The cost of partitioning a row, in histogram updates. */
const ROW_WORK: f64 = 2;
/** A node with this many rows is partitioned from both ends at once. */
const TWO_ENDED_ROWS = 8192;

function addNode(grower: Grower, parent: Node | null, sums: Sums, value: f64, start: i32): Node {
  const id = grower.tree.nodeCount++;
  const node = grower.nodes[id];
  node.id = id;
  if (parent) node.parent = parent;
  node.depth = parent ? parent.depth + 1 : 0;
  node.sums = sums;
  node.value = value;
  node.lower = parent ? parent.lower : -Infinity;
  node.upper = parent ? parent.upper : Infinity;
  node.start = start;
  node.count = countOf(sums, grower.rules.countBits);
  node.rows = parent ? (node.depth & 1 ? grower.oddRows : grower.evenRows).from(start) : grower.sample.rows;
  node.split = grower.splitAt(id);
  node.histogram = spanAt<Sums>(0);
  node.pieces = 0;

  const finished = grower.tree.nodes[id];
  finished.left = 0;
  finished.value = value * grower.rules.valueUnit;
  finished.cover = hessianOf(sums, grower.rules.countBits) / grower.rules.hessianScale;
  return node;
}

export function plantRoot(grower: Grower, sums: Sums): void {
  buildAlone(grower, addNode(grower, null, sums, stepOf(grower.rules, sums, grower.rules.l2, NaN), 0));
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
  const left = addNode(grower, node, split.left, childValue(grower.rules, node, split.left, split.l2), node.start);
  const rightValue = childValue(grower.rules, node, rightSums, split.l2);
  const right = addNode(grower, node, rightSums, rightValue, node.start + left.count);

  const monotone = grower.matrix.features[split.feature].monotone;
  if (monotone) {
    const middle = (left.value + right.value) / 2;
    (monotone > 0 ? left : right).upper = middle;
    (monotone > 0 ? right : left).lower = middle;
  }
  buildChildren(grower, node, left, right);
  grower.splitting[grower.splittingCount++] = node;
}

/** Removes the leaf that gains most from the frontier. */
function takeBest(grower: Grower): Node {
  const frontier = grower.frontier;
  let best = 0;
  for (let index = 1; index < grower.frontierCount; index++) {
    if (frontier[index].split.gain > frontier[best].split.gain) best = index;
  }
  const node = frontier[best];
  frontier[best] = frontier[--grower.frontierCount];
  return node;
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
  let rows = 0;
  for (let index = 0; index < grower.splittingCount; index++) rows += grower.splitting[index].count;
  grower.plan(Step.Partition, 2 * grower.splittingCount, rows * ROW_WORK);
  return true;
}

/** Each node has two tasks: one from its first row, and one from its last if it is large. */
export function partitionNode(grower: Grower, task: i32, scratch: Scratch): void {
  const node = grower.splitting[task >> 1];
  const finished = grower.tree.nodes[node.id];
  const column = grower.matrix.columns[finished.feature];
  const twoEnded = grower.threads > 1 && node.count >= TWO_ENDED_ROWS && !column.rows.exists;
  const fromEnd = twoEnded ? node.count >> 1 : 0;
  if (task & 1 && !twoEnded) return;

  const left = grower.nodes[finished.left];
  const right = grower.nodes[finished.left + 1];
  markSides(scratch.sides, grower.tree, finished, column);
  if (task & 1) {
    const rowsEnd = node.rows.from(node.count);
    partitionBackwards(column, scratch.sides, rowsEnd, fromEnd, right.rows, right.rows.from(right.count));
  } else {
    partition(column, scratch.sides, node.rows, node.count - fromEnd, left.rows, right.rows);
  }
}
