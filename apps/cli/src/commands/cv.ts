import { crossValidate, foldOptions } from "boostwood";
import type { Command } from "commander";
import { addClusterFlags, executorOf } from "../cluster.js";
import { addTableFlags, pickFlags } from "../flags.js";
import { printJson, printRows } from "../output.js";
import { formatScore } from "../terminal.js";
import { addTrainingFlags, readTrainingData, trainingOptionsOf, type TrainingFlags } from "../training-flags.js";

export function define(command: Command): void {
  addTableFlags(command, "Folds:", foldOptions);
  command.option("--json", "Print the scores as JSON");
  addTrainingFlags(command);
  command.options.find(({ long }) => long === "--rounds")!.description = "Boosting rounds in each fold. Default: 100";
  addClusterFlags(command);
  command.action(async (path: string, flags: TrainingFlags) => {
    const options = { ...trainingOptionsOf(flags), ...pickFlags(flags, Object.keys(foldOptions)) };
    const executor = await executorOf(flags);
    const { data, ...columns } = await readTrainingData(path, flags);
    const { scores, rounds } = await crossValidate(data, { ...options, ...columns, executor });
    if (flags.json) return printJson({ scores, rounds });
    printRows([
      ["metric", "mean", "deviation", ...rounds.map((_, fold) => `fold ${fold + 1}`)],
      ...scores.map(({ metric, mean, deviation, folds }) => [metric, ...[mean, deviation, ...folds].map(formatScore)]),
      ["rounds", "", "", ...rounds.map(String)],
    ]);
  });
}
