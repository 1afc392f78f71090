/** Runs a search's trials side by side. One small tree is too little work to share between threads. */
import {
  localExecutor,
  type BoosterName,
  type Executor,
  type Experiment,
  type FoldResult,
  type ObjectiveSpec,
} from "boostwood";
import { once } from "node:events";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";

/** With the plugins by name, which the command's always have. */
export interface NamedExperiment extends Omit<Experiment, "plugins"> {
  readonly booster: BoosterName;
  readonly objective: ObjectiveSpec;
  readonly metrics?: readonly string[];
}

/** Each thread keeps its own copy of every fold, so a table beyond this is better shared by one trial at a time. */
const MOST_CELLS = 1e6;

export function trialThreads(threads = availableParallelism()): Executor {
  return {
    ...localExecutor,
    open(experiment) {
      const { dataset, folds, plugins } = experiment;
      const count = Math.min(threads, availableParallelism());
      if (count === 1 || dataset.features.rows * dataset.features.columns > MOST_CELLS)
        return localExecutor.open(experiment);

      const workerData: NamedExperiment = {
        dataset,
        folds,
        booster: plugins.booster.name as BoosterName,
        objective: plugins.objective.spec,
        metrics: plugins.metrics?.map(({ name }) => name),
      };
      const workers: Worker[] = [];
      const idle: Worker[] = [];
      const waiting: ((worker: Worker) => void)[] = [];
      const acquire = (): Worker | Promise<Worker> => {
        if (idle.length > 0) return idle.pop()!;
        if (workers.length === count) return new Promise((resolve) => waiting.push(resolve));
        workers.push(new Worker(new URL("trial-thread.js", import.meta.url), { workerData }));
        return workers.at(-1)!;
      };
      return {
        async run(job) {
          const worker = await acquire();
          worker.postMessage(job);
          const [result] = (await once(worker, "message")) as [FoldResult];
          if (waiting.length > 0) waiting.shift()!(worker);
          else idle.push(worker);
          return result;
        },
        async close() {
          await Promise.all(workers.map((worker) => worker.terminate()));
        },
      };
    },
  };
}
