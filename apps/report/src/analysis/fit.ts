/** Predictions against the answers. */
import { objectiveFactories, resolveObjective, type Model, type Scored } from "boostwood";
import type { Output } from "./analyse.js";
import { calibrationOf, rocOf, type Guesses, type Point } from "./chances.js";
import { confusionOf, type Confusion } from "./confusion.js";
import { residualsOf, type Residuals } from "./residuals.js";

export interface Line {
  readonly name: string;
  readonly points: readonly Point[];
}

export interface Fit {
  readonly roc?: readonly Line[];
  readonly calibration?: readonly Line[];
  readonly confusion?: Confusion;
  readonly residuals?: readonly Residuals[];
}

function columnOf(values: Float64Array, { targets }: Scored, index: number): Float64Array {
  return values.subarray(index * targets.rows, (index + 1) * targets.rows);
}

export function givesChances({ transform }: Pick<Scored, "transform">): boolean {
  return transform.type === "sigmoid" || transform.type === "softmax";
}

/** Each output against the rest. */
function fitOfChances(scored: Scored, outputs: readonly Output[]): Fit {
  const { labels, weights, labelColumns, classes } = scored.targets;
  const guesses = outputs.map(({ index, name }): Guesses & { name: string } => ({
    name,
    // A step keeps no order among the rows on either side of it.
    scores: columnOf(givesChances(scored) ? scored.predictions : scored.margins, scored, index),
    truths:
      labelColumns < scored.outputs ? labels.map((label) => Number(label === index)) : columnOf(labels, scored, index),
    weights,
  }));
  const linesOf = (pointsOf: (guesses: Guesses) => Point[]): Line[] =>
    guesses.map((output) => ({ name: output.name, points: pointsOf(output) }));
  return {
    roc: linesOf(rocOf),
    calibration: givesChances(scored) ? linesOf(calibrationOf) : undefined,
    confusion: classes && confusionOf(scored, classes),
  };
}

/** Several outputs for one target are quantiles, of which the middle one stands for the prediction. */
function fitOfValues(scored: Scored, outputs: readonly Output[]): Fit {
  const { labels, weights, labelColumns } = scored.targets;
  const compared = labelColumns === scored.outputs ? outputs : [outputs[outputs.length >> 1]];
  const residuals = compared.map(({ index, name }) => {
    const actual = columnOf(labels, scored, index % labelColumns);
    return residualsOf(name, actual, columnOf(scored.predictions, scored, index), weights);
  });
  return { residuals };
}

/** Undefined for ranking and survival, whose predictions are not in the labels' terms. */
export function fitOf(model: Model, scored: Scored, outputs: readonly Output[]): Fit | undefined {
  const { objective } = model.data.training;
  const task = objective && Object.hasOwn(objectiveFactories, objective.name) && resolveObjective(objective).task;
  if (task === "ranking" || task === "survival") return undefined;
  return model.classes || givesChances(scored) ? fitOfChances(scored, outputs) : fitOfValues(scored, outputs);
}
