import { selectRows, type Data, type Model } from "@boostwood/model";
import { refuseUnknown } from "./check-options.js";
import type { Task } from "./classes.js";
import type { Metric } from "./contracts.js";
import { checkMetrics } from "./plan.js";
import { readTargets, type TargetOptions } from "./read-targets.js";
import { ScoredMargins, transpose } from "./scoring.js";
import { matchLabels } from "./validation.js";

export interface EvaluateOptions extends TargetOptions {
  readonly metrics: readonly Metric[];
  /** Uses only the first so many rounds. */
  readonly rounds?: number;
}

/** Scores a model, by metric name. Without `target` or `labels`, the target is the column that it was trained on. */
export function evaluate(model: Model, data: Data, options: EvaluateOptions, task?: Task): Record<string, number> {
  refuseUnknown(options, ["target", "labels", "weights", "groups", "offsets", "metrics", "rounds"]);
  checkMetrics(options.metrics);
  const { transform, training, classes } = model.data;
  const target = options.target ?? (options.labels === undefined ? training.targets : undefined);
  const read = readTargets(data, { ...options, target }, { task });
  const targets = matchLabels(read, classes);
  const rows = read.sourceRows ? selectRows(data, read.sourceRows) : data;
  const margins = transpose(model.predictMargin(rows, { rounds: options.rounds }), targets.rows);
  if (targets.offsets && targets.offsets.length !== margins.length) {
    throw new RangeError(`The option "offsets" needs ${model.outputs} values a row, one an output.`);
  }
  targets.offsets?.forEach((offset, index) => (margins[index] += offset));
  const scored = new ScoredMargins(targets, transform, margins, training.objective);
  return Object.fromEntries(options.metrics.map((metric) => [metric.name, metric.evaluate(scored)]));
}
