/**
 * Numbers that stand in for a category. They are whole grades, so that few thresholds exist, and each threshold's set
 * of categories is stored once.
 */
import type { Levels } from "./levels.js";

export interface Statistic {
  /** What new rows get: the grade from all training rows. */
  readonly ofLevel: Float64Array;
  /** What training rows get: the grade from other rows alone, which a tree cannot read the row's own label from. */
  readonly ofRow: Float64Array;
}

/** One output's derivatives at the starting margins, which make a target statistic for any loss, weights or offsets. */
export interface Derivatives {
  readonly gradients: Float64Array;
  readonly hessians: Float64Array;
}

/** Each category is pulled toward no effect by this many average rows. */
const PRIOR_ROWS = 2;
/** Grades reach this many times the typical effect. */
const REACH = 8;

/** The Newton step of each level's rows, in `grades` to a typical effect. Each of `folds` is left out in turn. */
export function effectStatistic(
  { ofRow: levels, count }: Levels,
  { gradients, hessians }: Derivatives,
  folds: readonly Int32Array[],
  grades: number,
): Statistic {
  const [gradientSums, hessianSums, sizes] = [0, 1, 2].map(() => new Float64Array(count));
  const add = (rows: Int32Array, sign: number): void => {
    for (const row of rows) {
      gradientSums[levels[row]] += sign * gradients[row];
      hessianSums[levels[row]] += sign * hessians[row];
      sizes[levels[row]] += sign;
    }
  };
  for (const fold of folds) add(fold, 1);
  const prior = (PRIOR_ROWS * hessianSums.reduce((a, b) => a + b)) / levels.length;
  // A model reads an unseen category as missing, so training must too.
  const effectOf = (level: number): number =>
    sizes[level] > 0 || level === 0 ? -gradientSums[level] / (hessianSums[level] + prior) || 0 : effectOf(0);
  const squares = sizes.reduce((sum, size, level) => sum + size * effectOf(level) ** 2, 0);
  const step = Math.sqrt(squares / levels.length) / grades || 1;
  const gradeOf = (level: number): number =>
    Math.max(-REACH * grades, Math.min(REACH * grades, Math.round(effectOf(level) / step)));

  const ofLevel = sizes.map((_, level) => gradeOf(level));
  const ofRow = new Float64Array(levels.length);
  for (const fold of folds) {
    add(fold, -1);
    for (const row of fold) ofRow[row] = gradeOf(levels[row]);
    add(fold, 1);
  }
  return { ofLevel, ofRow };
}

/** How common each level is, in two grades to a doubling. */
export function sizeStatistic({ ofRow: levels, count }: Levels): Statistic {
  const sizes = new Float64Array(count);
  for (const level of levels) sizes[level]++;
  const gradeOf = (size: number): number => 32 - Math.clz32(Math.min(size || sizes[0], 0xffff) ** 2);
  return { ofLevel: sizes.map(gradeOf), ofRow: new Float64Array(levels).map((level) => gradeOf(sizes[level] - 1)) };
}
