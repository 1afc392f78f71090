/** The flags of every command that trains, and the data and options that they stand for. */
import {
  boosters,
  columnNames,
  dataOptionHelp,
  explainForeignOption,
  objectiveOptions,
  runOptionHelp,
  trainOptions,
} from "boostwood";
import type { Column, Feature, FileData, Schema, TrainOptions } from "boostwood";
import { Option, type Command } from "commander";
import { inTermsOfFlags } from "./errors.js";
import { addTableFlags, parseList, parsePairs, parseSetting, pickFlags } from "./flags.js";
import { addRoleFlags, parseMetrics, withRoles, type LabelledData, type RoleFlags } from "./labelled-data.js";
import { addParameterFileFlags, fileColumns, fileOptions } from "./parameter-files.js";
import { addBoosterFlags, addObjectiveFlags, BOOSTER_OPTIONS, objectiveOf } from "./plugin-flags.js";
import { addReadingFlags, DATA_HELP, readDataFile } from "./reading.js";
import { note, progressBar, tell } from "./terminal.js";

export interface TrainingFlags extends RoleFlags {
  readonly categorical?: string[];
  readonly ignore?: string[];
  readonly classes?: string[];
  readonly objective?: string;
  readonly json?: boolean;
}

/** For a flag that is a parameter of XGBoost or LightGBM, such as --eta. */
function foreignFlagError(text: string, command: Command): string | undefined {
  const flag = /unknown option '--([\w-]+)/.exec(text)?.[1];
  const explanation = flag && explainForeignOption(flag.replaceAll("-", "_"));
  if (!explanation) return undefined;
  const withFlags = explanation.replace(
    /from(\w+)Params/g,
    (_, library: string) => `--${library.toLowerCase()}-params`,
  );
  return `error: ${inTermsOfFlags(withFlags, command)}`;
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
  command.configureOutput({ outputError: (text) => tell(foreignFlagError(text, command) ?? text) });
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
  // A query id in a LibSVM file is there for nothing but ranking.
  const isRanking = read.groups && !(flags.objective ?? flags.xgboostParams ?? flags.lightgbmParams);
  return {
    ...file,
    ...choices,
    ...(isRanking && { objective: "lambdaRank" }),
    ...(flags.classes && { classes: classesOf(file, flags.classes) }),
  };
}

function featureOf(column: Column): Feature {
  const { name } = column;
  return column.type === "number"
    ? { name, type: "number", unit: column.unit, written: column.written }
    : { name, type: "category", labels: column.labels };
}

/** The schema by which a second file is read as this one was. */
export function schemaOf(data: FileData["data"]): Schema {
  if (data.kind === "table") return { features: data.columns.map(featureOf), named: true, absent: "zero" };
  return { features: columnNames(data).map((name) => ({ name, type: "number" })), named: false, absent: "zero" };
}
