/** What weighting or sampling by class does on a binary table with a rare class. */
import { evaluate, type TrainOptions } from "boostwood";
import { testLoss, type Problem } from "../problem.js";
import type { Row } from "../report.js";
import { mean, percentChange } from "./paired.js";
import { BASELINE, fit } from "./trees.js";

interface Outcome {
  readonly loss: number;
  /** After the shift in the odds that the treatment caused is taken out of the margins. */
  readonly correctedLoss: number;
  readonly aucShortfall: number;
  /** The rare class's mean probability. */
  readonly predictedRate: number;
  /** The mean of the two classes' recalls, where the rare one is called at the training rows' share of it. */
  readonly balancedAccuracy: number;
  readonly balancedAccuracyAtHalf: number;
}

/** Each treatment, given the odds against the rare class, and the factor by which it raises the rare class's odds. */
const TREATMENTS: Readonly<Record<string, (odds: number) => [TrainOptions, factor: number]>> = {
  none: () => [{}, 1],
  "balanced weights": (odds) => [{ classWeights: "balanced" }, odds],
  "their square root": (odds) => [{ classWeights: { 1: Math.sqrt(odds) } }, Math.sqrt(odds)],
  "balanced sampling": (odds) => [{ subsamplePositive: 1, subsampleNegative: 1 / odds }, odds],
};

function withRareClassAsOne(problem: Problem): Problem {
  if (mean(problem.train.labels) < 0.5) return problem;
  const [train, test] = [problem.train, problem.test].map((sample) => {
    return { ...sample, labels: sample.labels.map((label) => 1 - label) };
  });
  return { ...problem, train, test };
}

async function outcomeOf(problem: Problem, treatment: string, seed: number): Promise<Outcome> {
  const { data, labels } = problem.test;
  const rate = mean(problem.train.labels);
  const [options, factor] = TREATMENTS[treatment]((1 - rate) / rate);
  const model = await fit(problem, { ...BASELINE, l2: 1, ...options, seed });
  const chances = model.predict(data);
  const corrected = model.predict(data, { offsets: labels.map(() => -Math.log(factor)) });
  function balancedAccuracy(predictions: Float64Array, threshold: number): number {
    const hits = labels.map((label, row) => Number(Number(predictions[row] > threshold) === label));
    return mean([0, 1].map((label) => mean(hits.filter((_, row) => labels[row] === label))));
  }
  return {
    loss: testLoss("binary", labels, chances),
    correctedLoss: testLoss("binary", labels, corrected),
    aucShortfall: 1 - evaluate(model, data, { labels, metrics: ["auc"] }).auc,
    predictedRate: mean(chances),
    balancedAccuracy: balancedAccuracy(corrected, rate),
    balancedAccuracyAtHalf: balancedAccuracy(chances, 0.5),
  };
}

export async function compareTreatments(table: string, splits: readonly Problem[]): Promise<Row[]> {
  const problems = splits.map(withRareClassAsOne);
  const percent = (shares: readonly number[]): string => (100 * mean(shares)).toFixed(1);
  const rows: Row[] = [];
  let untreated: Outcome[] | undefined;
  for (const treatment of Object.keys(TREATMENTS)) {
    const outcomes: Outcome[] = [];
    for (const [seed, problem] of problems.entries()) outcomes.push(await outcomeOf(problem, treatment, seed));
    const baseline = (untreated ??= outcomes);
    const all = (measure: keyof Outcome, of = outcomes): number[] => of.map((outcome) => outcome[measure]);
    const change = (measure: keyof Outcome): string =>
      outcomes === baseline ? mean(all(measure)).toFixed(4) : percentChange(all(measure), all(measure, baseline));
    rows.push({
      "table (rare class, %)": `${table} (${percent(problems.map(({ test }) => mean(test.labels)))})`,
      treatment,
      "predicted, %": percent(all("predictedRate")),
      "log loss": change("loss"),
      corrected: change("correctedLoss"),
      "1 − AUC": change("aucShortfall"),
      "balanced accuracy at 0.5": percent(all("balancedAccuracyAtHalf")),
      "at the base rate": percent(all("balancedAccuracy")),
    });
  }
  return rows;
}
