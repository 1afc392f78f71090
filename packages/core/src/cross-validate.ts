import { applyTransform, type Data, type Label, type LearningCurve } from "@boostwood/model";
import { checkOptions } from "./check-options.js";
import { toDataset, type PreparedDataset } from "./dataset.js";
import { foldOptions, makeFolds, type FoldOptions } from "./folds.js";
import {
  localExecutor,
  withRunner,
  type Executor,
  type Experiment,
  type FoldResult,
  type JobSettings,
} from "./jobs.js";
import type { OptionTable } from "./option.js";
import { checkPlugin, checkTrainOptions, planRun } from "./plan.js";
import type { TrainOptions } from "./train-options.js";

export interface ExperimentOptions extends FoldOptions {
  /** Where the folds run. Default: here, one after another. */
  readonly executor?: Executor;
}

export interface FoldScores {
  readonly metric: string;
  /** Over the folds where the metric is defined. */
  readonly mean: number;
  readonly deviation: number;
  readonly folds: readonly number[];
}

export interface CrossValidation {
  readonly scores: readonly FoldScores[];
  /** The rounds that each fold kept. */
  readonly rounds: readonly number[];
  /** Each fold's learning curves. */
  readonly history: readonly (readonly LearningCurve[])[];
  /** Rows × outputs, each row predicted by the fold that left it out. NaN for a row that no fold tests. */
  readonly predictions: Float64Array;
  readonly classes?: readonly Label[];
}

export function summarize(metric: string, folds: readonly number[]): FoldScores {
  const defined = folds.filter((score) => !Number.isNaN(score));
  const mean = defined.reduce((sum, score) => sum + score, 0) / defined.length;
  const squares = defined.reduce((sum, score) => sum + (score - mean) ** 2, 0);
  return { metric, mean, deviation: defined.length > 1 ? Math.sqrt(squares / (defined.length - 1)) : NaN, folds };
}

/** Checks the options and splits the rows. `more` names the caller's own options. */
export function planExperiment(
  data: Data | PreparedDataset,
  options: TrainOptions & ExperimentOptions,
  more: readonly string[] = [],
): { experiment: Experiment; settings: JobSettings } {
  const { rounds, earlyStopping, trainingMetrics, seed } = checkTrainOptions(options, [
    ...Object.keys(foldOptions),
    "executor",
    ...more,
  ]);
  checkOptions(foldOptions, options);
  if (options.executor !== undefined) checkPlugin("executor", options.executor, ["open"]);
  if (rounds === 0) throw new RangeError(`The option "rounds" must be at least 1 for folds to be scored.`);
  for (const name of ["validation", "initialModel"] as const) {
    if (options[name] !== undefined) throw new TypeError(`The option "${name}" does not go with folds.`);
  }
  const { booster, objective, metrics = [objective.metric] } = options;
  const dataset = toDataset(data, options);
  // Faults are reported before any job starts.
  planRun({ dataset, validation: [] }, options);

  const own = Object.entries(options).filter(([name]) => Object.hasOwn(booster.options, name));
  const intercept = typeof options.intercept === "object" ? Array.from(options.intercept) : options.intercept;
  return {
    experiment: { dataset, folds: makeFolds(dataset.targets, options), plugins: { booster, objective, metrics } },
    settings: { ...(Object.fromEntries(own) as JobSettings), rounds, earlyStopping, trainingMetrics, seed, intercept },
  };
}

function gatherPredictions({ dataset, folds, plugins }: Experiment, results: readonly FoldResult[]): Float64Array {
  const { targets, sourceRows, sourceRowCount } = dataset;
  const outputs = plugins.objective.outputs(targets);
  const predictions = new Float64Array(sourceRowCount * outputs).fill(NaN);
  folds.forEach(({ test }, fold) => {
    const offsetAt = (index: number): number =>
      targets.offsets?.[(index % outputs) * targets.rows + test[Math.floor(index / outputs)]] ?? 0;
    const values = results[fold].margins!.map((margin, index) => margin + offsetAt(index));
    applyTransform(plugins.objective.transform, values, outputs);
    test.forEach((row, index) => {
      const start = (sourceRows ? sourceRows[row] : row) * outputs;
      for (let output = 0; output < outputs; output++) predictions[start + output] = values[index * outputs + output];
    });
  });
  return predictions;
}

/** One plain run for each fold, scored on the rows that it left out. */
export async function crossValidate<Table extends OptionTable>(
  data: Data | PreparedDataset,
  options: TrainOptions<Table> & ExperimentOptions,
): Promise<CrossValidation> {
  const { experiment, settings } = planExperiment(data, options);
  const { executor = localExecutor, threads, signal, onRound } = options;
  const { folds, plugins, dataset } = experiment;
  const results = await withRunner(executor, experiment, (runner) =>
    Promise.all(
      folds.map((_, fold) => {
        const stage = `fold ${fold + 1} of ${folds.length}`;
        const control = { threads, signal };
        return runner.run(
          { fold, settings, predict: true },
          onRound ? { ...control, onRound: (progress) => onRound({ ...progress, stage }) } : control,
        );
      }),
    ),
  );
  const scores = plugins.metrics!.map(({ name }, index) =>
    summarize(
      name,
      results.map((result) => result.scores[index]),
    ),
  );
  for (const { metric, folds } of scores) {
    const count = folds.filter(Number.isNaN).length;
    if (count > 0) options.onNote?.(`The metric "${metric}" is undefined on ${count} of ${folds.length} folds.`);
  }
  return {
    scores,
    rounds: results.map((result) => result.rounds),
    history: results.map((result) => result.history),
    predictions: gatherPredictions(experiment, results),
    classes: dataset.targets.classes,
  };
}
