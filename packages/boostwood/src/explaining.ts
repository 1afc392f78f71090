/** The explanations that need labels. */
import * as core from "@boostwood/core";
import type { Metric, Options, OptionTable, Scored } from "@boostwood/core";
import { shuffleImportance, type Importance } from "@boostwood/explain";
import { rowCount, type Data, type Model } from "@boostwood/model";
import { resolveMetric, type MetricName } from "@boostwood/objectives";
import { builtInObjective, usualMetrics, type EvaluateOptions } from "./training.js";

export type LabelOptions = Omit<EvaluateOptions, "metrics" | "rounds">;

const LABEL_OPTIONS = ["target", "labels", "weights", "groups", "offsets"];

const shuffleOptions = {
  repeats: { type: "integer", min: 1, default: 3, help: "How often each column is shuffled" },
  seed: core.trainOptions.seed,
} as const satisfies OptionTable;

export interface PermutationOptions extends LabelOptions, Options<typeof shuffleOptions> {
  /** Default: the first that `evaluate` gives. */
  readonly metric?: MetricName | Metric;
}

/** How much worse a metric gets when each column is shuffled, largest first. */
export function permutationImportance(model: Model, data: Data, options: PermutationOptions = {}): Importance[] {
  core.refuseUnknown(options, [...LABEL_OPTIONS, "metric", ...Object.keys(shuffleOptions)]);
  const { repeats, seed } = core.checkOptions(shuffleOptions, options);
  const objective = builtInObjective(model);
  const metric = options.metric === undefined ? usualMetrics(model, objective)[0] : resolveMetric(options.metric);
  const labelled = core.labelRows(model, data, options, objective?.task);
  const random = core.seededRandom(seed);
  const orders = Array.from({ length: repeats }, () => core.permutation(rowCount(labelled.rows), random));
  const loss = (margins: Float64Array): number => {
    const score = metric.evaluate(labelled.score(margins));
    if (Number.isNaN(score)) throw new RangeError(`The metric ${metric.name} is undefined on this data.`);
    return core.asLoss(metric, score);
  };
  return shuffleImportance(model, labelled.rows, loss, orders);
}

/** The labels, margins and predictions that `evaluate` hands to a metric, for curves and plots. */
export function scoreRows(model: Model, data: Data, options: LabelOptions = {}): Scored {
  core.refuseUnknown(options, LABEL_OPTIONS);
  const labelled = core.labelRows(model, data, options, builtInObjective(model)?.task);
  return labelled.score(model.predictMargin(labelled.rows));
}
