/** Ways to split rows into those that are fitted and those that are scored. */
import type { Targets } from "./contracts.js";
import type { Options, OptionTable } from "./option.js";
import { permutation, seededRandom } from "./random.js";
import { groupIds, rowsWhere, sortByKey } from "./take-rows.js";

export const foldOptions = {
  folds: { type: "integer", min: 2, default: 5, help: "The number of folds" },
  foldBy: {
    type: "choice",
    choices: ["plain", "stratified", "grouped", "time"],
    help: "Deal rows at random, evenly by label, or by whole groups, or test each stretch of rows on those before it. Default: grouped with groups, stratified with classes, otherwise plain",
  },
} as const satisfies OptionTable;

export type FoldOptions = Options<typeof foldOptions>;

/** Rising rows of a dataset. */
export interface Fold {
  readonly train: Int32Array;
  readonly test: Int32Array;
}

/** Numeric labels are stratified by this many quantiles. */
const LABEL_STRATA = 16;

/** The rows in random order, but with like labels together. */
function shuffleByLabel({ rows, labels, classes }: Targets, random: () => number): Int32Array {
  const order = permutation(rows, random);
  if (classes) return sortByKey(order, labels, classes.length);
  const sample = Float64Array.from(order.subarray(0, 4096), (row) => labels[row]).sort();
  const strata = new Int32Array(rows);
  for (let stratum = 1; stratum < LABEL_STRATA; stratum++) {
    const edge = sample[Math.floor((stratum * sample.length) / LABEL_STRATA)];
    for (let row = 0; row < rows; row++) strata[row] += Number(labels[row] >= edge);
  }
  return sortByKey(order, strata, LABEL_STRATA);
}

/** Gives each group, largest first, to the part that is furthest from its share. Returns the part of each row. */
function dealGroups(groupStarts: Int32Array, shares: readonly number[], random: () => number): Int32Array {
  const size = (group: number): number => groupStarts[group + 1] - groupStarts[group];
  // Groups of about the same size stay in random order, so that the seed matters.
  const magnitude = (group: number): number => Math.floor(Math.log2(size(group)));
  const groups = permutation(groupStarts.length - 1, random).sort((a, b) => magnitude(b) - magnitude(a));
  const loads = shares.map(() => 0);
  const parts = new Int32Array(groupStarts.at(-1)!);
  for (const group of groups) {
    const part = loads.indexOf(loads.reduce((a, b) => Math.min(a, b)));
    loads[part] += size(group) / shares[part];
    parts.fill(part, groupStarts[group], groupStarts[group + 1]);
  }
  return parts;
}

function deal(order: Int32Array, partAt: (position: number) => number): Int32Array {
  const parts = new Int32Array(order.length);
  for (let position = 0; position < order.length; position++) parts[order[position]] = partAt(position);
  return parts;
}

function leaveOut(parts: Int32Array, part: number): Fold {
  return {
    train: rowsWhere(parts.length, (row) => parts[row] !== part),
    test: rowsWhere(parts.length, (row) => parts[row] === part),
  };
}

/** How many things there are to deal out: groups, or else rows. */
export function countUnits({ rows, groupStarts }: Targets): number {
  return groupStarts ? groupStarts.length - 1 : rows;
}

function requireUnits(targets: Targets, least: number, purpose: string): void {
  const units = countUnits(targets);
  if (units >= least) return;
  throw new RangeError(
    `${purpose} needs at least ${least} ${targets.groupStarts ? "groups" : "rows"}, but got ${units}.`,
  );
}

function timeFolds(targets: Targets, folds: number): Fold[] {
  const units = countUnits(targets);
  const unitOf = targets.groupStarts && groupIds(targets.groupStarts);
  const stretchOf = (row: number): number => Math.floor(((unitOf ? unitOf[row] : row) * (folds + 1)) / units);
  return Array.from({ length: folds }, (_, fold) => ({
    train: rowsWhere(targets.rows, (row) => stretchOf(row) <= fold),
    test: rowsWhere(targets.rows, (row) => stretchOf(row) === fold + 1),
  }));
}

export function makeFolds(targets: Targets, options: FoldOptions & { readonly seed?: number }): Fold[] {
  const { groupStarts, classes, rows } = targets;
  const { folds = foldOptions.folds.default, seed = 0 } = options;
  const { foldBy = groupStarts ? "grouped" : classes ? "stratified" : "plain" } = options;
  if (foldBy === "grouped" && !groupStarts) throw new TypeError(`Grouped folds need the option "groups".`);
  if (groupStarts && (foldBy === "plain" || foldBy === "stratified")) {
    throw new TypeError(
      `The option "foldBy" is "${foldBy}", which would tear the groups apart. Use "grouped" or "time".`,
    );
  }
  requireUnits(targets, foldBy === "time" ? folds + 1 : folds, `The option "folds" is ${folds}, which`);
  if (foldBy === "time") return timeFolds(targets, folds);

  const random = seededRandom(seed);
  const parts = groupStarts
    ? dealGroups(groupStarts, new Array<number>(folds).fill(1), random)
    : deal(foldBy === "plain" ? permutation(rows, random) : shuffleByLabel(targets, random), (place) => place % folds);
  return Array.from({ length: folds }, (_, fold) => leaveOut(parts, fold));
}

/** Holds out about `share` of the rows: whole groups, or else evenly by label. Neither side is empty. */
export function holdOut(targets: Targets, share: number, seed: number): Fold {
  requireUnits(targets, 2, "Holding rows out for validation");
  const { groupStarts, rows } = targets;
  const random = seededRandom(seed);
  if (groupStarts) return leaveOut(dealGroups(groupStarts, [1 - share, share], random), 1);
  const held = Math.min(rows - 1, Math.max(1, Math.round(share * rows)));
  const heldBefore = (position: number): number => Math.round((position * held) / rows);
  const parts = deal(shuffleByLabel(targets, random), (position) => heldBefore(position + 1) - heldBefore(position));
  return leaveOut(parts, 1);
}
