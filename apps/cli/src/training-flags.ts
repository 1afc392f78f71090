/** The flags of every command that trains, and the data and options that they stand for. */
import { boosters, columnNames, dataOptionHelp, objectiveOptions, runOptionHelp, trainOptions } from "boostwood";
import type { Column, Feature, FileData, ObjectiveSpec, Option as Declaration, OptionTable, Schema } from "boostwood";
import type { TrainOptions } from "boostwood";
import { Option, type Command } from "commander";
import { addTableFlags, flagName, parseList, parsePairs, parseSetting, pickFlags } from "./flags.js";
import { addRoleFlags, parseMetrics, withRoles, type LabelledData, type RoleFlags } from "./labelled-data.js";
import { addParameterFileFlags, fileColumns, fileOptions } from "./parameter-files.js";
import { addReadingFlags, DATA_HELP, readDataFile } from "./reading.js";
import { note, progressBar } from "./terminal.js";

export interface TrainingFlags extends RoleFlags {
  readonly categorical?: string[];
  readonly ignore?: string[];
  readonly classes?: string[];
  readonly objective?: string;
  readonly json?: boolean;
}

interface ObjectiveSetting {
  readonly setting: string;
  readonly declaration: Declaration;
  readonly objectives: string[];
}

const BOOSTER_OPTIONS = new Set(Object.values(boosters).flatMap((booster) => Object.keys(booster.options)));

/** By flag. A setting whose name a booster has too, such as `maxDeltaStep`, gets "objective" in front. */
function objectiveSettings(): Map<string, ObjectiveSetting> {
  const settings = new Map<string, ObjectiveSetting>();
  for (const [objective, table] of Object.entries<OptionTable>(objectiveOptions)) {
    for (const [setting, declaration] of Object.entries(table)) {
      const name = BOOSTER_OPTIONS.has(setting) ? `objective${setting[0].toUpperCase()}${setting.slice(1)}` : setting;
      if (!settings.has(name)) settings.set(name, { setting, declaration, objectives: [] });
      settings.get(name)!.objectives.push(objective);
    }
  }
  return settings;
}

function addObjectiveFlags(command: Command): void {
  const heading = "Settings of objectives:";
  for (const [name, { declaration, objectives }] of objectiveSettings()) {
    const help = `${objectives.join(", ")}: ${declaration.help}`;
    if (declaration.type !== "number") addTableFlags(command, heading, { [name]: { ...declaration, help } });
    else command.optionsGroup(heading).option(`${flagName(name)} <value>`, help, parseSetting);
  }
}

/** An option that several boosters have is listed under the first, with the others' own words after it. */
function addBoosterFlags(command: Command): void {
  for (const { name, options } of Object.values(boosters)) {
    for (const [option, declaration] of Object.entries<Declaration>(options)) {
      const shared = command.options.find((flag) => flag.attributeName() === option);
      const usual = "default" in declaration ? ` ${declaration.default}` : "";
      if (shared) shared.description += ` (${name}:${usual})`;
      else addTableFlags(command, `Settings of ${name}:`, { [option]: declaration });
    }
  }
}

/** Adds the data argument too. Flags of the command's own are best added first, so that its help starts with them. */
export function addTrainingFlags(command: Command): void {
  command.argument("<data>", DATA_HELP).optionsGroup("Columns:");
  addRoleFlags(command, "The column to predict, or several. A LibSVM file needs none");
  command
    .option("--categorical <columns>", dataOptionHelp.categorical, parseList)
    .option("--classes <labels>", dataOptionHelp.classes, parseList)
    .option("--class-weights <label=n,...>", dataOptionHelp.classWeights, (text) =>
      text === "balanced" ? text : parsePairs(text),
    )
    .optionsGroup("Training:")
    .addOption(new Option("--booster <name>", "Trees (the default) or a linear model").choices(Object.keys(boosters)))
    .option("--objective <name>", `${Object.keys(objectiveOptions).join(", ")}. Default: inferred from the target`)
    .option(
      "--metrics <names>",
      "Scored each round, such as auc or ndcg@10. Early stopping watches the first",
      parseMetrics,
    )
    .option("--intercept <margins>", runOptionHelp.intercept, parseSetting);
  addTableFlags(command, "Training:", trainOptions);
  addParameterFileFlags(command);
  addReadingFlags(command);
  addBoosterFlags(command);
  addObjectiveFlags(command);
}

function objectiveOf(flags: TrainingFlags): ObjectiveSpec | undefined {
  const given = [...objectiveSettings()].filter(([name]) => flags[name] !== undefined);
  const plain = (name = ""): string => name.toLowerCase().replace(/[-_]/g, "");
  for (const [name, { objectives }] of given) {
    if (objectives.map(plain).includes(plain(flags.objective))) continue;
    throw new Error(`${flagName(name)} needs --objective ${objectives.join(" or ")}.`);
  }
  const settings = Object.fromEntries(given.map(([name, { setting }]) => [setting, flags[name]]));
  return flags.objective === undefined ? undefined : { ...(settings as object), name: flags.objective };
}

/** The options of `train` apart from those about the data's columns. It reads no file. */
export function trainingOptionsOf(flags: TrainingFlags): TrainOptions {
  const names = ["booster", "metrics", "intercept", "classWeights", ...Object.keys(trainOptions), ...BOOSTER_OPTIONS];
  const objective = objectiveOf(flags);
  return {
    ...fileOptions(flags),
    ...pickFlags(flags, names),
    ...(objective && { objective }),
    onNote: note,
    onRound: progressBar(),
  };
}

/** A flag's labels are text, and the file's may be numbers or booleans. */
function classesOf({ data, target }: LabelledData, texts: readonly string[]): TrainOptions["classes"] {
  const column = data.kind === "table" ? data.columns.find(({ name }) => name === target?.[0]) : undefined;
  const type = column?.type === "category" ? typeof column.labels[0] : "number";
  return texts.map((text) => (type === "number" ? Number(text) : type === "boolean" ? /^true$/i.test(text) : text));
}

/** The data, with the options of `train` that are about its columns. */
export async function readTrainingData(path: string, flags: TrainingFlags): Promise<LabelledData & TrainOptions> {
  const read = await readDataFile(path, flags, { categorical: flags.categorical });
  const fromParameters = fileColumns(flags, read.data);
  const file = { ...fromParameters, ...withRoles(read, { ...fromParameters, ...flags }) };
  // A table has been read without the ignored columns.
  const choices = pickFlags(flags, file.data.kind === "table" ? ["categorical"] : ["categorical", "ignore"]);
  return { ...file, ...choices, ...(flags.classes && { classes: classesOf(file, flags.classes) }) };
}

function featureOf(column: Column): Feature {
  const { name } = column;
  return column.type === "number"
    ? { name, type: "number", unit: column.unit }
    : { name, type: "category", labels: column.labels };
}

/** The schema by which a second file is read as this one was. */
export function schemaOf(data: FileData["data"]): Schema {
  if (data.kind === "table") return { features: data.columns.map(featureOf), named: true, absent: "zero" };
  return { features: columnNames(data).map((name) => ({ name, type: "number" })), named: false, absent: "zero" };
}
