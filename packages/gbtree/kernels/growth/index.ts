import { Margins } from "../margins";
import { chooseTreeFeatures } from "../search/allowed-features";
import { derive, mix, Purpose } from "../support/random";
import { Span, Structs } from "../support/span";
import { Tree } from "../tree";
import { distributeShard, planExpansion, plantRoot } from "./expand";
import { settleFamilies } from "./families";
import { findSplits, finishSearch, planSearch } from "./find-splits";
import { Grower, Step } from "./grower";
import { chooseUnits, measureShard, quantizedTotal, quantizeShard } from "./quantize";
import { scoreShard } from "./score";
import { planForAllRows } from "./shards";

/** Then the caller gets a step however short, so that the event loop can run. */
const MOST_STEPS_ALONE = 256;

/** Trees for consecutive outputs, all grown on one sample. */
@unmanaged
export class Batch {
  trees: Structs<Tree>;
  firstOutput: i32;
  /** Counts the samples of a run, and seeds the trees. */
  draw: i32;
  /** Outputs × rows. */
  gradients: Span<f64>;
  hessians: Span<f64>;
  margins: Margins;
  /** One a thread, when each thread grows whole trees. */
  growers: Span<Grower>;
}

export function beginTree(grower: Grower, batch: Batch, index: i32): void {
  const tree = batch.trees[index];
  tree.output = batch.firstOutput + index;
  tree.nodeCount = 0;
  tree.categoryCount = 0;
  const firstRow = tree.output * grower.matrix.rows;
  grower.tree = tree;
  grower.gradients = batch.gradients.from(firstRow);
  grower.hessians = batch.hessians.from(firstRow);
  grower.margins = batch.margins;
  grower.treeSeed = mix(derive(grower.settings.seed, Purpose.Tree, batch.draw), tree.output);
  chooseTreeFeatures(grower.treeFeatures, grower.matrix, grower.settings, grower.treeSeed);
  grower.step = Step.Start;
}

/** Wraps up the step that just ran and plans the next. Returns false once the tree is grown, and again once scored. */
function planNextStep(grower: Grower): bool {
  switch (grower.step) {
    case Step.Start:
      planForAllRows(grower, Step.Measure);
      return true;
    case Step.Measure:
      if (!chooseUnits(grower)) break;
      planForAllRows(grower, Step.Quantize);
      return true;
    case Step.Quantize:
      plantRoot(grower, quantizedTotal(grower));
      return true;
    case Step.Distribute:
      planSearch(grower);
      return true;
    case Step.Search:
      finishSearch(grower);
      settleFamilies(grower);
      if (!planExpansion(grower)) break;
      return true;
    case Step.Grown:
      planForAllRows(grower, Step.Score);
      return true;
  }
  grower.step = Step.Grown;
  return false;
}

export function runStep(grower: Grower, task: i32, thread: i32): void {
  const scratch = grower.scratch[thread];
  switch (grower.step) {
    case Step.Measure:
      return measureShard(grower, task);
    case Step.Quantize:
      return quantizeShard(grower, task);
    case Step.Distribute:
      return distributeShard(grower, task, scratch, thread);
    case Step.Search:
      return findSplits(grower, task, scratch);
    case Step.Score:
      return scoreShard(grower, task);
  }
}

function runAlone(grower: Grower, thread: i32): void {
  for (let task = 0; task < grower.tasks; task++) runStep(grower, task, thread);
}

/** Runs short steps until one is worth sharing, and returns its number of tasks. 0 means grown or, next time, scored. */
export function advance(grower: Grower): i32 {
  for (let steps = 0; planNextStep(grower); steps++) {
    if (grower.shared || (steps >= MOST_STEPS_ALONE && grower.tasks)) return grower.tasks;
    runAlone(grower, 0);
  }
  return 0;
}

/** Task `index` grows one whole tree of the batch and adds it to the margins. */
export function growTree(batch: Batch, index: i32, thread: i32): void {
  const grower = batch.growers[thread];
  beginTree(grower, batch, index);
  while (planNextStep(grower)) runAlone(grower, thread);
  while (planNextStep(grower)) runAlone(grower, thread);
}
