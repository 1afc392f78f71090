/** From the chosen entries to the models that are blended. */
import { fit, type JobSettings, type Split } from "@boostwood/core";
import type { LearningCurve, ModelData } from "@boostwood/model";
import type { Encoding } from "../categories/booster.js";
import { audition, type HeldOut } from "./audition.js";
import type { Contest, Entry } from "./contest.js";

export interface Member {
  readonly weight: number;
  /** What was chosen for it, with the rounds. */
  readonly settings: JobSettings;
  readonly encoding?: Encoding;
  /** They share the weight equally. */
  readonly models: readonly ModelData[];
  /** Of these models or, where they were fitted to all rows, of the trial's. */
  readonly heldOut: HeldOut;
  readonly history: readonly LearningCurve[];
}

const LEAST_RATE = 0.02;
/** More rows and smaller steps both put the best round later. */
const FURTHER = 1.15;
/** A trial that was still improving at its last round is taken up to this much further. */
const FURTHER_IF_UNFINISHED = 2;

/** A member made of the trial's own models. */
function asTried({ settings, encoding, rounds, models, heldOut, history }: Entry, weight: number): Member {
  return { weight, settings: { ...settings, rounds }, encoding, models, heldOut, history };
}

/** Spends up to `affordable` rounds on going the trial's distance in smaller steps. */
function finalSettings(
  { settings, rounds, isUnfinished }: Entry,
  affordable: number,
): JobSettings & { rounds: number } {
  const rate = settings.learningRate as number | undefined;
  if (rate === undefined) return { ...settings, rounds };
  const wanted = rounds * (isUnfinished ? FURTHER_IF_UNFINISHED : FURTHER);
  const learningRate = Math.min(rate, Math.max(LEAST_RATE, Number(((rate * wanted) / affordable).toPrecision(2))));
  const needed = (wanted * rate) / learningRate;
  return { ...settings, learningRate, rounds: Math.ceil(Math.min(needed, Math.max(affordable, rounds))) };
}

/** Fits an entry's recipe to all training rows. If the clock cuts that short, the trial's models are the better ones. */
export async function refit(
  contest: Contest,
  whole: Split,
  entry: Entry,
  weight: number,
  affordable: number,
): Promise<Member> {
  const { clock, entries, splits } = contest;
  const tried = asTried(entry, weight);
  if (clock.isUp) return tried;
  const settings = finalSettings(entry, affordable);
  const options = contest.optionsFor({ ...entry, settings }, entries.indexOf(entry), `fitting ${entry.name}`);
  if (splits[0] !== whole) {
    const model = await fit(whole, { ...options, earlyStopping: undefined });
    return clock.isUp ? tried : { ...tried, settings, models: [model] };
  }
  if (settings.learningRate === entry.settings.learningRate && settings.rounds <= entry.history[0].values.length)
    return tried;
  const again = await audition(splits, { ...options, earlyStopping: options.earlyStopping ?? settings.rounds });
  return contest.lossOf(again.heldOut) < entry.loss ? asTried({ ...entry, ...again, settings }, weight) : tried;
}
