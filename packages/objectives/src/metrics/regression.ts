import type { Metric, Scored } from "@boostwood/core";
import { portable } from "@boostwood/model";
import { mean, totalWeight } from "../columns.js";
import { aboveMinusOne, checkLabels } from "../labels.js";
import { levelOf, levelsOf } from "../settings.js";
import { meanOverOutputs, remembered } from "./scored.js";

type Weights = Float64Array | undefined;

/** The mean of the errors' sizes or squares, with under-predictions times `under` and over-predictions times `over`. */
function meanError(
  predictions: Float64Array,
  labels: Float64Array,
  weights: Weights,
  power: 1 | 2,
  under = 1,
  over = 1,
): number {
  // Sums with and without the sign give both sides without a branch on it.
  let unsigned = 0;
  let signed = 0;
  for (let row = 0; row < labels.length; row++) {
    const error = predictions[row] - labels[row];
    const term = (power === 2 ? error * Math.abs(error) : error) * (weights ? weights[row] : 1);
    unsigned += Math.abs(term);
    signed += term;
  }
  const skew = over === under ? 0 : (over - under) * signed;
  return ((over + under) * unsigned + skew) / 2 / totalWeight(labels.length, weights);
}

function errorMetric(
  name: string,
  score: (predictions: Float64Array, labels: Float64Array, weights: Weights, output: number) => number,
  finish = (value: number): number => value,
): Metric {
  return {
    name,
    direction: "minimize",
    evaluate: (scored) =>
      finish(
        meanOverOutputs(name, scored, scored.predictions, (predictions, labels, output) =>
          score(predictions, labels, scored.targets.weights, output),
        ),
      ),
  };
}

export function rmse(): Metric {
  return errorMetric("rmse", (predictions, labels, weights) => meanError(predictions, labels, weights, 2), Math.sqrt);
}

export function mae(): Metric {
  return errorMetric("mae", (predictions, labels, weights) => meanError(predictions, labels, weights, 1));
}

/** The absolute error as a share of the label: 0.1 is 10%. A label of 0 divides by 1. */
export function mape(): Metric {
  return errorMetric("mape", (predictions, labels, weights) => {
    let total = 0;
    for (let row = 0; row < labels.length; row++) {
      total += Math.abs((predictions[row] - labels[row]) / (labels[row] || 1)) * (weights ? weights[row] : 1);
    }
    return total / totalWeight(labels.length, weights);
  });
}

/** The share of the labels' variance that the model explains. NaN for constant labels. */
export function r2(): Metric {
  const explained = errorMetric("r2", (predictions, labels, weights) => {
    const variance = meanError(new Float64Array(labels.length).fill(mean(labels, weights)), labels, weights, 2);
    return variance > 0 ? 1 - meanError(predictions, labels, weights, 2) / variance : NaN;
  });
  return { ...explained, direction: "maximize" };
}

/** The RMSE of ln(1 + value). A prediction below 0 counts as 0. */
export function rmsle(): Metric {
  const logTargets = remembered((targets) => {
    checkLabels("The rmsle metric", aboveMinusOne, targets);
    return { ...targets, labels: targets.labels.map(portable.log1p) };
  });
  const evaluate = (scored: Scored): number => {
    const { outputs, transform } = scored;
    const logs =
      transform.type === "expm1"
        ? scored.margins
        : scored.predictions.map((value) => portable.log1p(Math.max(value, 0)));
    const onLogs = { targets: logTargets(scored.targets), outputs, transform, margins: logs, predictions: logs };
    return Math.sqrt(
      meanOverOutputs("rmsle", onLogs, logs, (column, labels) => meanError(column, labels, scored.targets.weights, 2)),
    );
  };
  return { name: "rmsle", direction: "minimize", evaluate };
}

/** Without levels it takes those of the model's objective, or 0.5. */
function levelMetric(name: string, power: 1 | 2, given: readonly number[]): Metric {
  const own = given.length > 0 ? levelsOf({ alpha: given }) : undefined;
  return {
    name: own ? `${name}@${own.join(",")}` : name,
    direction: "minimize",
    evaluate(scored) {
      const levels = own ?? levelsOf({ alpha: scored.objective?.alpha as number | number[] | undefined });
      if (levels.length > 1 && levels.length !== scored.outputs) {
        throw new RangeError(`The ${name} metric has ${levels.length} levels, for ${scored.outputs} outputs.`);
      }
      return meanOverOutputs(name, scored, scored.predictions, (predictions, labels, output) => {
        const alpha = levelOf(levels, output);
        return meanError(predictions, labels, scored.targets.weights, power, alpha, 1 - alpha);
      });
    },
  };
}

/** The loss of a quantile, or the mean over several. */
export function pinball(...levels: number[]): Metric {
  return levelMetric("pinball", 1, levels);
}

export function expectileLoss(...levels: number[]): Metric {
  return levelMetric("expectileLoss", 2, levels);
}
