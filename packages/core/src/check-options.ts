/** Checks that follow from the option tables. */
import { didYouMean, type Schema } from "@boostwood/model";
import { show } from "./messages.js";
import type { ColumnKey, Option, OptionTable, Range, Settings } from "./option.js";

/** Options as they arrive from JavaScript: any name, any value. */
export type Unchecked = Readonly<Record<string, unknown>>;

/** Throws for the first option that is not `known`. `explain` may have a better reason than a misspelling. */
export function refuseUnknown(
  options: object,
  known: readonly string[],
  explain?: (name: string) => string | undefined,
): void {
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined || known.includes(name)) continue;
    throw new TypeError(explain?.(name) ?? `Unknown option "${name}".${didYouMean(name, known)}`);
  }
}

function describeRange({ min, above, max, below }: Range): string {
  if (min !== undefined && max !== undefined) return ` from ${min} to ${max}`;
  const bounds = Object.entries({ "of at least": min, above, "at most": max, below })
    .filter(([, bound]) => bound !== undefined)
    .map(([words, bound]) => ` ${words} ${bound}`);
  return bounds.join(" and");
}

/** The values that an option takes, in words. */
export function describeValues(option: Option): string {
  switch (option.type) {
    case "number":
      return `a number${describeRange(option)}`;
    case "integer":
      return `an integer${describeRange(option)}`;
    case "boolean":
      return "true or false";
    case "choice":
      return `one of ${option.choices.map(show).join(", ")}`;
    case "integerByColumn":
      return `a map from columns to integers${describeRange(option)}`;
    case "columnGroups":
      return "a list of lists of columns";
  }
}

function isWithin(
  value: unknown,
  { min = -Infinity, above = -Infinity, max = Infinity, below = Infinity }: Range,
): boolean {
  return typeof value === "number" && value >= min && value > above && value <= max && value < below;
}

export function isColumnKey(value: unknown): value is ColumnKey {
  return typeof value === "string" || typeof value === "number";
}

function accepts(option: Option, value: unknown): boolean {
  switch (option.type) {
    case "number":
      return isWithin(value, option);
    case "integer":
      return Number.isSafeInteger(value) && isWithin(value, option);
    case "boolean":
      return typeof value === "boolean";
    case "choice":
      return option.choices.includes(value as string);
    case "integerByColumn":
      if (typeof value !== "object" || value === null || value instanceof Map) return false;
      return Object.values(value).every((entry) => Number.isInteger(entry) && isWithin(entry, option));
    case "columnGroups":
      return Array.isArray(value) && value.every((group) => Array.isArray(group) && group.every(isColumnKey));
  }
}

/** Checks the options that `table` declares, and fills in its defaults. Columns stay as the user named them. */
export function checkOptions<Table extends OptionTable>(table: Table, options: object): Settings<Table> {
  const settings: Record<string, unknown> = {};
  for (const [name, option] of Object.entries(table)) {
    const value = (options as Unchecked)[name];
    if (value !== undefined && !accepts(option, value)) {
      throw new RangeError(`The option "${name}" must be ${describeValues(option)}, but is ${show(value)}.`);
    }
    settings[name] = value === undefined && "default" in option ? option.default : value;
  }
  return settings as Settings<Table>;
}

/** The position of the column that an option refers to. */
export function findColumn(names: readonly string[], key: ColumnKey, option: string): number {
  const index = typeof key === "number" ? key : names.indexOf(key);
  if (Number.isInteger(index) && index >= 0 && index < names.length) return index;
  const hint = typeof key === "number" ? ` Positions run from 0 to ${names.length - 1}.` : didYouMean(key, names);
  throw new RangeError(`The option "${option}" refers to the column ${show(key)}, which is not there.${hint}`);
}

function byFeature(value: object, names: readonly string[], option: string): Map<number, number> {
  if ("length" in value && Symbol.iterator in value && value.length !== names.length) {
    throw new RangeError(`The option "${option}" has ${show(value.length)} entries, for ${names.length} features.`);
  }
  const isPosition = (key: string): boolean => /^\d+$/.test(key) && (Symbol.iterator in value || !names.includes(key));
  const entries = Object.entries(value as Record<string, number>);
  return new Map(
    entries.map(([key, entry]) => [findColumn(names, isPosition(key) ? Number(key) : key, option), entry]),
  );
}

/** What a booster's options depend on. */
export interface SettingsContext {
  readonly schema: Schema;
  readonly rows: number;
  readonly meanWeight: number;
}

/** Weights so far below 1 are shares of a whole, which limits meant for counts of rows can overwhelm. */
const TINY_WEIGHT = 0.01;

/** A booster's settings for one dataset: checked, with columns as feature indices and defaults that suit the weights. */
export function resolveSettings<Table extends OptionTable>(
  table: Table,
  options: object,
  { schema, rows, meanWeight }: SettingsContext,
): Settings<Table> {
  const settings: Record<string, unknown> = checkOptions(table, options);
  const featureNames = (): string[] => schema.features.map((feature) => feature.name);
  for (const [name, option] of Object.entries(table)) {
    const value = settings[name];
    if (value === undefined) continue;
    if (option.type === "integerByColumn") {
      settings[name] = byFeature(value as object, featureNames(), name);
    } else if (option.type === "columnGroups") {
      const names = featureNames();
      settings[name] = (value as ColumnKey[][]).map((group) => group.map((key) => findColumn(names, key, name)));
    } else if ("inWeights" in option) {
      if ((options as Unchecked)[name] === undefined) {
        settings[name] = (value as number) * Math.min(1, meanWeight);
      } else if (meanWeight < TINY_WEIGHT && (value as number) > (rows * meanWeight) / 4) {
        const total = (rows * meanWeight).toPrecision(3);
        throw new RangeError(
          `The option "${name}" is ${show(value)}, but all the row weights add up to only ${total}, so little could be ` +
            `learned. Leave it out, lower it, or scale the weights up.`,
        );
      }
    }
  }
  return settings as Settings<Table>;
}
