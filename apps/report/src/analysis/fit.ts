/** Predictions against the answers. */
import type { Scored } from "boostwood";
import { calibrationOf, rocOf, type Guesses, type Point } from "./chances.js";
import { confusionOf, type Confusion } from "./confusion.js";
import { givesChances, type Output } from "./outputs.js";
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

export function fitOf(scored: Scored, outputs: readonly Output[]): Fit {
  return scored.targets.classes || givesChances(scored) ? fitOfChances(scored, outputs) : fitOfValues(scored, outputs);
}
