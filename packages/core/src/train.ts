/** The boosting loop. */
import { createModel, type Data, type LearningCurve, type Model, type ModelData } from "@boostwood/model";
import { withWorkspace, type Workspace } from "@boostwood/runtime";
import type { Metric } from "./contracts.js";
import { toDataset, type PreparedDataset } from "./dataset.js";
import type { OptionTable } from "./option.js";
import { checkTrainOptions, planRun } from "./plan.js";
import { Run } from "./run.js";
import { asLoss } from "./scoring.js";
import type { RunOptions, Score, TrainOptions } from "./train-options.js";
import { splitValidation, type Split } from "./validation.js";

export const DEFAULT_ROUNDS = 100;

/** What the loop drives: one run, or several in step. */
export interface Rounds<State> {
  boost(): Promise<"converged" | void>;
  score(): Score[];
  checkpoint(): State;
}

export interface Outcome<State> {
  /** The checkpoint of the best round with early stopping, and otherwise of the last. */
  readonly kept: State;
  readonly keptRounds: number;
  readonly history: LearningCurve[];
}

/** Runs the rounds. Early stopping watches the first score, which `watched` gives the direction of. */
export async function boostRounds<State>(
  workspace: Workspace,
  run: Rounds<State>,
  watched: Pick<Metric, "direction">,
  { rounds = DEFAULT_ROUNDS, earlyStopping, onRound }: Pick<RunOptions, "rounds" | "earlyStopping" | "onRound">,
): Promise<Outcome<State>> {
  const history: (LearningCurve & { values: number[] })[] = [];
  let best: { loss: number; round: number; state: State } | undefined;
  let round = 0;
  while (round < rounds) {
    const hasConverged = (await run.boost()) === "converged";
    round++;
    const scores = run.score();
    scores.forEach(({ set, metric, value }, index) =>
      (history[index] ??= { set, metric, values: [] }).values.push(value),
    );
    if (earlyStopping !== undefined) {
      const loss = asLoss(watched, scores[0].value);
      if (loss < (best?.loss ?? Infinity)) best = { loss, round, state: run.checkpoint() };
    }
    const isStopped = onRound !== undefined && (await onRound({ round, rounds, scores })) === "stop";
    await workspace.breathe();
    if (hasConverged || isStopped || (best && round - best.round >= earlyStopping!)) break;
  }
  return { kept: best ? best.state : run.checkpoint(), keptRounds: best?.round ?? round, history };
}

/** One run on rows that are already split. The options have passed `checkTrainOptions`. */
export async function fit(split: Split, options: TrainOptions): Promise<ModelData> {
  if (options.earlyStopping !== undefined && split.validation.length === 0) {
    throw new TypeError(
      `The option "earlyStopping" needs "validation": rows to score, or a share to hold out, such as 0.2.`,
    );
  }
  const plan = planRun(split, options);
  return withWorkspace(options, async (workspace) => {
    const { kept, history } = await boostRounds(workspace, await Run.start(workspace, plan), plan.metrics[0], options);
    for (const { set, metric, values } of history) {
      if (values.every(Number.isNaN)) options.onNote?.(`The metric "${metric}" is undefined on the ${set} rows.`);
    }
    const model = kept();
    return history.length > 0 ? { ...model, training: { ...model.training, history } } : model;
  });
}

/** One plain boosting run, of 100 rounds unless `rounds` is given. */
export async function train<Table extends OptionTable>(
  data: Data | PreparedDataset,
  options: TrainOptions<Table>,
): Promise<Model> {
  const general = options as TrainOptions;
  checkTrainOptions(general);
  options.signal?.throwIfAborted();
  return createModel(await fit(splitValidation(toDataset(data, options), options), general));
}
