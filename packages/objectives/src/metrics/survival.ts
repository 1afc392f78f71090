import type { Metric, Settings, Targets } from "@boostwood/core";
import { portable } from "@boostwood/model";
import { sum } from "../columns.js";
import { aftOptions, lifetimesOf, logBounds, timelineOf, type Timeline } from "../lifetimes.js";
import { ranksOf, sortFalling } from "../order.js";
import { settingsOf } from "../settings.js";
import { meanLoss } from "./kernel-loss.js";
import { remembered } from "./scored.js";

type AftSettings = Settings<typeof aftOptions>;

/** Minus the logarithm of Cox's partial likelihood. */
export function partialLoss(margins: Float64Array, weights: Float64Array | undefined, timeline: Timeline): number {
  const { timeOfRow, rowEvents, events } = timeline;
  const peak = margins.reduce((highest, margin) => Math.max(highest, margin));
  const risks = new Float64Array(events.length);
  let loss = 0;
  for (let row = 0; row < margins.length; row++) {
    risks[timeOfRow[row]] += portable.exp(margins[row] - peak) * (weights ? weights[row] : 1);
    loss -= rowEvents[row] * (margins[row] - peak);
  }
  for (let time = 0, atRisk = Number.MIN_VALUE; time < events.length; time++) {
    atRisk += risks[time];
    if (events[time] > 0) loss += events[time] * portable.log(atRisk);
  }
  return loss;
}

/** Cox's loss, for each event. */
export function coxLoss(): Metric {
  const timeline = remembered(timelineOf);
  return {
    name: "coxLoss",
    direction: "minimize",
    evaluate: ({ margins, targets }) =>
      partialLoss(margins, targets.weights, timeline(targets)) / sum(timeline(targets).events),
  };
}

export function meanAftLoss(
  settings: AftSettings,
  margins: Float64Array,
  bounds: Float64Array,
  targets: Targets,
): number {
  const distribution = aftOptions.distribution.choices.indexOf(settings.distribution);
  return meanLoss(margins, bounds, targets, (kernels, job) => kernels.aftLosses(job, distribution, settings.scale));
}

export function aftLossWith(own: AftSettings | undefined): Metric {
  const bounds = remembered((targets) => logBounds(lifetimesOf(targets)));
  return {
    name: "aftLoss",
    direction: "minimize",
    evaluate({ margins, targets, objective }) {
      const settings =
        own ?? settingsOf(aftOptions, { distribution: objective?.distribution, scale: objective?.scale });
      return meanAftLoss(settings, margins, bounds(targets), targets);
    },
  };
}

/** Minus the mean log likelihood, with the distribution and scale of the model's objective. */
export function aftLoss(): Metric {
  return aftLossWith(undefined);
}

/** Running sums of weight by rank: a Fenwick tree. */
class RankedWeights {
  private readonly sums: Float64Array;

  constructor(ranks: number) {
    this.sums = new Float64Array(ranks + 1);
  }

  add(rank: number, weight: number): void {
    for (let node = rank + 1; node < this.sums.length; node += node & -node) this.sums[node] += weight;
  }

  before(rank: number): number {
    let total = 0;
    for (let node = rank; node > 0; node -= node & -node) total += this.sums[node];
    return total;
  }
}

/**
 * Harrell's C: among the pairs of rows where one is known to have outlived the other, the share that the model puts
 * in that order. Predictions are read as times, or as risks if the objective is Cox's.
 */
export function concordance(): Metric {
  const ordered = remembered((targets) => {
    const { lower, upper } = lifetimesOf(targets);
    // A row censored at a time has outlived an event at that same time.
    const survived = lower.map((time, row) =>
      upper[row] > time ? time * (1 + Number.EPSILON) + Number.MIN_VALUE : time,
    );
    return { starts: sortFalling(survived), ends: sortFalling(upper) };
  });
  return {
    name: "concordance",
    direction: "maximize",
    evaluate({ targets, margins, objective }) {
      const { starts, ends } = ordered(targets);
      const ranks = ranksOf(margins);
      const survivors = new RankedWeights(targets.rows);
      let [next, surviving, pairs, agreeing] = [0, 0, 0, 0];
      for (let place = 0; place < targets.rows; place++) {
        for (; next < targets.rows && starts.values[next] > ends.values[place]; next++) {
          const weight = targets.weights?.[starts.indices[next]] ?? 1;
          survivors.add(ranks[starts.indices[next]], weight);
          surviving += weight;
        }
        const row = ends.indices[place];
        const weight = targets.weights?.[row] ?? 1;
        pairs += weight * surviving;
        agreeing += (weight * (survivors.before(ranks[row]) + survivors.before(ranks[row] + 1))) / 2;
      }
      return objective?.name === "cox" ? 1 - agreeing / pairs : agreeing / pairs;
    },
  };
}
