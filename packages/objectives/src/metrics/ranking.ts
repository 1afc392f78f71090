/** Means over query groups. Tied scores keep their row order, and a group with nothing relevant scores 1. */
import type { Metric, OptionTable, Targets } from "@boostwood/core";
import { checkLabels } from "../labels.js";
import { sortFalling } from "../order.js";
import { discounts, gradeDomains, groupsOf, largestGroup, normalizedGains, type Gain } from "../relevance.js";
import { settingsOf } from "../settings.js";
import { remembered } from "./scored.js";

const cutoffOptions = {
  k: { type: "integer", min: 1, help: "How many of a group's top rows count; all if left out" },
} as const satisfies OptionTable;

/** Scores the group whose rows, best first, are `order[start]` up to `order[end]`. NaN if none is relevant. */
type GroupScore = (order: Int32Array, start: number, end: number) => number;

function rankingMetric(
  base: string,
  k: number | undefined,
  prepare: (targets: Targets, groupStarts: Int32Array, cutoff: number) => GroupScore,
): Metric {
  const cutoff = settingsOf(cutoffOptions, { k }).k ?? Infinity;
  const user = `The ${base} metric`;
  const scorerOf = remembered((targets) => prepare(targets, groupsOf(user, targets), cutoff));
  return {
    name: k === undefined ? base : `${base}@${k}`,
    direction: "maximize",
    evaluate({ targets, margins, outputs }) {
      if (outputs > 1) throw new TypeError(`${user} needs a model with one output, not ${outputs}.`);
      const groupStarts = groupsOf(user, targets);
      const score = scorerOf(targets);
      const { indices } = sortFalling(margins, groupStarts);
      let total = 0;
      let totalWeight = 0;
      for (let group = 1; group < groupStarts.length; group++) {
        const [start, end] = [groupStarts[group - 1], groupStarts[group]];
        if (start === end) continue;
        const weight = groupWeight(targets.weights, start, end);
        const value = score(indices, start, end);
        total += weight * (Number.isNaN(value) ? 1 : value);
        totalWeight += weight;
      }
      return total / totalWeight;
    },
  };
}

/** The mean of its rows' weights. */
function groupWeight(weights: Float64Array | undefined, start: number, end: number): number {
  if (!weights) return 1;
  let total = 0;
  for (let row = start; row < end; row++) total += weights[row];
  return total / (end - start);
}

function countRelevant(labels: Float64Array, start: number, end: number): number {
  let relevant = 0;
  for (let row = start; row < end; row++) relevant += Number(labels[row] > 0);
  return relevant;
}

function ndcgWith(name: string, gain: Gain, k: number | undefined): Metric {
  return rankingMetric(name, k, (targets, groupStarts, cutoff) => {
    checkLabels(`The ${name} metric`, gradeDomains[gain], targets);
    const gains = normalizedGains(targets.labels, groupStarts, gain, cutoff);
    const discount = discounts(Math.min(cutoff, largestGroup(groupStarts)));
    return (order, start, end) => {
      const ranks = Math.min(discount.length, end - start);
      let total = 0;
      for (let rank = 0; rank < ranks; rank++) total += gains[order[start + rank]] * discount[rank];
      return total > 0 || countRelevant(gains, start, end) > 0 ? total : NaN;
    };
  });
}

/** Normalised discounted cumulative gain, with a gain of 2^label - 1. */
export function ndcg(k?: number): Metric {
  return ndcgWith("ndcg", "exponential", k);
}

/** The same with the label as the gain. */
export function linearNdcg(k?: number): Metric {
  return ndcgWith("linearNdcg", "linear", k);
}

/** A row is relevant if its label is above 0. */
export function meanAveragePrecision(k?: number): Metric {
  return rankingMetric("map", k, ({ labels }, _, cutoff) => (order, start, end) => {
    let hits = 0;
    let total = 0;
    for (let rank = 0; rank < Math.min(cutoff, end - start); rank++) {
      if (labels[order[start + rank]] > 0) total += ++hits / (rank + 1);
    }
    return total / Math.min(cutoff, countRelevant(labels, start, end));
  });
}
