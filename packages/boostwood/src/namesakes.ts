/** Plugins travel to workers as names, so `{ ...squared(), start }` would silently run there as the built-in. */
import type { Plugins } from "@boostwood/core";
import { resolveMetric, resolveObjective } from "@boostwood/objectives";

function codeOf(plugin: object): string {
  return Object.values(plugin)
    .filter((member) => typeof member === "function")
    .join();
}

function refuseNamesake(name: string, plugin: object, findBuiltIn: () => object): void {
  let builtIn: object;
  try {
    builtIn = findBuiltIn();
  } catch {
    return;
  }
  if (codeOf(builtIn) === codeOf(plugin)) return;
  throw new TypeError(`The plugin "${name}" has a built-in's name. To run on workers, it needs a name of its own.`);
}

export function refuseNamesakes(
  { booster, objective, metrics }: Plugins,
  resolveBooster: (name: string) => object,
): void {
  refuseNamesake(booster.name, booster, () => resolveBooster(booster.name));
  refuseNamesake(objective.spec.name, objective, () => resolveObjective(objective.spec));
  for (const metric of metrics ?? []) refuseNamesake(metric.name, metric, () => resolveMetric(metric.name));
}
