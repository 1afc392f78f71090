/**
 * Finds the combinations of categories that say more about the target than their parts do. It is a forward stepwise
 * regression of the labels on target statistics, where each combination taken offers its extensions.
 */
import { permutation, seededRandom, type Dataset } from "@boostwood/core";
import type { Cross } from "@boostwood/model";
import { categoryCounts, columnsOf, combine, levelsOf, toCross, type Levels } from "./levels.js";

const MOST_CROSSES = 12;
const MOST_PARTS = 3;
/** Pairs are made among this many features, those with the most categories. */
const MOST_FEATURES = 10;
/** Trees find a combination of fewer levels than this themselves. */
const FEWEST_LEVELS = 256;
/** In standard errors. */
const LEAST_EVIDENCE = 4;
const MOST_ROWS = 50_000;
const PRIOR_ROWS = 2;

interface Candidate {
  readonly features: readonly number[];
  readonly levels: Levels;
  /** The statistic, less what those already taken explain of it. */
  readonly news: Float64Array;
}

function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let row = 0; row < a.length; row++) sum += a[row] * b[row];
  return sum;
}

function removeComponent(values: Float64Array, unit: Float64Array): void {
  const length = dot(values, unit);
  for (let row = 0; row < values.length; row++) values[row] -= length * unit[row];
}

/** For each row, the smoothed mean label of the earlier rows of its level. */
function runningMeans({ ofRow, count }: Levels, labels: Float64Array): Float64Array {
  const sums = new Float64Array(count);
  const sizes = new Float64Array(count);
  return labels.map((label, row) => {
    const level = ofRow[row];
    const mean = sums[level] / (sizes[level]++ + PRIOR_ROWS);
    sums[level] += label;
    return mean;
  });
}

/** `labels` have the mean 0, and are in random order. */
async function select(
  byFeature: ReadonlyMap<number, Levels>,
  labels: Float64Array,
  goesOn: () => Promise<boolean>,
): Promise<(readonly number[])[]> {
  const residuals = labels.slice();
  const basis: Float64Array[] = [];
  const offered = new Set<string>();
  const candidates = new Set<Candidate>();
  const candidateOf = (features: readonly number[], levels: Levels): Candidate => {
    const news = runningMeans(levels, labels);
    for (const unit of basis) removeComponent(news, unit);
    return { features, levels, news };
  };
  const take = (candidate: Candidate): void => {
    candidates.delete(candidate);
    const length = Math.sqrt(dot(candidate.news, candidate.news));
    const unit = candidate.news.map((value) => value / (length || 1));
    basis.push(unit);
    removeComponent(residuals, unit);
    for (const { news } of candidates) removeComponent(news, unit);
  };
  const extend = (parts: readonly number[], levels: Levels): void => {
    for (const [feature, other] of byFeature) {
      const features = [...parts, feature].sort((a, b) => a - b);
      if (parts.includes(feature) || offered.has(features.join())) continue;
      offered.add(features.join());
      const both = combine(levels, other);
      // Where one part all but decides the other, the combination is nothing new.
      const least = Math.max(FEWEST_LEVELS, 1.1 * levels.count, 1.1 * other.count);
      if (both.count > least) candidates.add(candidateOf(features, both));
    }
  };

  for (const [feature, levels] of byFeature) take(candidateOf([feature], levels));
  for (const [feature, levels] of byFeature) if (await goesOn()) extend([feature], levels);
  const chosen: (readonly number[])[] = [];
  while (chosen.length < MOST_CROSSES && (await goesOn())) {
    let best: Candidate | undefined;
    let most = LEAST_EVIDENCE * Math.sqrt(dot(residuals, residuals) / residuals.length);
    for (const candidate of candidates) {
      const explained = dot(candidate.news, residuals) / Math.sqrt(dot(candidate.news, candidate.news));
      if (explained > most) [best, most] = [candidate, explained];
    }
    if (!best) break;
    chosen.push(best.features);
    take(best);
    if (best.features.length < MOST_PARTS) extend(best.features, best.levels);
  }
  return chosen;
}

/** For a target of one number or two classes. `goesOn` is asked between steps. */
export async function findCrosses(dataset: Dataset, seed: number, goesOn: () => Promise<boolean>): Promise<Cross[]> {
  const { rows, labels } = dataset.targets;
  const counts = categoryCounts(dataset.schema);
  const features = [...counts.keys()].filter((feature) => counts[feature] > 1).sort((a, b) => counts[b] - counts[a]);
  if (features.length < 2 || rows < FEWEST_LEVELS) return [];
  const columns = columnsOf(dataset.features);
  const byFeature = new Map(
    features.slice(0, MOST_FEATURES).map((feature) => [feature, levelsOf(columns[feature], counts[feature])]),
  );

  const sample = permutation(rows, seededRandom(seed)).subarray(0, MOST_ROWS);
  const sampled = new Map<number, Levels>();
  for (const [feature, { ofRow, count }] of byFeature)
    sampled.set(feature, { ofRow: sample.map((row) => ofRow[row]), count });
  const mean = sample.reduce((sum, row) => sum + labels[row], 0) / sample.length;
  const chosen = await select(
    sampled,
    Float64Array.from(sample, (row) => labels[row] - mean),
    goesOn,
  );
  return chosen.map((parts) => toCross(parts, byFeature));
}
