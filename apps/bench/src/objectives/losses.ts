/** Test losses for the objectives' cases: plain definitions, and none of the contenders' code. */
import type { TrainingCase } from "../training/case.js";

type Loss = NonNullable<TrainingCase["loss"]>;

/** The mean over all outputs, each against its own target or the only one. */
export function meanOf(loss: (label: number, prediction: number, output: number) => number): Loss {
  return ({ labels, data }, predictions) => {
    const [outputs, repeats] = [predictions.length / data.rows, predictions.length / labels.length];
    const add = (sum: number, prediction: number, cell: number): number =>
      sum + loss(labels[Math.floor(cell / repeats)], prediction, cell % outputs);
    return predictions.reduce(add, 0) / predictions.length;
  };
}

export const absoluteError = meanOf((label, prediction) => Math.abs(label - prediction));

export function pinball(levels: readonly number[]): Loss {
  return meanOf((label, prediction, output) => (label - prediction) * (levels[output] - Number(label < prediction)));
}

/** Half the Tweedie deviance, for labels above 0. */
export function deviance(power: number): Loss {
  const integral = (exponent: number, from: number, to: number): number =>
    exponent === 0 ? Math.log(to / from) : (to ** exponent - from ** exponent) / exponent;
  return meanOf((label, mean) => label * integral(1 - power, mean, label) - integral(2 - power, mean, label));
}

/** 1 ÷ NDCG@10, so that a loss 2% higher is an NDCG 2% lower. */
export const inverseNdcg: Loss = ({ labels, groups }, scores) => {
  const gain = (rows: number[], by: Float64Array): number =>
    rows
      .toSorted((a, b) => by[b] - by[a])
      .slice(0, 10)
      .reduce((sum, row, rank) => sum + (2 ** labels[row] - 1) / Math.log2(2 + rank), 0);
  let [total, next] = [0, 0];
  for (const size of groups!) {
    const rows = Array.from({ length: size }, () => next++);
    total += gain(rows, labels) > 0 ? gain(rows, scores) / gain(rows, labels) : 1;
  }
  return groups!.length / total;
};

/** The share of comparable pairs of rows that are put in the wrong order. A censored time is negative. */
export function discordance(predicts: "time" | "risk"): Loss {
  return ({ labels }, predictions) => {
    let [pairs, rising] = [0, 0];
    labels.forEach((time, row) => {
      for (let other = 0; time > 0 && other < labels.length; other++) {
        if (Math.abs(labels[other]) <= time) continue;
        pairs++;
        rising += (Math.sign(predictions[other] - predictions[row]) + 1) / 2;
      }
    });
    return predicts === "risk" ? rising / pairs : 1 - rising / pairs;
  };
}
