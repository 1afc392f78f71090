/** Allocates what the growth kernels work in. See kernels/growth/grower.ts for the meaning of each buffer. */
import type { Block, Struct, Workspace } from "@boostwood/runtime";
import { interactionWords } from "./feature-rules.js";
import * as generated from "./generated/kernels.js";
import type { TrainingMatrix } from "./matrix.js";
import type { TreeSettings } from "./options.js";
import { perThread } from "./threads.js";
import type { TreeLimits } from "./tree-limits.js";

export interface GrowerPlan {
  readonly workspace: Workspace;
  readonly matrix: TrainingMatrix;
  readonly limits: TreeLimits;
  readonly settings: TreeSettings;
  readonly seed: number;
  readonly factors: Block<Float32Array> | undefined;
}

export type Grower = Struct<typeof generated.GrowerLayout>;

const SUMS_BYTES = 16;
/** The memory for kept histograms. Past it, a node's children are both added up from their rows. */
const POOL_BYTES = 256 * 2 ** 20;
/** A shard is small enough for the caches to reach across, and for one step on it to take under about 20 ms. */
const SHARD_ROWS = 65_536;
const SHARD_WORK = 40e6;

function countShards({ binned, struct }: TrainingMatrix, threads: number): number {
  const needed = binned.rows / Math.min(SHARD_ROWS, SHARD_WORK / struct.get("updatesPerRow"));
  return threads * Math.ceil(needed / threads);
}

function allocateSettings({ workspace, settings, limits, seed }: GrowerPlan): Struct<typeof generated.SettingsLayout> {
  const sameName = Object.entries(settings).filter(([name]) => name in generated.SettingsLayout.fields);
  const { maxDepth, maxLeaves, maxSplitCategories } = limits;
  const { l1, maxDeltaStep, pathSmoothing, monotone } = settings;
  return workspace.struct(generated.SettingsLayout, {
    ...(Object.fromEntries(sameName) as Record<string, number>),
    maxDepth,
    maxLeaves,
    maxSplitCategories,
    seed,
    leafwise: settings.growth === "leafwise",
    groupWords: interactionWords(settings),
    constrained: l1 > 0 || maxDeltaStep > 0 || pathSmoothing > 0 || [...(monotone?.values() ?? [])].some(Boolean),
  });
}

function allocateScratch({ workspace, matrix, limits }: GrowerPlan, shardRows: number): Block<Uint32Array> {
  const { groupBins } = workspace.load(generated.kernelModule);
  const groups = Math.ceil(limits.maxBins / groupBins());
  const search = (): Struct<typeof generated.SearchLayout> =>
    workspace.struct(generated.SearchLayout, {
      allowed: workspace.allocate(matrix.binned.bins.length),
      groupStarts: workspace.allocate(SUMS_BYTES * groups),
      groupBoxes: workspace.allocate(SUMS_BYTES * groups),
      groupBounds: workspace.allocate(4 * groups),
      categoryKeys: workspace.allocate(8 * limits.maxBins),
    });
  return perThread(workspace, () =>
    workspace.struct(generated.ScratchLayout, {
      run: workspace.struct(generated.RowRunLayout),
      blockHistogram: workspace.allocate(SUMS_BYTES * matrix.blockSlots),
      builtSearch: search(),
      derivedSearch: search(),
      sides: workspace.allocate(limits.maxBins),
      spareRows: workspace.allocate(4 * shardRows),
    }),
  );
}

/** Only a node with more histogram updates than slots keeps a histogram, which bounds how many are wanted at once. */
function allocatePool({ workspace, matrix, limits }: GrowerPlan, budget: number, threads: number): Block<Uint32Array> {
  const bytes = SUMS_BYTES * matrix.histogramSlots;
  const largeNodes = (matrix.binned.rows * matrix.struct.get("updatesPerRow")) / matrix.struct.get("usedSlots");
  const wanted = largeNodes > 1 ? Math.min(limits.maxLeaves * threads, largeNodes) + threads : 0;
  const pool = workspace.array(Uint32Array, Math.floor(Math.min(wanted, budget / bytes)));
  for (let index = pool.length - 1; index >= 0; index--) {
    const address = workspace.allocate(bytes);
    pool.values[index] = address;
  }
  return pool;
}

/** Either one grower that all threads share, or one for each thread. */
export function allocateGrowers(plan: GrowerPlan, count: number): Grower[] {
  const { workspace, matrix, limits, factors } = plan;
  const { runRows, tasksPerThread } = workspace.load(generated.kernelModule);
  const { rows, bins } = matrix.binned;
  const { maxLeaves, maxNodes, maxSplitCategories } = limits;
  const threads = workspace.threads / count;
  const sharedTasks = threads * tasksPerThread();
  // Rounding can add half as many parts again, and a huge search is cut up even for one thread.
  const spareTasks = Math.max(2 * sharedTasks, Math.min(maxLeaves, 2 * sharedTasks) * matrix.struct.get("blockCount"));
  const splits = maxNodes + 2 * spareTasks;
  const settings = allocateSettings(plan);
  const runs = Math.ceil(rows / runRows());
  const shards = Math.min(countShards(matrix, threads), runs);
  const scratch = allocateScratch(plan, Math.ceil(runs / shards) * runRows());

  return Array.from({ length: count }, () => {
    const pool = allocatePool(plan, POOL_BYTES / count, threads);
    return workspace.struct(generated.GrowerLayout, {
      matrix: matrix.struct,
      factors,
      settings,
      rules: workspace.struct(generated.RulesLayout, { settings }),
      threads,
      scratch,
      treeFeatures: workspace.allocate(bins.length),
      rowSums: workspace.allocate(SUMS_BYTES * rows),
      runTotals: workspace.structs(generated.RunTotalsLayout, runs),
      rows: workspace.allocate(4 * rows),
      shards,
      rowLists: workspace.structs(generated.RowListLayout, shards * maxNodes),
      maxNodes,
      nodes: workspace.structs(generated.NodeLayout, maxNodes),
      splits: workspace.structs(generated.SplitLayout, splits),
      firstSpareSplit: maxNodes,
      splitCategories: workspace.allocate(2 * splits * maxSplitCategories),
      frontier: workspace.allocate(4 * maxLeaves),
      splitting: workspace.allocate(4 * maxLeaves),
      freeHistograms: pool,
      freeHistogramCount: pool.length,
      families: workspace.structs(generated.FamilyLayout, maxLeaves),
      pieces: workspace.structs(generated.PieceLayout, pool.length),
      searchTasks: workspace.structs(generated.SearchTaskLayout, maxLeaves + spareTasks),
    });
  });
}
