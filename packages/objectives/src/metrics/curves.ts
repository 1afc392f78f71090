/** Areas under the curves that a falling threshold traces. Tied scores cross the threshold together. */
import type { Metric } from "@boostwood/core";
import { columnOf, indicator, mean } from "../columns.js";
import { sortFalling } from "../order.js";
import { checkClassesOrProbabilities, isMulticlass, meanOverOutputs } from "./scored.js";

interface Areas {
  readonly roc: number;
  readonly precisionRecall: number;
}

function sweep(scores: Float64Array, labels: Float64Array, weights: Float64Array | undefined): Areas {
  const { values, indices } = sortFalling(scores);
  let positives = 0;
  let negatives = 0;
  let positivesAbove = 0;
  let negativesAbove = 0;
  let roc = 0;
  let precisionRecall = 0;
  for (let rank = 0; rank < values.length; rank++) {
    const row = indices[rank];
    const weight = weights ? weights[row] : 1;
    positives += weight * labels[row];
    negatives += weight * (1 - labels[row]);
    if (rank + 1 < values.length && values[rank + 1] === values[rank]) continue;
    roc += ((negatives - negativesAbove) * (positives + positivesAbove)) / 2;
    precisionRecall += ((positives - positivesAbove) * positives) / (positives + negatives);
    positivesAbove = positives;
    negativesAbove = negatives;
  }
  return { roc: roc / (positives * negatives), precisionRecall: precisionRecall / positives };
}

/** With several classes: each against the rest, weighted by its share of the rows. */
function areaMetric(name: string, area: keyof Areas): Metric {
  return {
    name,
    direction: "maximize",
    evaluate(scored) {
      checkClassesOrProbabilities(name, scored);
      const { rows, labels, weights } = scored.targets;
      if (!isMulticlass(scored)) {
        return meanOverOutputs(name, scored, scored.margins, (scores, column) => sweep(scores, column, weights)[area]);
      }
      let total = 0;
      for (let output = 0; output < scored.outputs; output++) {
        const members = indicator(labels, output);
        if (!members.includes(1)) continue;
        total += mean(members, weights) * sweep(columnOf(scored.predictions, rows, output), members, weights)[area];
      }
      return total;
    },
  };
}

/** The chance that a positive row scores above a negative one. */
export function auc(): Metric {
  return areaMetric("auc", "roc");
}

/** The area under the precision-recall curve, as average precision: in steps, without interpolation. */
export function prAuc(): Metric {
  return areaMetric("prAuc", "precisionRecall");
}
