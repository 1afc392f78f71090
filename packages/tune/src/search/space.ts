/** The settings that a search may try. */
import { checkOptions, meanWeight, refuseUnknown } from "@boostwood/core";
import type { JobSettings, OptionTable, PreparedDataset, TrainOptions } from "@boostwood/core";
import { portable, type Json } from "@boostwood/model";
import { allows } from "../allowed.js";

/** Any number between the bounds, or any integer if the option takes those. With `log`, each factor of 2 is as likely. */
export interface Interval {
  readonly min: number;
  readonly max: number;
  readonly log?: boolean;
}

/** For each option, an interval or a list of values. */
export type Space = Readonly<Record<string, Interval | readonly Json[]>>;

/** A number from 0 up to 1 for each option of a space. */
export type Point = readonly number[];

function usualSpace(booster: string, weight: number): Space {
  const logRange = (min: number, max: number): Interval => ({ min, max, log: true });
  if (booster === "gblinear") return { l1: logRange(1e-6, 0.1), l2: logRange(1e-6, 1) };
  if (booster !== "gbtree") throw new TypeError(`Searching with the booster "${booster}" needs the option "space".`);
  return {
    learningRate: logRange(0.03, 0.2),
    maxDepth: { min: 2, max: 10 },
    minChildWeight: logRange(0.01 * weight, 30 * weight),
    l2: logRange(0.1 * weight, 50 * weight),
    subsample: { min: 0.5, max: 1 },
    colsampleByNode: { min: 0.2, max: 1 },
    extraTrees: [false, true],
  };
}

function isList(values: Space[string]): values is readonly Json[] {
  return Array.isArray(values);
}

function checkValues(name: string, values: Space[string], table: OptionTable): void {
  const { min, max, log } = { ...values } as Interval;
  if (isList(values) ? values.length === 0 : !(min <= max) || (log && min <= 0)) {
    throw new RangeError(
      `The space for "${name}" must be a list of values or { min, max, log }, with min above 0 where log is set.`,
    );
  }
  if (!isList(values)) refuseUnknown(values, ["min", "max", "log"]);
  for (const value of isList(values) ? values : [min, max]) checkOptions(table, { [name]: value });
}

/** The user's space after checking, or else the usual one, without what the user's settings fix or rule out. */
export function settleSpace(
  given: Space | undefined,
  dataset: PreparedDataset,
  options: TrainOptions,
  table: OptionTable,
): Space {
  let space = given;
  if (!space) {
    const usual = Object.entries(usualSpace(options.booster.name, Math.min(1, meanWeight(dataset.targets))));
    const sample = (values: Space[string]): Json => (isList(values) ? values.at(-1)! : values.min);
    space = Object.fromEntries(usual.filter(([name, values]) => allows(dataset, options, { [name]: sample(values) })));
  }
  refuseUnknown(space, Object.keys(table));
  if (Object.keys(space).length === 0)
    throw new RangeError(`There is nothing to search: name some options in "space".`);
  for (const [name, values] of Object.entries(space)) {
    if (Reflect.get(options, name) !== undefined)
      throw new TypeError(`The option "${name}" is both set and in "space".`);
    checkValues(name, values, table);
  }
  return space;
}

function valueAt(values: Space[string], place: number, isInteger: boolean): Json {
  if (isList(values)) return values[Math.floor(place * values.length)];
  const { min, log } = values;
  const max = isInteger ? values.max + 1 : values.max;
  const value = log ? min * portable.pow(max / min, place) : min + (max - min) * place;
  const rounded = isInteger ? Math.floor(value) : Number(value.toPrecision(3));
  return Math.min(values.max, Math.max(min, rounded));
}

export function settingsAt(space: Space, point: Point, table: OptionTable): JobSettings {
  return Object.fromEntries(
    Object.entries(space).map(([name, values], axis) => [
      name,
      valueAt(values, point[axis], table[name].type === "integer"),
    ]),
  );
}

/** Every point of a space of lists, if it has no more than `limit`. */
export function gridOf(space: Space, limit: number): Point[] | undefined {
  const sizes = Object.values(space).map((values) => (isList(values) ? values.length : Infinity));
  if (sizes.reduce((a, b) => a * b) > limit) return undefined;
  const places = (size: number): number[] => Array.from({ length: size }, (_, index) => (index + 0.5) / size);
  return sizes.reduce<Point[]>(
    (points, size) => points.flatMap((point) => places(size).map((place) => [...point, place])),
    [[]],
  );
}
