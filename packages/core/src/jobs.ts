/** Cross-validation and search are made of one kind of job, which is plain data and can run anywhere. */
import { predictEncoded, type FeatureMatrix, type Json, type LearningCurve, type ModelData } from "@boostwood/model";
import { subset, type PreparedDataset } from "./dataset.js";
import type { Fold } from "./folds.js";
import type { Plugins, RunOptions } from "./train-options.js";
import { fit } from "./train.js";
import type { Split } from "./validation.js";

/** Options that are plain data: the booster's own, `rounds`, `earlyStopping`, `seed` and the like. */
export type JobSettings = Readonly<Record<string, Json | undefined>>;

/** What the jobs of one cross-validation or search share. Only `plugins` and the dataset's cache are not plain data. */
export interface Experiment {
  readonly dataset: PreparedDataset;
  readonly folds: readonly Fold[];
  readonly plugins: Plugins;
}

/** Fits one fold's training rows, and scores its test rows. */
export interface FoldJob {
  readonly fold: number;
  readonly settings: JobSettings;
  /** Whether to return the test rows' margins. */
  readonly predict?: boolean;
}

export interface FoldResult {
  /** The rounds that were kept. */
  readonly rounds: number;
  /** Each metric on the test rows after those rounds. NaN where it is undefined. */
  readonly scores: readonly number[];
  readonly history: readonly LearningCurve[];
  /** Test rows × outputs, without offsets. */
  readonly margins?: Float64Array;
}

/** How a job is run. None of it changes the result. */
export type JobControl = Pick<RunOptions, "threads" | "signal" | "onRound">;

export interface JobRunner {
  /** Takes any number of jobs at once, and queues those that it has no room for. */
  run(job: FoldJob, control?: JobControl): Promise<FoldResult>;
  /** Drops the jobs that are left, and frees what the experiment held. Unless `finished`, it may be taken up again. */
  close(finished: boolean): void | Promise<void>;
}

/** Scores batches of rows with one model. */
export interface Scorer {
  /** How many batches it takes at once. */
  readonly room: number;
  /** Rows × outputs of margins. */
  run(features: FeatureMatrix, control?: Pick<JobControl, "signal">): Promise<Float64Array>;
  close(): void | Promise<void>;
}

/** Where jobs run. An executor elsewhere sends the experiment over once, and calls `localExecutor` there. */
export interface Executor {
  open(experiment: Experiment): JobRunner | Promise<JobRunner>;
  openScorer(model: ModelData): Scorer | Promise<Scorer>;
}

export function foldSplit(dataset: PreparedDataset, { train, test }: Fold): Split {
  return { dataset: subset(dataset, train), validation: [{ name: "validation", dataset: subset(dataset, test) }] };
}

async function runFold(split: Split, plugins: Plugins, job: FoldJob, control?: JobControl): Promise<FoldResult> {
  const model = await fit(split, { ...job.settings, ...plugins, ...control });
  const { history = [], settings } = model.training;
  const rounds = settings!.rounds as number;
  const scores = history.filter(({ set }) => set === "validation").map(({ values }) => values[rounds - 1]);
  const margins = job.predict ? predictEncoded(model, split.validation[0].dataset.features) : undefined;
  return { rounds, scores, history, ...(margins && { margins }) };
}

/** Runs one job after another on this thread. If the dataset has a cache, each fold is binned once for all its jobs. */
export const localExecutor = {
  open({ dataset, folds, plugins }: Experiment): JobRunner {
    const splits = new Map<number, Split>();
    let queue: Promise<unknown> = Promise.resolve();
    let isClosed = false;
    return {
      run(job, control) {
        const result = queue.then(() => {
          if (isClosed) throw new Error("The job was dropped, because its experiment ended.");
          const split = splits.get(job.fold) ?? foldSplit(dataset, folds[job.fold]);
          if (dataset.cache) splits.set(job.fold, split);
          return runFold(split, plugins, job, control);
        });
        queue = result.catch(() => undefined);
        return result;
      },
      close() {
        isClosed = true;
        splits.clear();
      },
    };
  },
  openScorer(model: ModelData): Scorer {
    return { room: 1, run: (features) => Promise.resolve(predictEncoded(model, features)), close: () => undefined };
  },
} satisfies Executor;

/** Lends `work` a runner for the experiment. */
export async function withRunner<T>(
  executor: Executor,
  experiment: Experiment,
  work: (runner: JobRunner) => Promise<T>,
): Promise<T> {
  const runner = await executor.open(experiment);
  let finished = false;
  try {
    const result = await work(runner);
    finished = true;
    return result;
  } finally {
    await runner.close(finished);
  }
}
