import type { Options, OptionTable, Settings } from "@boostwood/core";

const fraction = { type: "number", above: 0, max: 1, default: 1 } as const;
/** Kernels hold counts in 32 bits. */
const count = { type: "integer", min: 1, max: 2 ** 31 - 1 } as const;
const penalty = { type: "number", min: 0, default: 0 } as const;
const probability = { type: "number", min: 0, max: 1 } as const;

export const MAX_BINS = 65_535;
export const MAX_LEAVES = 131_072;

export const treeOptions = {
  learningRate: { type: "number", above: 0, default: 0.1, help: "The factor on each round's step" },

  growth: {
    type: "choice",
    choices: ["depthwise", "leafwise"],
    default: "depthwise",
    help: "Split level by level, or always the leaf that gains most",
  },
  maxDepth: { type: "integer", min: 0, help: "Levels of splits; 0 is no limit. Default: 6 depth-wise, 0 leaf-wise" },
  maxLeaves: { type: "integer", min: 0, help: "Leaves a tree; 0 is no limit. Default: 0 depth-wise, 31 leaf-wise" },
  minSamplesLeaf: { ...count, default: 1, help: "The fewest rows in a leaf" },
  minChildWeight: { ...penalty, default: 1, inWeights: true, help: "The least sum of hessians in a leaf" },
  minGain: { ...penalty, help: "The gain that a split must exceed" },
  l1: { ...penalty, help: "The L1 penalty on leaf values" },
  l2: { ...penalty, default: 1, inWeights: true, help: "The L2 penalty on leaf values" },
  maxDeltaStep: { ...penalty, help: "The largest leaf value before the learning rate; 0 is no limit" },
  pathSmoothing: { ...penalty, help: "Pulls a leaf of about this many rows halfway to its parent's value" },
  monotone: {
    type: "integerByColumn",
    min: -1,
    max: 1,
    help: "Columns that predictions may only rise (1) or fall (-1) with",
  },
  interactions: {
    type: "columnGroups",
    help: "Groups of columns that may share a branch; a column in no group is a group of its own",
  },

  maxBins: { type: "integer", min: 2, max: MAX_BINS, default: 256, help: "Bins a numeric column, missing included" },
  maxBinsByColumn: {
    type: "integerByColumn",
    min: 2,
    max: MAX_BINS,
    help: "Other bin limits for some numeric columns",
  },
  bundleFeatures: {
    type: "boolean",
    default: true,
    help: "Store columns that exclude each other, or have few values, as one. It changes the speed, never the model",
  },

  maxOneHot: { ...count, min: 0, default: 3, help: "Up to this many categories, split one against the rest" },
  maxSplitCategories: { type: "integer", min: 1, default: 64, help: "The most categories that a split sets apart" },
  categorySmoothing: {
    ...penalty,
    default: 10,
    inWeights: true,
    help: "Added to each category's hessians when ordering categories",
  },
  categoryL2: { ...penalty, help: "A further L2 penalty on splits that set several categories apart" },
  minSamplesCategory: {
    ...count,
    help: "Rows that a category needs in a node to be set apart. Default: 10, or fewer if most are rare",
  },
  minSamplesCategorySplit: {
    ...count,
    default: 1,
    help: "Rows on each side of a split that sets several categories apart",
  },

  sampling: {
    type: "choice",
    choices: ["uniform", "goss", "gradient"],
    default: "uniform",
    help: "How rows are drawn: evenly, the largest gradients and some others, or in proportion to gradient size",
  },
  subsample: { ...fraction, help: "The share of rows drawn, with uniform or gradient sampling" },
  subsamplePositive: { type: "number", above: 0, max: 1, help: "The share of a binary target's positive rows drawn" },
  subsampleNegative: { type: "number", above: 0, max: 1, help: "The share of its negative rows drawn" },
  subsampleEvery: { type: "integer", min: 1, default: 1, help: "Rounds that one uniform draw of rows lasts" },
  gossTop: { ...fraction, default: 0.2, help: "The share of rows that GOSS keeps for their large gradients" },
  gossOther: { ...fraction, default: 0.1, help: "The share of rows that GOSS draws from the rest" },
  colsampleByTree: { ...fraction, help: "The share of columns drawn for a tree" },
  colsampleByLevel: { ...fraction, help: "The share of the tree's columns drawn for a level" },
  colsampleByNode: { ...fraction, help: "The share of the level's columns drawn for a node" },
  extraTrees: { type: "boolean", default: false, help: "Try one random threshold a column instead of all" },
  splitNoise: { ...penalty, help: "Noise on each column's best gain, in units of the gain that chance gives" },

  mode: {
    type: "choice",
    choices: ["boost", "dart", "forest"],
    default: "boost",
    help: "Add each round, add with dropout, or average rounds that all fit the first gradients",
  },
  parallelTrees: { type: "integer", min: 1, default: 1, help: "Trees averaged in each round, for each output" },
  dropRate: { ...probability, default: 0.1, help: "DART: the share of earlier rounds dropped" },
  skipDrop: { ...probability, default: 0.5, help: "DART: the chance that a round drops nothing" },
  maxDrop: { type: "integer", min: 0, default: 50, help: "DART: the most rounds dropped at once; 0 is no limit" },
  dropAtLeastOne: { type: "boolean", default: false, help: "DART: always drop something, unless the round skips" },
  dropSelection: {
    type: "choice",
    choices: ["uniform", "weighted"],
    default: "weighted",
    help: "DART: drop rounds evenly, or in proportion to their weight",
  },
  dropScaling: {
    type: "choice",
    choices: ["average", "tree", "forest"],
    default: "average",
    help: "DART: rescale as LightGBM does (average), or as XGBoost's normalize_type",
  },

  linearLeaves: { type: "boolean", default: false, help: "Fit a linear model of its branch's columns in each leaf" },
  linearL2: { ...penalty, help: "The L2 penalty on linear leaves' coefficients" },
} as const satisfies OptionTable;

export type TreeOptions = Options<typeof treeOptions>;
export type TreeSettings = Settings<typeof treeOptions>;
