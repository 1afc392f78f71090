/** Scoring more rows than fit in memory, here or elsewhere. */
import { applyTransform, encodeFeatures, firstRounds, type Data, type Model } from "@boostwood/model";
import { refuseUnknown } from "./check-options.js";
import { localExecutor, type Executor } from "./jobs.js";

export interface PredictBatchesOptions {
  /** Where the batches are scored. Default: here. */
  readonly executor?: Executor;
  /** Uses only the first so many rounds. */
  readonly rounds?: number;
  /** Leaves out the output transform. */
  readonly margin?: boolean;
  readonly signal?: AbortSignal;
}

/** Yields each batch with its predictions (rows × outputs), in input order. */
export async function* predictBatches<Batch extends { readonly data: Data }>(
  model: Model,
  batches: Iterable<Batch> | AsyncIterable<Batch>,
  options: PredictBatchesOptions = {},
): AsyncGenerator<Batch & { readonly predictions: Float64Array }> {
  refuseUnknown(options, ["executor", "rounds", "margin", "signal"]);
  const { executor = localExecutor, rounds, margin, signal } = options;
  const { schema, transform } = model.data;
  const scorer = await executor.openScorer(firstRounds(model.data, rounds));
  const underWay: { batch: Batch; margins: Promise<Float64Array> }[] = [];

  async function oldest(): Promise<Batch & { predictions: Float64Array }> {
    const { batch, margins } = underWay.shift()!;
    return { ...batch, predictions: margin ? await margins : applyTransform(transform, await margins, model.outputs) };
  }

  try {
    for await (const batch of batches) {
      signal?.throwIfAborted();
      const margins = scorer.run(encodeFeatures(schema, batch.data), { signal });
      // A failure is reported when its batch's turn comes.
      margins.catch(() => undefined);
      if (underWay.push({ batch, margins }) >= scorer.room) yield await oldest();
    }
    while (underWay.length > 0) yield await oldest();
  } finally {
    await scorer.close();
  }
}
