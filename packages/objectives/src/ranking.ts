import type { GradientBuffers, Objective, Options, OptionTable, Settings } from "@boostwood/core";
import { kernelModule, RankedGroupLayout, RankingJobLayout } from "./generated/kernels.js";
import { rowFields, runner, TASK_COST, type Fill } from "./kernel-jobs.js";
import { checkLabels } from "./labels.js";
import { linearNdcg, ndcg } from "./metrics/ranking.js";
import { ranksOf } from "./order.js";
import { discounts, gradeDomains, groupsOf, largestGroup, normalizedGains } from "./relevance.js";
import { settingsOf } from "./settings.js";

export const pairwiseOptions = {
  truncation: { type: "integer", min: 1, default: 30, help: "A pair counts if one of its rows ranks this high" },
  sigmoid: { type: "number", above: 0, default: 1, help: "The factor on a pair's gap in score inside the sigmoid" },
  normalize: { type: "boolean", default: true, help: "Damp the groups whose gradients are large" },
  normalizeGaps: { type: "boolean", default: true, help: "Divide a pair's weight by its gap in score" },
  hessianFactor: { type: "number", above: 0, default: 1, help: "The factor on the hessians: 2 in XGBoost" },
} as const satisfies OptionTable;

export const lambdaRankOptions = {
  ...pairwiseOptions,
  gain: {
    type: "choice",
    choices: ["exponential", "linear"],
    default: "exponential",
    help: "What a row is worth: 2^label - 1, or its label",
  },
} as const satisfies OptionTable;

/** A row's work in the kernel, in logistic gradients. */
const ROW_COST = 24;
/** The ranks that validation looks at by default. */
const WATCHED_RANKS = 10;

function rankingFacts(): Pick<Objective, "task" | "transform" | "outputs" | "intercept"> {
  return { task: "ranking", transform: { type: "identity" }, outputs: () => 1, intercept: () => Float64Array.of(0) };
}

/** Logistic loss on the pairs of rows in a group whose labels differ. */
export function pairwise(options: Options<typeof pairwiseOptions> = {}): Objective {
  const settings = settingsOf(pairwiseOptions, options);
  const user = "The pairwise objective";
  return {
    ...rankingFacts(),
    spec: { name: "pairwise", ...settings },
    metric: linearNdcg(WATCHED_RANKS),
    checkTargets(targets, nameRow) {
      groupsOf(user, targets);
      checkLabels(user, gradeDomains.linear, targets, nameRow);
    },
    start(buffers) {
      const groupStarts = groupsOf(user, buffers.targets);
      // Unlike the labels themselves, their ranks are sure to stay distinct in the kernel's float32.
      const gains = Float64Array.from(ranksOf(buffers.targets.labels, groupStarts)).map((rank) => -rank);
      return startPairs(buffers, settings, groupStarts, gains, false);
    },
  };
}

/** The same, with each pair weighted by what swapping its rows would do to the NDCG. */
export function lambdaRank(options: Options<typeof lambdaRankOptions> = {}): Objective {
  const settings = settingsOf(lambdaRankOptions, options);
  const user = "The lambdaRank objective";
  return {
    ...rankingFacts(),
    spec: { name: "lambdaRank", ...settings },
    metric: (settings.gain === "linear" ? linearNdcg : ndcg)(WATCHED_RANKS),
    checkTargets(targets, nameRow) {
      groupsOf(user, targets);
      checkLabels(user, gradeDomains[settings.gain], targets, nameRow);
    },
    start(buffers) {
      const groupStarts = groupsOf(user, buffers.targets);
      const gains = normalizedGains(buffers.targets.labels, groupStarts, settings.gain, settings.truncation);
      return startPairs(buffers, settings, groupStarts, gains, true);
    },
  };
}

function startPairs(
  buffers: GradientBuffers,
  { truncation, sigmoid, hessianFactor, normalize, normalizeGaps }: Settings<typeof pairwiseOptions>,
  groupStarts: Int32Array,
  gains: Float64Array,
  discounted: boolean,
): Fill {
  const { workspace, targets } = buffers;
  const groups = groupStarts.length - 1;
  const ranks = largestGroup(groupStarts);
  const scratch = workspace.structs(RankedGroupLayout, workspace.threads);
  for (let thread = 0; thread < workspace.threads; thread++) {
    for (const field in RankedGroupLayout.fields)
      scratch.at(thread).set({ [field]: workspace.array(Int32Array, ranks) });
  }
  const groupsPerTask = Math.ceil(groups / Math.ceil((targets.rows * ROW_COST) / TASK_COST));
  const job = workspace.struct(RankingJobLayout, {
    ...rowFields(buffers, { labels: gains, output: 0 }),
    groups,
    groupsPerTask,
    groupStarts: workspace.copy(Int32Array, groupStarts),
    discounts: discounted ? workspace.copy(Float32Array, discounts(ranks)) : undefined,
    scratch,
    truncation: Math.min(truncation, ranks),
    sigmoid,
    hessianFactor,
    normalize,
    normalizeGaps,
  });
  return runner(workspace, workspace.load(kernelModule).ranking, job, Math.ceil(groups / groupsPerTask));
}
