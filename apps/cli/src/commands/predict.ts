import { predictBatches } from "boostwood";
import { Option, type Command } from "commander";
import { addClusterFlags, executorOf } from "../cluster.js";
import { parseList, parseNumber, type Flags } from "../flags.js";
import { MODEL_HELP, readModelFile } from "../model-files.js";
import { offsetColumns, OFFSETS_HELP, schemaWithOffsets } from "../offsets.js";
import { checkOutput, writeOutput } from "../output.js";
import { addReadingFlags, DATA_HELP, readDataBatches } from "../reading.js";
import { headerLine, scoreBatch, type ScoreOptions } from "../score-batch.js";

interface PredictFlags extends Flags, Omit<ScoreOptions, "offsets"> {
  readonly offsets?: readonly string[];
  readonly output?: string;
}

async function* predictions(modelPath: string, dataPath: string, given: PredictFlags): AsyncGenerator<string> {
  const executor = await executorOf(given);
  const model = await readModelFile(modelPath);
  const flags = { ...given, offsets: given.leaves ? [] : offsetColumns(model, given.offsets) };
  // The header waits for the first batch, so that a file that cannot be read prints nothing.
  let header = headerLine(model, flags);
  const batches = readDataBatches(dataPath, flags, {
    schema: schemaWithOffsets(model, flags.offsets),
    keep: flags.keep,
  });
  const scored = executor ? predictBatches(model, batches, { executor, rounds: flags.rounds, margin: true }) : batches;
  for await (const batch of scored) {
    yield header + scoreBatch(model, batch, flags);
    header = "";
  }
}

export function define(command: Command): void {
  command
    .argument("<model>", MODEL_HELP)
    .argument("[data]", DATA_HELP, "-")
    .optionsGroup("Output:")
    .option("-o, --output <file>", "Write here, all or nothing. Default: stdout")
    .option("--keep <columns>", "Input columns to copy to the output, such as an id", parseList)
    .option("--rounds <integer>", "Use only the first so many rounds", parseNumber)
    .option("--offsets <columns>", OFFSETS_HELP, parseList)
    .option("--margin", "Write the margins, before the output transform")
    .addOption(
      new Option("--leaves", "Write the leaf that a row reaches in each tree").conflicts([
        "margin",
        "offsets",
        "redis",
      ]),
    )
    .option("--json", "Write JSON Lines in place of CSV");
  addReadingFlags(command);
  addClusterFlags(command);
  command.action(async (modelPath: string, dataPath: string, flags: PredictFlags) => {
    checkOutput(flags.output, [modelPath, dataPath]);
    await writeOutput(flags.output, predictions(modelPath, dataPath, flags));
  });
}
