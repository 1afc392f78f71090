/** The settings that are tried. They differ in kind, since models that err differently make the best blend. */
import { meanWeight, type Dataset, type JobSettings, type TrainOptions } from "@boostwood/core";
import type { TreeOptions } from "@boostwood/gbtree";

/** Below this, the best split is often luck, and bins cost more than rows. */
export const FEW_ROWS = 3000;

export type TreeRecipe = "medium" | "small" | "large" | "small random" | "large random";

/** Drawing by gradient size loses less of a large table, so that half of a very large one is enough. */
function samplingFor(rows: number): JobSettings {
  if (rows < 10_000) return { subsample: 0.8 };
  return { subsample: rows < 100_000 ? 0.8 : 0.5, sampling: "gradient" };
}

export function treeRecipes(
  { schema, targets }: Dataset,
  { objective, growth }: TrainOptions & TreeOptions,
): Record<TreeRecipe, JobSettings> {
  const { rows } = targets;
  const weight = meanWeight(targets);
  const outputs = objective.outputs(targets);
  const isClassifier = ["binary", "multiclass", "probability"].includes(objective.task);
  const medium = Math.min(64, Math.max(8, Math.round(Math.sqrt(rows) / 4)));
  const size = (leaves: number): JobSettings =>
    growth === "depthwise" ? { maxDepth: 32 - Math.clz32(leaves - 1) } : { growth: "leafwise", maxLeaves: leaves };
  const sizes = { small: size(Math.max(4, Math.round(medium / 4))), medium: size(medium), large: size(4 * medium) };
  const columnShare = Math.max(0.2, Math.min(1, Math.round(10 * Math.sqrt(12 / schema.features.length)) / 10));

  const common: JobSettings = {
    minChildWeight: (0.01 * weight) / outputs,
    l2: weight / (objective.task === "multiclass" ? outputs / 2 : 1),
    // A pure leaf of a rare class would otherwise take a step as large as the class is rare.
    ...(isClassifier && { maxDeltaStep: 2 }),
    ...samplingFor(rows),
  };
  // The small trees always keep fine bins, for targets with sharp steps.
  const coarse = rows < FEW_ROWS ? { maxBins: 64 } : {};
  const greedy = {
    ...common,
    ...(rows < FEW_ROWS
      ? { colsampleByNode: 0.5, splitNoise: 2 }
      : { colsampleByTree: 0.7, colsampleByNode: columnShare }),
  };
  const random = { ...common, ...coarse, extraTrees: true, colsampleByNode: columnShare };
  // With two classes, this stops leaves of a few rows from pushing probabilities that are already near 0 or 1.
  const sparing = isClassifier && outputs === 1 ? { l1: weight / 2 } : {};
  return {
    medium: { ...sizes.medium, ...greedy, ...(rows < FEW_ROWS / 3 && coarse) },
    small: { ...sizes.small, ...greedy },
    large: { ...sizes.large, ...greedy },
    "small random": { ...sizes.small, ...random },
    "large random": { ...sizes.large, ...random, ...sparing },
  };
}

/** From the strongest penalty down, so that a tie goes to the simpler model. */
export const LINEAR_RECIPES = [1, 0.1, 0.01, 1e-3, 1e-4, 1e-5, 0].map((l2) => ({ l2 }));
