import type { Executor, FoldResult, OptionTable } from "@boostwood/core";
import { serializeModel } from "@boostwood/serialize";
import { parseRedisUrl } from "./connection.js";
import { Coordinator } from "./coordinator.js";
import { checkClusterOptions, type ClusterOptions } from "./options.js";
import { namesOf } from "./plugins.js";

export interface RedisExecutorOptions extends ClusterOptions {
  /** Seconds without any worker, or without Redis, after which a run fails. Default: 30. */
  readonly patience?: number;
}

const OPTIONS = { patience: { type: "number", min: 2, help: "Seconds to wait for a worker" } } satisfies OptionTable;

/** It bounds what scoring holds in Redis, and so how many workers one file keeps busy. */
const BATCHES_AT_ONCE = 16;

/** Runs jobs on the workers of a Redis server. It connects for each run, so there is nothing to close. */
export function redisExecutor(url: string, options: RedisExecutorOptions = {}): Executor {
  const queue = checkClusterOptions(options, OPTIONS);
  const settings = { ...options, url: parseRedisUrl(url), queue, patience: options.patience ?? 30 };
  return {
    async open({ dataset, folds, plugins }) {
      const coordinator = await Coordinator.open(settings, {
        kind: "experiment",
        dataset: { ...dataset, cache: undefined },
        folds,
        plugins: namesOf(plugins),
      });
      return {
        // Settings have the user's column names as keys, and MessagePack would rename "__proto__".
        run: (job, control) =>
          coordinator.submit(JSON.stringify(job), { signal: control?.signal }) as Promise<FoldResult>,
        close: (finished) => coordinator.close(finished),
      };
    },

    async openScorer(model) {
      const coordinator = await Coordinator.open(settings, { kind: "model", file: serializeModel(model) });
      return {
        room: BATCHES_AT_ONCE,
        run: (rows, control) =>
          coordinator.submit(rows, { signal: control?.signal, forget: true }) as Promise<Float64Array>,
        close: () => coordinator.close(true),
      };
    },
  };
}
