/** Survival labels, in any of their forms, as the interval that each row's event lies in. */
import type { OptionTable, Targets } from "@boostwood/core";
import { portable } from "@boostwood/model";
import { columnOf } from "./columns.js";
import { ranksOf } from "./order.js";

/** `upper` equals `lower` for an event that was seen, and is Infinity for a row that outlived its follow-up. */
export interface Lifetimes {
  readonly lower: Float64Array;
  readonly upper: Float64Array;
}

export const aftOptions = {
  distribution: {
    type: "choice",
    choices: ["normal", "logistic", "extreme"],
    default: "normal",
    help: "The distribution of the noise on the logarithm of the time",
  },
  scale: { type: "number", above: 0, default: 1, help: "The size of that noise" },
} as const satisfies OptionTable;

/** Reads one column (a time, negated if censored) or two (a time and an event flag, or a lower and an upper bound). */
export function lifetimesOf({ rows, labels, labelColumns }: Targets): Lifetimes {
  if (labelColumns === 1) {
    const isCensored = (time: number): boolean => time < 0 || Object.is(time, -0);
    return { lower: labels.map(Math.abs), upper: labels.map((time) => (isCensored(time) ? Infinity : time)) };
  }
  if (labelColumns !== 2) throw new RangeError(`Survival takes one or two target columns, not ${labelColumns}.`);
  const [lower, second] = [columnOf(labels, rows, 0), columnOf(labels, rows, 1)];
  const isFlag = second.every((value) => value === 0 || value === 1);
  return { lower, upper: isFlag ? lower.map((time, row) => (second[row] ? time : Infinity)) : second };
}

/** Stands for the logarithm of 0 or of Infinity, far enough out that no distribution reaches it. */
const UNBOUNDED = 1e6;

/** Two columns for the kernels: the logarithms of the lower bounds, then of the upper. */
export function logBounds({ lower, upper }: Lifetimes): Float64Array {
  const bounds = new Float64Array(2 * lower.length);
  bounds.set(lower);
  bounds.set(upper, lower.length);
  return bounds.map((time) => Math.min(Math.max(portable.log(time), -UNBOUNDED), UNBOUNDED));
}

/** The distinct times, latest first, as Cox's risk sets need them. */
export interface Timeline {
  readonly timeOfRow: Int32Array;
  /** A row's weight if it ends in an event, otherwise 0. */
  readonly rowEvents: Float64Array;
  /** The sum of those at each time. */
  readonly events: Float64Array;
}

export function timelineOf(targets: Targets): Timeline {
  const { lower, upper } = lifetimesOf(targets);
  const timeOfRow = ranksOf(lower);
  const rowEvents = upper.map((time, row) => (time < Infinity ? (targets.weights?.[row] ?? 1) : 0));
  const events = new Float64Array(timeOfRow.reduce((last, time) => Math.max(last, time)) + 1);
  rowEvents.forEach((weight, row) => (events[timeOfRow[row]] += weight));
  return { timeOfRow, rowEvents, events };
}
