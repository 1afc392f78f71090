import { selectRows, type Data, type Model } from "@boostwood/model";
import { refuseUnknown } from "./check-options.js";
import type { Task } from "./classes.js";
import type { Metric, Scored } from "./contracts.js";
import { checkMetrics } from "./plan.js";
import { readTargets, type TargetOptions } from "./read-targets.js";
import { ScoredMargins, transpose } from "./scoring.js";
import { matchLabels } from "./validation.js";

export interface EvaluateOptions extends TargetOptions {
  readonly metrics: readonly Metric[];
  /** Uses only the first so many rounds. */
  readonly rounds?: number;
}

/** The rows that count, in the order that metrics need, and the way from their margins to what a metric scores. */
export interface LabelledRows {
  readonly rows: Data;
  /** Takes rows × outputs, without the offsets, and may overwrite them. */
  score(margins: Float64Array): Scored;
}

export function labelRows(model: Model, data: Data, options: TargetOptions, task?: Task): LabelledRows {
  const { transform, training, classes } = model.data;
  const target = options.target ?? (options.labels === undefined ? training.targets : undefined);
  const read = readTargets(data, { ...options, target, offsets: options.offsets ?? training.offsets }, { task });
  const targets = matchLabels(read, classes);
  if (targets.offsets && targets.offsets.length !== targets.rows * model.outputs) {
    throw new RangeError(`The option "offsets" needs ${model.outputs} values a row, one an output.`);
  }
  return {
    rows: read.sourceRows ? selectRows(data, read.sourceRows) : data,
    score(byRow) {
      const margins = transpose(byRow, targets.rows);
      targets.offsets?.forEach((offset, index) => (margins[index] += offset));
      return new ScoredMargins(targets, transform, margins, training.objective);
    },
  };
}

/** Scores a model, by metric name. The target and the offsets default to the columns that it was trained with. */
export function evaluate(model: Model, data: Data, options: EvaluateOptions, task?: Task): Record<string, number> {
  refuseUnknown(options, ["target", "labels", "weights", "groups", "offsets", "metrics", "rounds"]);
  checkMetrics(options.metrics);
  const labelled = labelRows(model, data, options, task);
  const scored = labelled.score(model.predictMargin(labelled.rows, { rounds: options.rounds }));
  return Object.fromEntries(options.metrics.map((metric) => [metric.name, metric.evaluate(scored)]));
}
