import type { Options, OptionTable, Settings } from "@boostwood/core";

const penalty = { type: "number", min: 0, default: 0 } as const;

export const linearOptions = {
  learningRate: { type: "number", above: 0, below: 2, default: 1, help: "The factor on each weight's step" },
  l1: { ...penalty, help: "The L1 penalty on the weights, beside the mean loss" },
  l2: { ...penalty, help: "The L2 penalty on the weights, beside the mean loss" },
  featureSelector: {
    type: "choice",
    choices: ["cyclic", "shuffle", "random", "greedy", "thrifty"],
    default: "cyclic",
    help: "The order in which a round visits the weights",
  },
  topFeatures: {
    type: "integer",
    min: 0,
    default: 0,
    help: "How many weights a greedy or thrifty round visits; 0 is all",
  },
  tolerance: {
    type: "number",
    min: 0,
    below: 1,
    default: 1e-6,
    help: "Stop once a round moves the margins by less than this share of the largest move; 0 never stops",
  },
  center: {
    type: "boolean",
    default: true,
    help: "Move the intercept with each weight, which converges far sooner on columns whose mean is not 0",
  },
  imputeMissing: { type: "boolean", default: true, help: "A missing number counts as its column's mean, and not as 0" },
} as const satisfies OptionTable;

export type LinearOptions = Options<typeof linearOptions>;
export type LinearSettings = Settings<typeof linearOptions>;

export function checkLinearSettings({ featureSelector, topFeatures }: LinearSettings): void {
  if (topFeatures > 0 && featureSelector !== "greedy" && featureSelector !== "thrifty") {
    throw new Error('"topFeatures" applies only with "featureSelector" set to "greedy" or "thrifty".');
  }
}
