/** Tries recipes on the same held-out rows, and keeps the results. */
import { asLoss, type JobSettings, type Metric, type Split, type TrainOptions } from "@boostwood/core";
import { allowedPart } from "../allowed.js";
import { withStatistics, type Encoding } from "../categories/booster.js";
import { audition, scoreHeldOut, type Audition, type HeldOut } from "./audition.js";
import type { Clock } from "./clock.js";

export interface Recipe {
  readonly name: string;
  /** Only settings that the user left open. */
  readonly settings: JobSettings;
  readonly encoding?: Encoding;
}

export interface Entry extends Recipe, Audition {
  readonly loss: number;
  /** Whether it was still improving when its rounds ran out. */
  readonly isUnfinished: boolean;
}

export interface Limits {
  readonly rounds: number;
  readonly earlyStopping: number;
}

export class Contest {
  readonly entries: Entry[] = [];
  readonly metric: Metric;

  constructor(
    readonly splits: readonly Split[],
    readonly options: TrainOptions & { readonly seed: number },
    readonly clock: Clock,
  ) {
    this.metric = options.metrics?.[0] ?? options.objective.metric;
  }

  score(heldOut: HeldOut): number {
    return scoreHeldOut(this.splits, heldOut, this.metric, this.options.objective);
  }

  lossOf(heldOut: HeldOut): number {
    return asLoss(this.metric, this.score(heldOut));
  }

  /** The options of one run. Each `run` number draws its own rows and columns. */
  optionsFor({ settings, encoding }: Recipe, run: number, stage: string): TrainOptions {
    const { booster, seed, trainingMetrics = false } = this.options;
    return {
      ...this.options,
      ...settings,
      booster: encoding ? withStatistics(booster, encoding) : booster,
      seed: (seed + 1_000_003 * run) % Number.MAX_SAFE_INTEGER,
      trainingMetrics,
      onRound: this.clock.watch(stage),
    };
  }

  /** Returns the loss. A recipe that the user's settings make the same as an earlier one is not run again. */
  async enter(wanted: Recipe, { rounds, earlyStopping }: Limits): Promise<number> {
    const { entries, splits, options } = this;
    if (entries.length > 0 && this.clock.isUp) return Infinity;
    const recipe = { ...wanted, settings: allowedPart(splits[0].dataset, options, wanted.settings) };
    const twin = entries.find(
      ({ settings, encoding }) =>
        encoding === recipe.encoding && JSON.stringify(settings) === JSON.stringify(recipe.settings),
    );
    if (twin) return twin.loss;
    const result = await audition(splits, {
      ...this.optionsFor(recipe, entries.length, `trying ${recipe.name}`),
      rounds,
      earlyStopping: options.earlyStopping ?? earlyStopping,
    });
    const loss = this.lossOf(result.heldOut);
    entries.push({ ...recipe, ...result, loss, isUnfinished: result.rounds > 0.9 * rounds });
    return loss;
  }
}
