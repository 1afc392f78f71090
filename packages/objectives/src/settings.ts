import { checkOptions, refuseUnknown, type OptionTable, type Settings } from "@boostwood/core";

/** A factory's argument, checked and with its defaults filled in. */
export function settingsOf<Table extends OptionTable>(table: Table, options: object): Settings<Table> {
  if (typeof options !== "object" || options === null) {
    throw new TypeError(`An objective's settings go in an object, but ${String(options)} was given.`);
  }
  refuseUnknown(options, Object.keys(table));
  return checkOptions(table, options);
}

export type NoSettings = Readonly<Record<string, never>>;

export const levelOptions = {
  alpha: { type: "number", above: 0, below: 1, default: 0.5, help: "The level of a quantile or an expectile" },
} as const satisfies OptionTable;

export interface LevelOptions {
  /** One level, or a rising list of them for a model with an output each. */
  readonly alpha?: number | readonly number[];
}

export function levelsOf(options: LevelOptions): number[] {
  const { alpha } = options;
  if (typeof alpha !== "object" || !(Symbol.iterator in Object(alpha)))
    return [settingsOf(levelOptions, options).alpha];
  const levels = Array.from(alpha, (level) => settingsOf(levelOptions, { ...options, alpha: level }).alpha);
  if (levels.length > 0 && levels.every((level, index) => index === 0 || level > levels[index - 1])) return levels;
  throw new RangeError(
    `The option "alpha" must list one or more levels in rising order, but is [${levels.join(", ")}].`,
  );
}

/** A single level serves every output. */
export function levelOf(levels: readonly number[], output: number): number {
  return levels[levels.length > 1 ? output : 0];
}
