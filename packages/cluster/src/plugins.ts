/** Plugins travel as names. A worker turns them back into code that it has loaded itself. */
import { isDeepStrictEqual } from "node:util";
import { crossValidate, type Booster, type Metric, type Objective, type Plugins } from "@boostwood/core";
import { hashOf, type PluginNames } from "./protocol.js";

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

export function namesOf(plugins: Plugins): PluginNames {
  const { booster, objective, metrics } = plugins;
  const sources = { plugins: listed(plugins).map(sourceDigest), library: sourceDigest({ crossValidate }) };
  return { booster: booster.name, objective: objective.spec, metrics: metrics?.map(({ name }) => name), sources };
}

export function resolvePlugins(names: PluginNames, builtIns: BuiltIns, modules: readonly PluginModule[]): Plugins {
  const loaded = modules.flatMap((module) => Object.values(module) as Loaded[]);

  const usersOwn = new Set<unknown>(loaded);

  function findObjective(): Objective | undefined {
    const { name, ...settings } = names.objective;
    const factory = modules.map((module) => module[name]).find((value) => typeof value === "function");
    const made = factory ? [(factory as (settings: object) => Loaded)(settings)] : [];
    const own = [...loaded, ...made].filter((plugin) => plugin?.spec?.name === name) as Objective[];
    for (const plugin of own) usersOwn.add(plugin).add(plugin.metric);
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
  const plugins = {
    booster: required(`booster "${names.booster}"`, findBooster),
    objective,
    metrics: names.metrics?.map((name) => required(`metric "${name}"`, () => findMetric(name))),
  };
  refuseNamesakes(names, plugins, usersOwn);
  return plugins;
}

/** `{ ...squared(), start }` has a built-in's name, and must not be run as the built-in. */
function refuseNamesakes({ sources }: PluginNames, plugins: Plugins, usersOwn: ReadonlySet<unknown>): void {
  const here = namesOf(plugins).sources;
  const namesake = listed(plugins).find(
    (plugin, at) => !usersOwn.has(plugin) && here.plugins[at] !== sources.plugins[at],
  );
  if (namesake === undefined || here.library !== sources.library) return;
  const { name } = "spec" in namesake ? namesake.spec : namesake;
  throw new Error(`The plugin "${name}" is not the built-in one of that name. ${HOW_TO_LOAD}`);
}

function listed({ booster, objective, metrics = [] }: Plugins): (Booster | Objective | Metric)[] {
  return [booster, objective, ...metrics];
}

function sourceDigest(plugin: object): string {
  return hashOf(
    Object.values(plugin)
      .filter((member) => typeof member === "function")
      .join(),
  );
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
