/** Plugins travel as names. A worker turns them back into code that it has loaded itself. */
import { isDeepStrictEqual } from "node:util";
import type { Booster, Metric, Objective, Plugins } from "@boostwood/core";
import type { PluginNames } from "./protocol.js";

/** The library's own plugins by name. The `boostwood` package's exports fit this. */
export interface BuiltIns {
  readonly boosters: Readonly<Record<string, unknown>>;
  readonly resolveObjective: (spec: Objective["spec"]) => Objective;
  readonly resolveMetric: (name: string) => Metric;
}

/** A module's exports: plugins, and objective factories that are exported under their objective's name. */
export type PluginModule = Readonly<Record<string, unknown>>;

type Loaded = Partial<Booster & Metric & Objective> | null | undefined;

const HOW_TO_LOAD = "Start the worker with --plugin and a module that exports it.";

export function namesOf({ booster, objective, metrics }: Plugins): PluginNames {
  return { booster: booster.name, objective: objective.spec, metrics: metrics?.map(({ name }) => name) };
}

export function resolvePlugins(names: PluginNames, builtIns: BuiltIns, modules: readonly PluginModule[]): Plugins {
  const loaded = modules.flatMap((module) => Object.values(module) as Loaded[]);

  function findObjective(): Objective | undefined {
    const { name, ...settings } = names.objective;
    const factory = modules.map((module) => module[name]).find((value) => typeof value === "function");
    const made = factory ? [(factory as (settings: object) => Loaded)(settings)] : [];
    const own = [...loaded, ...made].filter((plugin) => plugin?.spec?.name === name) as Objective[];
    // A namesake with other settings would give a wrong result.
    const candidates = own.length > 0 ? own : [builtIns.resolveObjective(names.objective)];
    return candidates.find(({ spec }) => isDeepStrictEqual(asJson(spec), asJson(names.objective)));
  }

  function findMetric(name: string): Metric {
    const own = [...loaded, objective.metric].find((plugin) => plugin?.evaluate && plugin.name === name);
    return (own as Metric | undefined) ?? builtIns.resolveMetric(name);
  }

  function findBooster(): Booster | undefined {
    const candidates = [...loaded, ...(Object.values(builtIns.boosters) as Loaded[])];
    return candidates.find((plugin) => plugin?.options && plugin.name === names.booster) as Booster | undefined;
  }

  const objective = required(`objective ${JSON.stringify(names.objective)}`, findObjective);
  return {
    booster: required(`booster "${names.booster}"`, findBooster),
    objective,
    metrics: names.metrics?.map((name) => required(`metric "${name}"`, () => findMetric(name))),
  };
}

function asJson(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value));
}

function required<Plugin>(description: string, find: () => Plugin | undefined): Plugin {
  let cause: unknown;
  try {
    const plugin = find();
    if (plugin) return plugin;
  } catch (error) {
    cause = error;
  }
  throw new Error(`It has no ${description}. ${HOW_TO_LOAD}`, { cause });
}
