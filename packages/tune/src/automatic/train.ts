/** Training with the rounds, and whatever else the user left open, chosen on held-out rows. */
import {
  checkOptions,
  checkTrainOptions,
  countUnits,
  fit,
  foldSplit,
  splitValidation,
  toDataset,
} from "@boostwood/core";
import type { OptionTable, PreparedDataset, Split, TrainOptions } from "@boostwood/core";
import { createModel, type Data, type Model } from "@boostwood/model";
import { chooseWeights } from "./blend.js";
import { Clock } from "./clock.js";
import { Contest } from "./contest.js";
import { chooseFolds, roundBudget } from "./effort.js";
import { refit, type Member } from "./finish.js";
import { automaticOptions, type AutomaticOptions } from "./options.js";
import { assemble } from "./result.js";
import { strategyFor } from "./strategies.js";

/** The share of the budget that the final runs may take. */
const FINAL_SHARE = 0.5;

function heldOutSplits({ dataset }: Split, budget: number, seed: number): Split[] {
  // With a cache, each fold is binned once for all recipes.
  const cached = { ...dataset, cache: new Map<string, unknown>() };
  return chooseFolds(dataset.targets, budget, seed).map((fold) => foldSplit(cached, fold));
}

export async function trainAutomatically<Table extends OptionTable>(
  data: Data | PreparedDataset,
  given: TrainOptions<Table> & AutomaticOptions,
): Promise<Model> {
  const { seed } = checkTrainOptions(given, Object.keys(automaticOptions));
  const { timeBudget, crosses } = checkOptions(automaticOptions, given);
  const options = { ...(given as TrainOptions), seed };
  const clock = new Clock(timeBudget, options.onRound);
  const whole = splitValidation(toDataset(data, options), options);
  const { dataset, validation } = whole;
  if (validation.length === 0 && countUnits(dataset.targets) < 2) {
    const unit = dataset.targets.groupStarts ? "group" : "row";
    options.onNote?.(`With one ${unit}, nothing can be held out, so this is a plain run with the default settings.`);
    return createModel(await fit(whole, { ...options, earlyStopping: undefined }));
  }

  const budget = roundBudget(dataset, options.objective.outputs(dataset.targets));
  const contest = new Contest(validation.length > 0 ? [whole] : heldOutSplits(whole, budget, seed), options, clock);
  const seats = await strategyFor(options.booster.name)(contest, {
    dataset,
    budget: (1 - FINAL_SHARE) * budget,
    crosses,
  });

  const { entries } = contest;
  const weights = chooseWeights(
    entries.map(({ heldOut }) => heldOut),
    seats,
    (blend) => contest.lossOf(blend),
  );
  const chosen = [...entries.keys()].filter((index) => weights[index] > 0).sort((a, b) => weights[b] - weights[a]);
  const members: Member[] = [];
  for (const index of chosen) {
    members.push(await refit(contest, whole, entries[index], weights[index], FINAL_SHARE * budget * weights[index]));
  }
  return createModel(await assemble(contest, whole, members));
}
