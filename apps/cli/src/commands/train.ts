import { automaticOptions, train, type Model, type TrainOptions, type ValidationSet } from "boostwood";
import { Option, type Command } from "commander";
import { addTableFlags, pickFlags } from "../flags.js";
import { readForModel, type LabelledData } from "../labelled-data.js";
import { readModelFile, writeModelFile } from "../model-files.js";
import { checkOutput, printJson } from "../output.js";
import { readDataFile } from "../reading.js";
import { printSummary, summarize } from "../summary.js";
import {
  addTrainingFlags,
  readTrainingData,
  schemaOf,
  trainingOptionsOf,
  type TrainingFlags,
} from "../training-flags.js";

interface TrainFlags extends TrainingFlags {
  readonly output: string;
  readonly validation?: string[];
  readonly initialModel?: string;
}

/** `0.2` or `20%`, as against the names of files. */
function shareOf(validation: readonly string[]): number | undefined {
  const [, digits, percent] = (validation.length === 1 && /^(\d*\.?\d+)(%?)$/.exec(validation[0])) || [];
  return digits === undefined ? undefined : Number(digits) / (percent ? 100 : 1);
}

async function readValidation(
  { data }: LabelledData,
  paths: readonly string[],
  flags: TrainFlags,
): Promise<ValidationSet[]> {
  const schema = schemaOf(data);
  const sets: ValidationSet[] = [];
  for (const path of paths) sets.push(await readDataFile(path, flags, { schema }));
  return sets;
}

async function trainFromFiles(
  path: string,
  flags: TrainFlags,
): Promise<{ model: Model; rows: number; earlierRounds?: number }> {
  const options = { ...trainingOptionsOf(flags), ...pickFlags(flags, Object.keys(automaticOptions)) };
  const initialModel = flags.initialModel === undefined ? undefined : await readModelFile(flags.initialModel);
  const file = initialModel ? await readForModel(path, initialModel, flags) : await readTrainingData(path, flags);
  const given = flags.validation;
  const validation = given && (shareOf(given) ?? (await readValidation(file, given, flags)));
  const { data, ...columns } = file;
  const all: TrainOptions = { ...options, ...columns, validation, initialModel };
  return { model: await train(data, all), rows: data.rows, earlierRounds: initialModel?.rounds };
}

export function define(command: Command): void {
  command
    .optionsGroup("Output:")
    .requiredOption("-o, --output <file>", "Where the model goes. A name that ends in .json gets the readable format")
    .option("--json", "Print the summary as JSON");
  addTrainingFlags(command);
  addTableFlags(command, "Training:", automaticOptions);
  command
    .optionsGroup("Training:")
    .option(
      "--validation <file|share>",
      "Rows to score each round: a file (repeat the flag for more), or a share to hold out, such as 0.2",
      (text, earlier: string[] = []) => [...earlier, text],
    )
    .addOption(new Option("--initial-model <file>", "A model to add rounds to").conflicts(["categorical", "classes"]))
    .action(async (path: string, flags: TrainFlags) => {
      if (flags.output === "-") throw new Error("--output needs a file's name, since the summary goes to stdout.");
      if (/\.(onnx|ubj)$/i.test(flags.output)) {
        throw new Error("train saves boostwood's own format. Name the output .bwm, and export it with convert.");
      }
      checkOutput(flags.output, [path, ...(flags.validation ?? [])]);
      const { model, ...run } = await trainFromFiles(path, flags);
      await writeModelFile(flags.output, model);
      const summary = summarize(model, { output: flags.output, ...run });
      if (flags.json) printJson(summary);
      else printSummary(summary);
    });
}
