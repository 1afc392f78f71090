/** What the ranking objectives and metrics share. */
import type { Targets } from "@boostwood/core";
import { portable } from "@boostwood/model";
import { checkOneColumn, nonNegative, type LabelDomain } from "./labels.js";
import { sortFalling } from "./order.js";

export type Gain = "exponential" | "linear";

/** Past this, 2^label dwarfs the other grades, and the labels are surely not grades. */
const MAX_GRADE = 31;

export const gradeDomains: Readonly<Record<Gain, LabelDomain>> = {
  linear: nonNegative,
  exponential: {
    description: `from 0 to ${MAX_GRADE} (or gain: "linear")`,
    accepts: (label) => label >= 0 && label <= MAX_GRADE,
  },
};

export function groupsOf(user: string, targets: Targets): Int32Array {
  checkOneColumn(user, targets);
  if (!targets.groupStarts) throw new TypeError(`${user} needs the option "groups": the query that each row is for.`);
  return targets.groupStarts;
}

export function largestGroup(groupStarts: Int32Array): number {
  return groupStarts.reduce((largest, end, group) => Math.max(largest, end - (groupStarts[group - 1] ?? 0)), 0);
}

function powerOfTwo(exponent: number): number {
  return Number.isInteger(exponent) ? 2 ** exponent : portable.pow(2, exponent);
}

export function discounts(ranks: number): Float64Array {
  return new Float64Array(ranks).map((_, rank) => Math.LN2 / portable.log(2 + rank));
}

/** Each row's gain, as a share of the best DCG that its group's top `cutoff` ranks could have. 0 if that is 0. */
export function normalizedGains(
  labels: Float64Array,
  groupStarts: Int32Array,
  gain: Gain,
  cutoff: number,
): Float64Array {
  const gains = labels.map((label) => (gain === "linear" ? label : powerOfTwo(label) - 1));
  const best = sortFalling(gains, groupStarts).values;
  const discount = discounts(Math.min(cutoff, largestGroup(groupStarts)));
  for (let group = 1; group < groupStarts.length; group++) {
    const [start, end] = [groupStarts[group - 1], groupStarts[group]];
    let ideal = 0;
    for (let rank = 0; rank < Math.min(cutoff, end - start); rank++) ideal += best[start + rank] * discount[rank];
    if (ideal > 0) for (let row = start; row < end; row++) gains[row] /= ideal;
  }
  return gains;
}
