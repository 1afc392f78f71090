/** The flags for the settings of boosters and objectives. */
import { boosters, objectiveOptions } from "boostwood";
import type { ObjectiveSpec, Option as Declaration, OptionTable } from "boostwood";
import type { Command } from "commander";
import { addTableFlags, flagName, parseSetting, type Flags } from "./flags.js";

interface ObjectiveSetting {
  readonly setting: string;
  readonly declaration: Declaration;
  readonly objectives: string[];
  /** Objectives may mean different things by one name. */
  readonly objectivesByHelp: Map<string, string[]>;
}

export const BOOSTER_OPTIONS = new Set(Object.values(boosters).flatMap((booster) => Object.keys(booster.options)));

/** By flag. A setting whose name a booster has too, such as `maxDeltaStep`, gets "objective" in front. */
function objectiveSettings(): Map<string, ObjectiveSetting> {
  const settings = new Map<string, ObjectiveSetting>();
  for (const [objective, table] of Object.entries<OptionTable>(objectiveOptions)) {
    for (const [setting, declaration] of Object.entries(table)) {
      const name = BOOSTER_OPTIONS.has(setting) ? `objective${setting[0].toUpperCase()}${setting.slice(1)}` : setting;
      if (!settings.has(name))
        settings.set(name, { setting, declaration, objectives: [], objectivesByHelp: new Map() });
      const { objectives, objectivesByHelp } = settings.get(name)!;
      objectives.push(objective);
      objectivesByHelp.set(declaration.help, [...(objectivesByHelp.get(declaration.help) ?? []), objective]);
    }
  }
  return settings;
}

export function addObjectiveFlags(command: Command): void {
  const heading = "Settings of objectives:";
  for (const [name, { declaration, objectivesByHelp }] of objectiveSettings()) {
    const help = [...objectivesByHelp].map(([text, objectives]) => `${objectives.join(", ")}: ${text}`).join(". ");
    if (declaration.type !== "number") addTableFlags(command, heading, { [name]: { ...declaration, help } });
    else command.optionsGroup(heading).option(`${flagName(name)} <value>`, help, parseSetting);
  }
}

/** An option that several boosters have is listed under the first, with the others' own words after it. */
export function addBoosterFlags(command: Command): void {
  for (const { name, options } of Object.values(boosters)) {
    for (const [option, declaration] of Object.entries<Declaration>(options)) {
      const shared = command.options.find((flag) => flag.attributeName() === option);
      const usual = "default" in declaration ? ` ${declaration.default}` : "";
      if (shared) shared.description += ` (${name}:${usual})`;
      else addTableFlags(command, `Settings of ${name}:`, { [option]: declaration });
    }
  }
}

export function objectiveOf(flags: Flags & { readonly objective?: string }): ObjectiveSpec | undefined {
  const given = [...objectiveSettings()].filter(([name]) => flags[name] !== undefined);
  const plain = (name = ""): string => name.toLowerCase().replace(/[-_]/g, "");
  for (const [name, { objectives }] of given) {
    if (objectives.map(plain).includes(plain(flags.objective))) continue;
    throw new Error(`${flagName(name)} needs --objective ${objectives.join(" or ")}.`);
  }
  const settings = Object.fromEntries(given.map(([name, { setting }]) => [setting, flags[name]]));
  return flags.objective === undefined ? undefined : { ...(settings as object), name: flags.objective };
}
