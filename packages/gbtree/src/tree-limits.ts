import type { BinnedColumns } from "./binning/bin-columns.js";
import { MAX_LEAVES, type TreeSettings } from "./options.js";

/** How large a run's trees can get, which sizes its buffers. */
export interface TreeLimits {
  readonly maxDepth: number;
  readonly maxLeaves: number;
  readonly maxNodes: number;
  readonly maxSplitCategories: number;
  /** The most bins that any feature has, missing included. */
  readonly maxBins: number;
}

const DEFAULT_DEPTH = 6;
const DEFAULT_LEAVES = 31;

export function treeLimits({ rows, bins }: BinnedColumns, settings: TreeSettings): TreeLimits {
  const leafwise = settings.growth === "leafwise";
  const depth = (settings.maxDepth ?? (leafwise ? 0 : DEFAULT_DEPTH)) || Infinity;
  const leaves = (settings.maxLeaves ?? (leafwise ? DEFAULT_LEAVES : 0)) || MAX_LEAVES;
  const maxLeaves = Math.min(leaves, 2 ** depth, Math.ceil(rows / settings.minSamplesLeaf));
  const mostCategories = bins.reduce((most, { categorical, cuts }) => Math.max(most, categorical ? cuts.length : 0), 0);
  return {
    maxDepth: Math.min(depth, maxLeaves),
    maxLeaves,
    maxNodes: 2 * maxLeaves - 1,
    maxSplitCategories: Math.min(settings.maxSplitCategories, mostCategories),
    maxBins: bins.reduce((most, { cuts }) => Math.max(most, cuts.length), 0) + 2,
  };
}
