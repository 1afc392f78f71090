/** Decides how each new node gets its histogram, and which histograms are kept for subtracting from. */
import { Node } from "../search/node";
import { hessianOf, Sums } from "../sums";
import { spanAt } from "../support/span";
import { returnPieces, takePieces } from "./accumulate";
import { addToFrontier } from "./frontier";
import { Grower } from "./grower";

/** Keeping a histogram costs about this many updates a slot in memory traffic, which small nodes do not win back. */
const KEEPING_WORK: f64 = 2;
/** And each thread's piece of one costs about this many. */
const PIECE_WORK: f64 = 3;

function outweighsHistogram(grower: Grower, node: Node, slotWork: f64): bool {
  return node.count * grower.matrix.updatesPerRow > grower.matrix.usedSlots * slotWork;
}

function isWorthKeeping(grower: Grower, node: Node): bool {
  return node.depth + 1 < grower.settings.maxDepth && outweighsHistogram(grower, node, KEEPING_WORK);
}

function canSplit(grower: Grower, node: Node): bool {
  const settings = grower.settings;
  return (
    node.depth < settings.maxDepth &&
    grower.tree.nodeCount < 2 * settings.maxLeaves - 1 &&
    node.count >> 1 >= settings.minSamplesLeaf &&
    hessianOf(node.sums, grower.rules.countBits) >= 2 * grower.rules.minHessian
  );
}

function addFamily(grower: Grower, built: Node, derived: Node | null): void {
  const family = grower.families[grower.familyCount++];
  family.built = built;
  family.derived = derived;
  family.searchesBuilt = i32(canSplit(grower, built));
  family.pieces = 0;
  const buildsAhead = outweighsHistogram(grower, built, PIECE_WORK * (grower.threads + 1));
  if (buildsAhead || isWorthKeeping(grower, built)) built.histogram = grower.takeHistogram();
  if (buildsAhead) takePieces(grower, family);
}

export function buildAlone(grower: Grower, node: Node): void {
  if (canSplit(grower, node) && grower.matrix.blockCount) addFamily(grower, node, null);
}

export function buildChildren(grower: Grower, parent: Node, left: Node, right: Node): void {
  const smaller = left.count <= right.count ? left : right;
  const larger = left.count <= right.count ? right : left;
  if (parent.histogram.exists && canSplit(grower, larger)) {
    larger.histogram = parent.histogram;
    parent.histogram = spanAt<Sums>(0);
    addFamily(grower, smaller, larger);
  } else {
    grower.dropHistogram(parent);
    buildAlone(grower, left);
    buildAlone(grower, right);
  }
}

function settle(grower: Grower, node: Node): void {
  const splits = node.split.feature >= 0;
  if (splits) addToFrontier(grower, node);
  if (!splits || !isWorthKeeping(grower, node)) grower.dropHistogram(node);
}

/** Moves the searched nodes that found a split to the frontier. */
export function settleFamilies(grower: Grower): void {
  for (let index = 0; index < grower.familyCount; index++) {
    const built = grower.families[index].built;
    const derived = grower.families[index].derived;
    returnPieces(grower, grower.families[index]);
    // The frontier is in order of node number, which decides who splits when leaves run out.
    if (derived && derived.id < built.id) settle(grower, derived);
    settle(grower, built);
    if (derived && derived.id > built.id) settle(grower, derived);
  }
  grower.familyCount = 0;
  grower.pieceCount = 0;
}
