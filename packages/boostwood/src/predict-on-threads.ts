import { checkOptions, refuseUnknown, trainOptions } from "@boostwood/core";
import { predictionKernels, startBatch, type Data, type Model, type PredictOptions } from "@boostwood/model";
import { withWorkspace } from "@boostwood/runtime";

export interface ThreadedPredictOptions extends PredictOptions {
  /** Default: all cores. */
  readonly threads?: number;
  /** Leaves out the output transform. */
  readonly margin?: boolean;
  readonly signal?: AbortSignal;
}

/** What `model.predict` returns, to the bit, computed on several threads while the event loop keeps running. */
export async function predictOnThreads(
  model: Model,
  data: Data,
  options: ThreadedPredictOptions = {},
): Promise<Float64Array> {
  refuseUnknown(options, ["threads", "margin", "signal", "rounds", "offsets"]);
  checkOptions({ threads: trainOptions.threads }, options);
  const { threads, margin, signal, rounds, offsets } = options;
  signal?.throwIfAborted();
  const batch = startBatch(model.data, data, { rounds, offsets }, margin ? undefined : model.data.transform);
  const { jobs } = batch;
  if (jobs) {
    await withWorkspace({ threads, signal }, async (workspace) => {
      const { predictBlock } = workspace.load(predictionKernels);
      for (const job of jobs(workspace)) await workspace.run(predictBlock, job, job.blocks, true, job.meanwhile);
    });
  }
  return batch.result();
}
