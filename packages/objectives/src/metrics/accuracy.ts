import type { Metric, Scored } from "@boostwood/core";
import { totalWeight } from "../columns.js";
import { checkClassesOrProbabilities, isMulticlass, meanOverOutputs } from "./scored.js";

/** The share of rows whose likeliest class is their label. A soft label counts as the class that it is nearer to. */
export function accuracy(): Metric {
  return {
    name: "accuracy",
    direction: "maximize",
    evaluate(scored) {
      checkClassesOrProbabilities("accuracy", scored);
      const correct = isMulticlass(scored) ? multiclassHits(scored) : binaryHits(scored);
      return correct / totalWeight(scored.targets.rows, scored.targets.weights);
    },
  };
}

function binaryHits(scored: Scored): number {
  const { weights } = scored.targets;
  const splitsAtZero = scored.transform.type === "sigmoid" || scored.transform.type === "step";
  const threshold = splitsAtZero ? 0 : 0.5;
  return meanOverOutputs("accuracy", scored, splitsAtZero ? scored.margins : scored.predictions, (scores, labels) => {
    let hits = 0;
    for (let row = 0; row < labels.length; row++) {
      hits += Number(scores[row] > threshold === labels[row] > 0.5) * (weights ? weights[row] : 1);
    }
    return hits;
  });
}

function multiclassHits({ margins, targets: { rows, labels, weights } }: Scored): number {
  let hits = 0;
  for (let row = 0; row < rows; row++) {
    let best = row;
    for (let cell = row + rows; cell < margins.length; cell += rows) if (margins[cell] > margins[best]) best = cell;
    hits += Number(best === labels[row] * rows + row) * (weights ? weights[row] : 1);
  }
  return hits;
}
