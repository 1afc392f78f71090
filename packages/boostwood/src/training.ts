/** Training and scoring, with plugins by name. */
import * as core from "@boostwood/core";
import type { CrossValidation, ExperimentOptions, Objective, OptionTable, PreparedDataset } from "@boostwood/core";
import type { Data, Model } from "@boostwood/model";
import { objectiveFactories, resolveObjective } from "@boostwood/objectives";
import * as tuning from "@boostwood/tune";
import { requireOptions, resolveCall, resolveMetrics, type PluginChoices, type TrainOptions } from "./plugins.js";

const EXPERIMENT_OPTIONS = [...Object.keys(core.foldOptions), "executor"];

/** One plain run if `rounds` is given. Otherwise the rounds and all other open settings are chosen on held-out rows. */
export async function train<Table extends OptionTable>(
  data: Data | PreparedDataset,
  options: TrainOptions<Table> & tuning.AutomaticOptions,
): Promise<Model> {
  const [dataset, resolved] = resolveCall(data, options as TrainOptions, Object.keys(tuning.automaticOptions));
  if (options.rounds === undefined) return tuning.trainAutomatically(dataset, resolved);
  if (options.timeBudget !== undefined || options.crosses) {
    throw new TypeError(`The option "${options.crosses ? "crosses" : "timeBudget"}" applies only without "rounds".`);
  }
  return core.train(dataset, { ...resolved, crosses: undefined } as core.TrainOptions);
}

/** One plain run for each fold, scored on the rows that it left out. */
export async function crossValidate<Table extends OptionTable>(
  data: Data | PreparedDataset,
  options: TrainOptions<Table> & ExperimentOptions,
): Promise<CrossValidation> {
  return core.crossValidate(...resolveCall(data, options as TrainOptions, EXPERIMENT_OPTIONS));
}

/** Searches for the settings that cross-validate best, and trains on all rows with them. */
export async function tune<Table extends OptionTable>(
  data: Data | PreparedDataset,
  options: TrainOptions<Table> & tuning.SearchOptions,
): Promise<tuning.Search> {
  return tuning.tune(
    ...resolveCall(data, options as TrainOptions, [...EXPERIMENT_OPTIONS, ...tuning.searchOptionNames]),
  );
}

export type PrepareOptions = Omit<core.PrepareOptions, "objective"> & Pick<PluginChoices, "objective">;

/** Checks and encodes data once for many runs, which then also share its bins. Leave the data unchanged meanwhile. */
export function prepareDataset(data: Data, options: PrepareOptions): PreparedDataset {
  requireOptions(options);
  const objective = options.objective === undefined ? undefined : resolveObjective(options.objective);
  return core.prepareDataset(data, { ...options, objective });
}

export type EvaluateOptions = Omit<core.EvaluateOptions, "metrics"> & Pick<PluginChoices, "metrics">;

export function builtInObjective({ data }: Model): Objective | undefined {
  const spec = data.training.objective;
  return spec && Object.hasOwn(objectiveFactories, spec.name) ? resolveObjective(spec) : undefined;
}

/** The objective's own metric first, then those that are usual for the task. */
export function usualMetrics(model: Model, objective: Objective | undefined): core.Metric[] {
  const { type } = model.data.transform;
  const ofClasses = type === "step" ? ["accuracy", "auc"] : ["logloss", "accuracy", "auc"];
  const isPointEstimate = !objective || (objective.task === "regression" && type !== "sorted");
  const names = model.classes ? ofClasses : isPointEstimate ? ["rmse", "mae", "r2"] : [];
  const metrics = [...(objective ? [objective.metric] : []), ...resolveMetrics(names as PluginChoices["metrics"])!];
  return metrics.filter((metric, index) => metrics.findIndex(({ name }) => name === metric.name) === index);
}

/** Scores a model, by metric name. Without `target` or `labels`, the target is the column that it was trained on. */
export function evaluate(model: Model, data: Data, options: EvaluateOptions = {}): Record<string, number> {
  const objective = builtInObjective(model);
  const metrics = resolveMetrics(options.metrics) ?? usualMetrics(model, objective);
  return core.evaluate(model, data, { ...options, metrics }, objective?.task);
}
