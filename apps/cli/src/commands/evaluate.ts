import { evaluate, type EvaluateOptions } from "boostwood";
import type { Command } from "commander";
import { parseNumber, pickFlags } from "../flags.js";
import { addRoleFlags, parseMetrics, readForModel, type RoleFlags } from "../labelled-data.js";
import { MODEL_HELP, readModelFile } from "../model-files.js";
import { printJson, printRows } from "../output.js";
import { addReadingFlags, DATA_HELP } from "../reading.js";
import { formatScore } from "../terminal.js";

export function define(command: Command): void {
  command
    .argument("<model>", MODEL_HELP)
    .argument("[data]", DATA_HELP, "-")
    .optionsGroup("Scores:")
    .option("--metrics <names>", "Such as auc or ndcg@10. Default: those that are usual for the task", parseMetrics)
    .option("--rounds <integer>", "Use only the first so many rounds", parseNumber)
    .option("--json", "Print the scores as JSON")
    .optionsGroup("Columns:");
  addRoleFlags(command, "The column with the answers. Default: the one that the model was trained on");
  addReadingFlags(command);
  command.action(async (modelPath: string, dataPath: string, flags: RoleFlags) => {
    const model = await readModelFile(modelPath);
    const { data, ...columns } = await readForModel(dataPath, model, flags);
    const options: EvaluateOptions = { ...columns, ...pickFlags(flags, ["metrics", "rounds"]) };
    const scores = evaluate(model, data, options);
    if (flags.json) printJson(scores);
    else printRows(Object.entries(scores).map(([metric, value]) => [metric, formatScore(value)]));
  });
}
