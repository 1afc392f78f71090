/** Tries one recipe on held-out rows. */
import { boostRounds, planRun, Run, ScoredMargins, summarize, withWorkspace } from "@boostwood/core";
import type { Metric, Objective, Rounds, Score, Split, TrainOptions } from "@boostwood/core";
import type { LearningCurve, ModelData } from "@boostwood/model";

/** For each split, the margins of its held-out rows: outputs × rows. */
export type HeldOut = readonly Float64Array[];

export interface Audition {
  readonly rounds: number;
  readonly heldOut: HeldOut;
  readonly history: readonly LearningCurve[];
  /** One for each split. */
  readonly models: readonly ModelData[];
}

/** The metric's mean over the splits. */
export function scoreHeldOut(
  splits: readonly Split[],
  heldOut: HeldOut,
  metric: Metric,
  { transform, spec }: Objective,
): number {
  const scores = splits.map(({ validation }, split) =>
    metric.evaluate(new ScoredMargins(validation[0].dataset.targets, transform, heldOut[split], spec)),
  );
  return summarize(metric.name, scores).mean;
}

/** The splits advance together, since each one's own best round would flatter the recipe. */
function inStep(runs: readonly Run[]): Rounds<{ build: () => ModelData; margins: Float64Array }[]> {
  return {
    async boost() {
      let converged = 0;
      for (const run of runs) if ((await run.boost()) === "converged") converged++;
      return converged === runs.length ? "converged" : undefined;
    },
    score(): Score[] {
      const byRun = runs.map((run) => run.score());
      return byRun[0].map((score, index) => {
        const values = byRun.map((scores) => scores[index].value);
        return { ...score, value: summarize(score.metric, values).mean };
      });
    },
    checkpoint: () => runs.map((run) => ({ build: run.checkpoint(), margins: run.sets[0].margins.values.slice() })),
  };
}

export function audition(splits: readonly Split[], options: TrainOptions): Promise<Audition> {
  const plans = splits.map((split) => planRun(split, options));
  return withWorkspace(options, async (workspace) => {
    const runs: Run[] = [];
    for (const plan of plans) runs.push(await Run.start(workspace, plan));
    const { kept, keptRounds, history } = await boostRounds(workspace, inStep(runs), plans[0].metrics[0], options);
    return {
      rounds: keptRounds,
      heldOut: kept.map(({ margins }) => margins),
      history,
      models: kept.map(({ build }) => build()),
    };
  });
}
