/** Runs trials fold by fold, and drops those that fall behind. */
import { asLoss, summarize } from "@boostwood/core";
import type { FoldResult, JobSettings, Metric } from "@boostwood/core";

export interface Trial {
  /** From 1, in the order in which the trials were drawn. */
  readonly trial: number;
  /** The values of the options in the space. */
  readonly settings: JobSettings;
  /** The first metric's mean over the folds that the trial ran. */
  readonly score: number;
  readonly deviation: number;
  readonly rounds: number;
  /** Fewer than all if the trial was dropped early. */
  readonly folds: number;
}

export interface Entrant {
  readonly trial: number;
  readonly settings: JobSettings;
  /** By fold. */
  readonly results: FoldResult[];
}

export interface Race {
  readonly folds: number;
  readonly metric: Metric;
  readonly prune: boolean;
  /** Whether a trial's rounds are the best ones rather than the last. */
  readonly stopsEarly: boolean;
  runFold(settings: JobSettings, fold: number): Promise<FoldResult>;
  onTrial?(trial: Trial): void;
}

/** Trials are compared after each of this many first folds. The rest of a survivor's folds run at once. */
const PRUNING_FOLDS = 2;
const FEWEST_SURVIVORS = 3;

/** One number of rounds serves all folds, since each fold's own best round would flatter the trial. */
export function scoreEntrant(
  { trial, settings, results }: Entrant,
  { metric, stopsEarly }: Race,
  folds = results.length,
): Trial {
  const curves = results.slice(0, folds).map(({ history }) => history[0].values);
  const after = (rounds: number): number[] => curves.map((curve) => curve[Math.min(rounds, curve.length) - 1]);
  const lossAfter = (rounds: number): number => asLoss(metric, summarize(metric.name, after(rounds)).mean);
  let rounds = Math.max(...curves.map((curve) => curve.length));
  for (let fewer = rounds - 1, least = lossAfter(rounds); stopsEarly && fewer > 0; fewer--) {
    const loss = lossAfter(fewer);
    if (loss <= least) [rounds, least] = [fewer, loss];
  }
  const { mean, deviation } = summarize(metric.name, after(rounds));
  return { trial, settings, score: mean, deviation, rounds, folds };
}

/** Best first. A trial that ran more folds is ahead of any that was dropped before it. */
export function rank(trials: readonly Trial[], metric: Metric): Trial[] {
  return trials.toSorted(
    (a, b) => b.folds - a.folds || asLoss(metric, a.score) - asLoss(metric, b.score) || a.trial - b.trial,
  );
}

/**
 * Races a batch against `field`, which holds it and all earlier trials. Each stage ends before the next is decided, so
 * the order in which jobs finish changes nothing.
 */
export async function runBatch(batch: readonly Entrant[], field: readonly Entrant[], race: Race): Promise<void> {
  let running = batch;
  for (let done = 0; done < race.folds;) {
    const end = race.prune && done < PRUNING_FOLDS ? done + 1 : race.folds;
    const folds = Array.from({ length: end - done }, (_, index) => done + index);
    await Promise.all(
      running.map(async (entrant) => {
        entrant.results.push(...(await Promise.all(folds.map((fold) => race.runFold(entrant.settings, fold)))));
        if (end === race.folds) race.onTrial?.(scoreEntrant(entrant, race));
      }),
    );
    done = end;
    if (done === race.folds) return;

    const rivals = field
      .filter(({ results }) => results.length >= done)
      .map((rival) => scoreEntrant(rival, race, done));
    const leaders = rank(rivals, race.metric).slice(0, Math.max(FEWEST_SURVIVORS, Math.ceil(rivals.length / 2)));
    const survives = (entrant: Entrant): boolean => leaders.some(({ trial }) => trial === entrant.trial);
    for (const entrant of running) if (!survives(entrant)) race.onTrial?.(scoreEntrant(entrant, race));
    running = running.filter(survives);
  }
}
