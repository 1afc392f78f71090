import { predictBatches } from "boostwood";
import { readModel } from "boostwood/node";
import { Option, type Command } from "commander";
import { addClusterFlags, executorOf } from "../cluster.js";
import { parseList, parseNumber, type Flags } from "../flags.js";
import { checkOutput, writeOutput } from "../output.js";
import { addReadingFlags, DATA_HELP, readDataBatches } from "../reading.js";
import { headerLine, scoreBatch, scoringSchema, type ScoreOptions } from "../score-batch.js";

interface PredictFlags extends Flags, ScoreOptions {
  readonly output?: string;
}

async function* predictions(modelPath: string, dataPath: string, flags: PredictFlags): AsyncGenerator<string> {
  const executor = await executorOf(flags);
  const model = await readModel(modelPath);
  // The header waits for the first batch, so that a file that cannot be read prints nothing.
  let header = headerLine(model, flags);
  const batches = readDataBatches(dataPath, flags, { schema: scoringSchema(model, flags), keep: flags.keep });
  const scored = executor ? predictBatches(model, batches, { executor, rounds: flags.rounds, margin: true }) : batches;
  for await (const batch of scored) {
    yield header + scoreBatch(model, batch, flags);
    header = "";
  }
}

export function define(command: Command): void {
  command
    .argument("<model>", "A boostwood, XGBoost or LightGBM model")
    .argument("[data]", DATA_HELP, "-")
    .optionsGroup("Output:")
    .option("-o, --output <file>", "Write here, all or nothing. Default: stdout")
    .option("--keep <columns>", "Input columns to copy to the output, such as an id", parseList)
    .option("--rounds <integer>", "Use only the first so many rounds", parseNumber)
    .option("--offsets <columns>", "Added to the margins, one column for each output", parseList)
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
