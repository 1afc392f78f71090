import { RowRun } from "../histogram";
import { Margins } from "../margins";
import { FeatureBlock, Matrix } from "../matrix";
import { Node, Split } from "../search/node";
import { Rules, Settings } from "../search/rules";
import { Search } from "../search/search";
import { Histogram, Sums } from "../sums";
import { Span, spanAt, Structs } from "../support/span";
import { Tree } from "../tree";
import { RowList } from "./shards";

/** A tree grows in steps. One thread plans a step, and then any threads do its tasks. */
export const enum Step {
  Start,
  Measure,
  Quantize,
  Distribute,
  Search,
  Grown,
  Score,
}

/** Work is counted in histogram updates, of about 0.4 ns. Less than this is not worth sharing between threads. */
export const SHARED_WORK: f64 = 24_000;

/** What one thread needs for any task. */
@unmanaged
export class Scratch {
  run: RowRun;
  /** Room for any one block's histogram. */
  blockHistogram: Histogram;
  builtSearch: Search;
  derivedSearch: Search;
  sides: Span<u8>;
  /** Room for any one shard's rows. */
  spareRows: Span<i32>;
}

/** The totals of one run of rows. */
@unmanaged
export class RunTotals {
  sums: Sums;
  absoluteGradients: f64;
  squaredGradients: f64;
  hessians: f64;
  leastHessian: f64;
}

/** A node whose histogram is added up from its rows, and perhaps a sibling whose histogram is the parent's less that. */
@unmanaged
export class Family {
  built: Node;
  derived: Node | null;
  /** False where the built node cannot split, and is only wanted for its sibling. */
  searchesBuilt: i32;
  /** The pieces that the built histogram is added up in ahead of the search, if it is. */
  firstPiece: i32;
  pieces: i32;
}

/** One thread's part of a large node's histogram. */
@unmanaged
export class Piece {
  histogram: Histogram;
  started: i32;
}

/** The search of some blocks of one family. */
@unmanaged
export class SearchTask {
  family: Family;
  firstBlock: i32;
  endBlock: i32;
  builtSplit: Split;
  derivedSplit: Split;
}

/** All that growing one tree at a time takes. */
@unmanaged
export class Grower {
  matrix: Matrix;
  /** By row: what its gradient is multiplied by, and 0 if it was not drawn. Absent when all rows are used. */
  factors: Span<f32>;
  settings: Settings;
  rules: Rules;
  /** How many threads share this grower's steps. */
  threads: i32;
  /** One for each thread of the workspace. */
  scratch: Span<Scratch>;

  tree: Tree;
  treeSeed: u32;
  /** By feature: whether this tree may use it. */
  treeFeatures: Span<bool>;
  gradients: Span<f64>;
  hessians: Span<f64>;
  margins: Margins;
  rowSums: Span<Sums>;
  runTotals: Structs<RunTotals>;
  /** Each shard's rows, sorted by node. */
  rows: Span<i32>;
  shards: i32;
  /** Shards × `maxNodes`. */
  rowLists: Structs<RowList>;
  maxNodes: i32;

  nodes: Structs<Node>;
  /** One a node, then the spare ones for searches that are shared out. */
  splits: Structs<Split>;
  firstSpareSplit: i32;
  /** `maxSplitCategories` for each split. */
  splitCategories: Span<u16>;
  /** Leaves that have a split worth making. */
  frontier: Span<Node>;
  frontierCount: i32;
  /** The nodes being split in this pass. */
  splitting: Span<Node>;
  splittingCount: i32;
  freeHistograms: Span<Histogram>;
  freeHistogramCount: i32;

  step: Step;
  tasks: i32;
  /** Whether the step is long enough to share between threads. */
  shared: i32;
  families: Structs<Family>;
  familyCount: i32;
  pieces: Structs<Piece>;
  pieceCount: i32;
  searchTasks: Structs<SearchTask>;

  plan(step: Step, tasks: i32, work: f64): void {
    this.step = step;
    this.tasks = tasks;
    this.shared = i32(work >= SHARED_WORK);
  }

  splitAt(index: i32): Split {
    const split = this.splits[index];
    split.feature = -1;
    split.categories = this.splitCategories.from(index * this.settings.maxSplitCategories);
    return split;
  }

  /** A histogram from the pool, which does not exist if the pool is empty. */
  takeHistogram(): Histogram {
    return this.freeHistogramCount ? this.freeHistograms[--this.freeHistogramCount] : spanAt<Sums>(0);
  }

  returnHistogram(histogram: Histogram): void {
    if (histogram.exists) this.freeHistograms[this.freeHistogramCount++] = histogram;
  }

  dropHistogram(node: Node): void {
    this.returnHistogram(node.histogram);
    node.histogram = spanAt<Sums>(0);
  }
}

export function usesAny(allowed: Span<bool>, block: FeatureBlock): bool {
  for (let index = 0; index < block.featureCount; index++) if (allowed[block.features[index].index]) return true;
  return false;
}
