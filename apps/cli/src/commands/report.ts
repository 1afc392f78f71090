import type { Model } from "boostwood";
import type { Command } from "commander";
import { basename } from "node:path";
import { addRoleFlags, readForModel, type RoleFlags } from "../labelled-data.js";
import { MODEL_HELP, readModelFile } from "../model-files.js";
import { checkOutput, writeOutput } from "../output.js";
import { addReadingFlags, DATA_HELP, readDataFile } from "../reading.js";

interface ReportFlags extends RoleFlags {
  readonly output: string;
  readonly scores: boolean;
}

/** Where the error is about the answers, a report can still be had. */
function withAdvice(error: Error, { data }: Model): Error {
  const signs = ["--target", ...(data.training.targets ?? []).map((name) => `no column "${name}"`)];
  if (!signs.some((sign) => error.message.includes(sign))) return error;
  return new Error(`${error.message} For a report without scores, add --no-scores.`, { cause: error });
}

export function define(command: Command): void {
  command
    .argument("<model>", MODEL_HELP)
    .argument("[data]", DATA_HELP, "-")
    .optionsGroup("Output:")
    .requiredOption("-o, --output <file>", 'Where the page goes, such as report.html; "-" for stdout')
    .option("--no-scores", "For data without the answers: explain the model, but do not score it")
    .optionsGroup("Columns:");
  addRoleFlags(command, "The column with the answers. Default: the one that the model was trained on");
  addReadingFlags(command);
  command.action(async (modelPath: string, dataPath: string, flags: ReportFlags) => {
    checkOutput(flags.output, [modelPath, dataPath]);
    const model = await readModelFile(modelPath);
    const { data, ...answers } = flags.scores
      ? await readForModel(dataPath, model, flags).catch((error: Error) => Promise.reject(withAdvice(error, model)))
      : await readDataFile(dataPath, flags, { schema: model.data.schema });
    // The plotting libraries take longer to load than all the rest, so help and errors do not wait for them.
    const [{ analyse }, { reportHtml }] = await Promise.all([
      import("@boostwood/report"),
      import("@boostwood/report/node"),
    ]);
    const findings = analyse(model, data, flags.scores ? answers : undefined);
    const sources = { model: basename(modelPath), data: dataPath === "-" ? "standard input" : basename(dataPath) };
    await writeOutput(flags.output, reportHtml(findings, sources));
  });
}
