/** From names to plugins. */
import { explainForeignOption } from "@boostwood/compat";
import * as core from "@boostwood/core";
import type { Booster, Metric, Objective, OptionTable, PreparedDataset, Task } from "@boostwood/core";
import { gblinear, type LinearOptions } from "@boostwood/gblinear";
import { gbtree, type TreeOptions } from "@boostwood/gbtree";
import { didYouMean, type Data, type ObjectiveSpec } from "@boostwood/model";
import { resolveMetric, resolveObjective, type MetricName, type ObjectiveName } from "@boostwood/objectives";
import { refuseNamesakes } from "./namesakes.js";

export const boosters = { gbtree, gblinear } as const;

export type BoosterName = keyof typeof boosters;

/** Plugins, or the names of built-in ones. */
export interface PluginChoices<Table extends OptionTable = never> {
  readonly booster?: BoosterName | Booster<Table>;
  readonly objective?: ObjectiveName | ObjectiveSpec | Objective;
  readonly metrics?: readonly (MetricName | Metric)[];
}

/** `Table` holds the options of a booster plugin. */
export type TrainOptions<Table extends OptionTable = OptionTable> = PluginChoices<Table> &
  core.DataOptions &
  core.RunOptions &
  TreeOptions &
  LinearOptions &
  (string extends keyof Table ? unknown : core.Options<Table>);

const OBJECTIVE_FOR_TASK: Readonly<Partial<Record<Task, string>>> = {
  binary: "logistic",
  probability: "logistic",
  multiclass: "softmax",
  ranking: "lambdaRank",
  survival: "cox",
};

export function resolveBooster(given: string | Booster = "gbtree"): Booster {
  if (typeof given !== "string") return given;
  if (Object.hasOwn(boosters, given)) return boosters[given as BoosterName];
  const names = Object.keys(boosters);
  throw new RangeError(
    `Unknown booster "${given}".${didYouMean(given, names)} Pass a plugin, or one of: ${names.join(", ")}.`,
  );
}

export function resolveMetrics(given: PluginChoices["metrics"]): Metric[] | undefined {
  return given === undefined ? undefined : [given].flat().map(resolveMetric);
}

/** Why an option that this booster does not know may have been given. */
function explainOption(name: string, booster: Booster): string | undefined {
  const owner = Object.values(boosters).find((other) => Object.hasOwn(other.options, name));
  if (owner) return `The option "${name}" is for the booster "${owner.name}", and does not apply to "${booster.name}".`;
  return explainForeignOption(name);
}

export function requireOptions(options: unknown): void {
  if (typeof options === "object" && options !== null) return;
  throw new TypeError('The options are missing. They need at least a column to predict: { target: "name" }.');
}

/** Reads the data and settles the plugins, for core. `more` names the caller's own options. */
export function resolveCall<Options extends TrainOptions>(
  data: Data | PreparedDataset,
  options: Options,
  more: readonly string[] = [],
): [PreparedDataset, Omit<Options, keyof core.Plugins> & core.TrainOptions] {
  requireOptions(options);
  const booster = resolveBooster(options.booster === undefined ? recordedBooster(options) : options.booster);
  core.refuseUnknown(options, [...core.trainOptionNames(booster), ...more], (name) => explainOption(name, booster));
  core.checkOptions({ ...core.trainOptions, ...booster?.options }, options);
  const metrics = resolveMetrics(options.metrics);
  const given = options.objective === undefined ? recordedObjective(options) : resolveObjective(options.objective);
  const dataset = core.readOnce(data, { ...options, objective: given });
  const objective = given ?? resolveObjective(OBJECTIVE_FOR_TASK[dataset.task] ?? "squared");
  const { executor = core.localExecutor } = options as core.ExperimentOptions;
  if (executor !== core.localExecutor) refuseNamesakes({ booster, objective, metrics }, resolveBooster);
  const spent = Object.fromEntries(core.readingOptions.map((name) => [name, undefined]));
  return [dataset, { ...options, ...spent, booster, objective, metrics }];
}

/** A model is continued with the booster and the objective that it was trained with. */
function recordedBooster({ initialModel }: TrainOptions): string | undefined {
  return initialModel?.data?.training.settings?.booster as string | undefined;
}

function recordedObjective({ initialModel }: TrainOptions): Objective | undefined {
  const spec = initialModel?.data?.training.objective;
  return spec && resolveObjective(spec);
}
