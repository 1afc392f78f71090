import { boosterSettings, type JobSettings, type PreparedDataset, type TrainOptions } from "@boostwood/core";

/** Whether settings of ours may be added to the user's: the user left them open, and the booster takes the mixture. */
export function allows(dataset: PreparedDataset, options: TrainOptions, settings: JobSettings): boolean {
  const isOpen = (name: string): boolean => name in options.booster.options && Reflect.get(options, name) === undefined;
  if (!Object.keys(settings).every(isOpen)) return false;
  try {
    boosterSettings(dataset, { ...options, ...settings });
    return true;
  } catch {
    return false;
  }
}
