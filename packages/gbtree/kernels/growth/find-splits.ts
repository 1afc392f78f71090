/** The step that finds each new node's best split. A block is built, subtracted and searched while it is in L1. */
import { clearBlock, separateParts, subtractBlock } from "../block-slots";
import { addRows, beginRun, warmCache } from "../histogram";
import { FeatureBlock } from "../matrix";
import { beginSearch, searchBlock } from "../search";
import { narrowToNode } from "../search/allowed-features";
import { copySplit, Node, outranks, Split } from "../search/node";
import { Search } from "../search/search";
import { Histogram } from "../sums";
import { partStart } from "../support/span";
import { mergePieces } from "./accumulate";
import { Family, Grower, Scratch, SHARED_WORK, Step, usesAny } from "./grower";
import { rowsOf } from "./shards";

/** The cost of clearing or subtracting a slot and searching it, in histogram updates. */
const SLOT_WORK: f64 = 2;
/** The longest task worth planning: about 10 ms. */
const MAX_TASK_WORK: f64 = 25e6;
const TASKS_PER_THREAD = 4;

export function tasksPerThread(): i32 {
  return TASKS_PER_THREAD;
}

function workOf(grower: Grower, family: Family): f64 {
  const matrix = grower.matrix;
  const building = family.pieces ? 0 : family.built.count * matrix.updatesPerRow;
  return building + matrix.usedSlots * SLOT_WORK * (family.derived ? 2 : 1);
}

/** A task a family, except that a family with more than a fair share of the work is shared out by blocks. */
export function planSearch(grower: Grower): void {
  let work = 0.0;
  for (let index = 0; index < grower.familyCount; index++) work += workOf(grower, grower.families[index]);
  const fairShare = max(work / (grower.threads * TASKS_PER_THREAD), SHARED_WORK / 2);
  const blocks = grower.matrix.blockCount;

  let tasks = 0;
  let spare = grower.firstSpareSplit;
  for (let index = 0; index < grower.familyCount; index++) {
    const family = grower.families[index];
    const derived = family.derived;
    const share = grower.threads > 1 ? fairShare : max(fairShare, MAX_TASK_WORK);
    const parts = min(max((workOf(grower, family) / share + 0.5) as i32, 1), blocks);
    for (let part = 0; part < parts; part++) {
      const task = grower.searchTasks[tasks++];
      task.family = family;
      task.firstBlock = partStart(blocks, part, parts);
      task.endBlock = partStart(blocks, part + 1, parts);
      task.builtSplit = part ? grower.splitAt(spare++) : family.built.split;
      if (derived) task.derivedSplit = part ? grower.splitAt(spare++) : derived.split;
    }
  }
  grower.plan(Step.Search, tasks, work);
}

function begin(grower: Grower, search: Search, node: Node, best: Split): void {
  beginSearch(search, grower.rules, node, best, grower.treeSeed);
  memory.copy(search.allowed.at(0), grower.treeFeatures.at(0), grower.matrix.featureCount);
  narrowToNode(search.allowed, grower.matrix, grower.settings, grower.treeSeed, node);
}

/** Makes the node's rows in one shard the current run, if it has any. */
// @inline
function takeRun(grower: Grower, node: Node, shard: i32, scratch: Scratch): bool {
  const list = rowsOf(grower, node.id, shard);
  beginRun(scratch.run, grower.rowSums, list.rows, list.count);
  return list.count > 0;
}

function buildBlock(grower: Grower, family: Family, block: FeatureBlock, histogram: Histogram, scratch: Scratch): void {
  if (family.pieces) {
    mergePieces(grower, family, block);
  } else {
    clearBlock(histogram, block);
    for (let shard = 0; shard < grower.shards; shard++) {
      if (takeRun(grower, family.built, shard, scratch)) addRows(histogram, scratch.run, grower.matrix, block);
    }
  }
  separateParts(histogram, block);
}

export function findSplits(grower: Grower, index: i32, scratch: Scratch): void {
  const task = grower.searchTasks[index];
  const family = task.family;
  const built = family.built;
  const derived = family.derived;
  if (family.searchesBuilt) begin(grower, scratch.builtSearch, built, task.builtSplit);
  if (derived) begin(grower, scratch.derivedSearch, derived, task.derivedSplit);
  for (let shard = 0; !family.pieces && shard < grower.shards; shard++) {
    if (takeRun(grower, built, shard, scratch)) warmCache(scratch.run, grower.matrix);
  }
  // A histogram that serves one search needs only that search's features.
  const needed = derived || built.histogram.exists ? grower.treeFeatures : scratch.builtSearch.allowed;

  for (let blockIndex = task.firstBlock; blockIndex < task.endBlock; blockIndex++) {
    const block = grower.matrix.blocks[blockIndex];
    if (!usesAny(needed, block)) continue;
    const histogram = built.histogram.exists ? built.histogram : scratch.blockHistogram.from(-block.firstSlot);
    buildBlock(grower, family, block, histogram, scratch);
    if (family.searchesBuilt) searchBlock(scratch.builtSearch, block, histogram);
    if (!derived) continue;
    subtractBlock(derived.histogram, histogram, block);
    searchBlock(scratch.derivedSearch, block, derived.histogram);
  }
}

// @inline
function keepBetter(best: Split, other: Split): void {
  if (other.feature >= 0 && outranks(other.merit, other.feature, best)) copySplit(best, other);
}

/** Gives each node the best of its tasks' splits. */
export function finishSearch(grower: Grower): void {
  for (let index = 0; index < grower.tasks; index++) {
    const task = grower.searchTasks[index];
    if (!task.firstBlock) continue;
    const derived = task.family.derived;
    keepBetter(task.family.built.split, task.builtSplit);
    if (derived) keepBetter(derived.split, task.derivedSplit);
  }
}
