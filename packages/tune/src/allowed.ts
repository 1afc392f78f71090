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

/** As many of our settings as may be added to the user's. Each is judged together with those already kept. */
export function allowedPart(dataset: PreparedDataset, options: TrainOptions, settings: JobSettings): JobSettings {
  const entries = Object.entries(settings);
  // Twice over, since a later setting may make room for an earlier one, as sampling does in a forest.
  return [...entries, ...entries].reduce<JobSettings>((kept, [name, value]) => {
    const more = { ...kept, [name]: value };
    return name in kept || !allows(dataset, options, more) ? kept : more;
  }, {});
}
