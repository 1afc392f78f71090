/** Everything that is checked and worked out before the first round. */
import type { Json, ModelData, TrainingRecord } from "@boostwood/model";
import { checkOptions, refuseUnknown, resolveSettings, type Unchecked } from "./check-options.js";
import type { Booster, Metric, Objective, Targets } from "./contracts.js";
import type { PreparedDataset } from "./dataset.js";
import { show } from "./messages.js";
import type { OptionTable, Settings } from "./option.js";
import { trainOptionNames, trainOptions, type Plugins, type TrainOptions } from "./train-options.js";
import type { Split } from "./validation.js";

export interface Plan extends Split {
  readonly booster: Booster;
  readonly settings: Settings<OptionTable>;
  readonly seed: number;
  readonly objective: Objective;
  readonly metrics: readonly Metric[];
  readonly scoresTraining: boolean;
  /** The model that the rounds are added to: an earlier one, or just the intercept. */
  readonly base: ModelData;
}

export function checkPlugin(option: string, plugin: unknown, members: readonly string[]): void {
  if (typeof plugin !== "object" || plugin === null) {
    throw new TypeError(`The option "${option}" must be a plugin object, but is ${show(plugin)}.`);
  }
  const absent = members.find((member) => (plugin as Unchecked)[member] === undefined);
  if (absent) throw new TypeError(`The plugin in the option "${option}" has no "${absent}".`);
}

export function checkMetrics(metrics: readonly Metric[]): void {
  if (!(metrics.length > 0)) throw new TypeError(`The option "metrics" must be a list of one or more.`);
  for (const metric of metrics) checkPlugin("metrics", metric, ["name", "direction", "evaluate"]);
  const odd = metrics.find(({ direction }) => direction !== "minimize" && direction !== "maximize");
  if (odd) throw new RangeError(`The direction of the metric "${odd.name}" must be "minimize" or "maximize".`);
  const repeated = metrics.find(({ name }, index) => metrics.findIndex((other) => other.name === name) < index);
  if (repeated) throw new RangeError(`The option "metrics" has "${repeated.name}" twice.`);
}

/** The checks that need no data. `more` names the caller's own options. */
export function checkTrainOptions(options: TrainOptions, more: readonly string[] = []): Settings<typeof trainOptions> {
  const { booster, objective, metrics } = options as Plugins;
  checkPlugin("booster", booster, ["name", "options", "start"]);
  checkPlugin("objective", objective, ["spec", "task", "transform", "metric", "outputs", "intercept", "start"]);
  refuseUnknown(options, [...trainOptionNames(booster), ...more]);
  checkMetrics(metrics ?? [objective.metric]);
  for (const name of ["onRound", "onNote"] as const) {
    if (options[name] === undefined || typeof options[name] === "function") continue;
    throw new TypeError(`The option "${name}" must be a function, but is ${show(options[name])}.`);
  }
  if (options.signal !== undefined && typeof options.signal?.throwIfAborted !== "function") {
    throw new TypeError(`The option "signal" must be an AbortSignal, but is ${show(options.signal)}.`);
  }
  checkOptions(booster.options, options);
  return checkOptions(trainOptions, options);
}

export function meanWeight({ weights, rows }: Targets): number {
  return weights ? weights.reduce((sum, weight) => sum + weight) / rows : 1;
}

function startingIntercept({ intercept, objective }: TrainOptions, targets: Targets, outputs: number): Float64Array {
  const given = typeof intercept === "number" ? new Array<number>(outputs).fill(intercept) : intercept;
  const values = Array.from(given ?? objective.intercept(targets));
  if (values.length === outputs && values.every(Number.isFinite)) return Float64Array.from(values);
  const source =
    given === undefined ? `The intercept of the objective "${objective.spec.name}"` : `The option "intercept"`;
  throw new RangeError(
    `${source} must be one finite number for each of ${outputs} outputs, but is [${values.join(", ")}].`,
  );
}

function checkContinuation(earlier: ModelData, dataset: PreparedDataset, options: TrainOptions, outputs: number): void {
  const refuse = (problem: string): never => {
    throw new RangeError(`The option "initialModel" ${problem}.`);
  };
  const differ = (a: unknown, b: unknown): boolean => a !== b && JSON.stringify(a) !== JSON.stringify(b);
  const { spec, transform } = options.objective;
  if (options.intercept !== undefined) refuse(`has an intercept already, so "intercept" cannot be set`);
  if (differ(earlier.schema, dataset.schema))
    refuse("has other features than the dataset. Give it to prepareDataset too");
  if (earlier.classes && differ(earlier.classes, dataset.targets.classes)) refuse("has other classes than the labels");
  if (earlier.intercept.length !== outputs)
    refuse(`has ${earlier.intercept.length} outputs, but "${spec.name}" has ${outputs}`);
  if (differ(earlier.transform, transform)) {
    refuse(`has the output transform ${show(earlier.transform)}, but "${spec.name}" has ${show(transform)}`);
  }
}

/** The booster's options as the user could pass them again. */
function recordSettings(options: TrainOptions, settings: Unchecked, seed: number): TrainingRecord["settings"] {
  const entries = Object.entries(settings)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]): [string, Json] => {
      const given = (options as object as Unchecked)[name];
      return [name, (typeof value === "object" ? structuredClone(given) : value) as Json];
    });
  return { booster: options.booster.name, ...Object.fromEntries(entries), seed };
}

/** The booster's settings, checked against each other and the data. */
export function boosterSettings(dataset: PreparedDataset, options: TrainOptions): Settings<OptionTable> {
  const { booster, objective } = options;
  const { schema, targets } = dataset;
  const settings = resolveSettings(booster.options, options, {
    schema,
    rows: targets.rows,
    meanWeight: meanWeight(targets),
  });
  const given = Object.keys(booster.options).filter((name) => (options as object as Unchecked)[name] !== undefined);
  booster.check?.(settings, new Set(given), dataset, objective);
  return settings;
}

export function planRun({ dataset, validation }: Split, options: TrainOptions): Plan {
  const { booster, objective, initialModel, seed = trainOptions.seed.default } = options;
  const { schema, targets, roles } = dataset;

  const outputs = objective.outputs(targets);
  for (const { offsets, rows } of [targets, ...validation.map((set) => set.dataset.targets)]) {
    if (!offsets || offsets.length === outputs * rows) continue;
    throw new RangeError(
      `The option "offsets" needs ${outputs} values a row, one an output, but has ${offsets.length / rows}.`,
    );
  }
  if (initialModel) checkContinuation(initialModel.data, dataset, options, outputs);

  const settings = boosterSettings(dataset, options);
  const base: ModelData = {
    ...(initialModel?.data ?? {
      schema,
      intercept: startingIntercept(options, targets, outputs),
      trees: [],
      roundEnds: [],
    }),
    transform: objective.transform,
    ...(targets.classes && { classes: targets.classes }),
    training: {
      objective: objective.spec,
      ...(roles.target && { targets: roles.target }),
      ...(roles.offsets && { offsets: roles.offsets }),
      settings: recordSettings(options, settings, seed),
    },
  };
  const scoresTraining = options.trainingMetrics ?? (options.metrics !== undefined && validation.length === 0);
  const metrics = options.metrics ?? [objective.metric];
  return { dataset, validation, booster, settings, seed, objective, metrics, scoresTraining, base };
}
