/** Training with the rounds, and whatever else the user left open, chosen on held-out rows. */
import { checkOptions, checkTrainOptions, countUnits, fit, foldSplit, holdOut, makeFolds } from "@boostwood/core";
import { splitValidation, toDataset } from "@boostwood/core";
import type { JobSettings, OptionTable, PreparedDataset, Split, TrainOptions } from "@boostwood/core";
import { createModel, type Data, type Model } from "@boostwood/model";
import { allows } from "../allowed.js";
import { audition, scoreHeldOut } from "./audition.js";
import { automaticOptions, type AutomaticOptions } from "./options.js";

const RECIPE: JobSettings = { learningRate: 0.08, subsample: 0.8, colsampleByNode: 0.5 };

function splitsOf(dataset: PreparedDataset, seed: number): Split[] {
  const { targets } = dataset;
  const folds =
    targets.rows > 5000
      ? [holdOut(targets, 0.15, seed)]
      : makeFolds(targets, { folds: Math.min(5, countUnits(targets)), seed });
  return folds.map((fold) => foldSplit(dataset, fold));
}

export async function trainAutomatically<Table extends OptionTable>(
  data: Data | PreparedDataset,
  given: TrainOptions<Table> & AutomaticOptions,
): Promise<Model> {
  let options = given as TrainOptions;
  const { seed } = checkTrainOptions(options, Object.keys(automaticOptions));
  checkOptions(automaticOptions, options);
  const whole = splitValidation(toDataset(data, options), options);
  for (const [name, value] of Object.entries(RECIPE)) {
    if (allows(whole.dataset, options, { [name]: value })) options = { ...options, [name]: value };
  }
  if (countUnits(whole.dataset.targets) < 2 && whole.validation.length === 0)
    return createModel(await fit(whole, options));
  const splits = whole.validation.length > 0 ? [whole] : splitsOf(whole.dataset, seed);
  const constant = await audition(splits, { ...options, rounds: 0 });
  const best = await audition(splits, { ...options, rounds: 1000, earlyStopping: options.earlyStopping ?? 30 });
  const model =
    splits[0] === whole
      ? best.models[0]
      : await fit(whole, { ...options, rounds: best.rounds, earlyStopping: undefined });
  const estimate = {
    metric: (options.metrics?.[0] ?? options.objective.metric).name,
    value: scoreHeldOut(splits, best.heldOut, options),
    constant: scoreHeldOut(splits, constant.heldOut, options),
  };
  return createModel({ ...model, training: { ...model.training, history: best.history, estimate } });
}
