import { describeTree, importance, outputNames, permutationImportance, treeToSvg, treeToText } from "boostwood";
import { csvCell, type ImportanceOptions, type Model } from "boostwood";
import { Option, type Command } from "commander";
import { reasonLines, valueLines, valuesHeader, type ExplainOptions } from "../explain-batch.js";
import { parseList, parseNumber } from "../flags.js";
import { addRoleFlags, readForModel, type RoleFlags } from "../labelled-data.js";
import { MODEL_HELP, readModelFile } from "../model-files.js";
import { offsetColumns, schemaWithOffsets } from "../offsets.js";
import { checkOutput, writeOutput } from "../output.js";
import { addReadingFlags, DATA_HELP, readDataBatches } from "../reading.js";

interface ExplainFlags extends RoleFlags, Omit<ExplainOptions, "output" | "offsets"> {
  readonly output?: string;
  readonly all?: boolean;
  readonly class?: string;
  readonly importance?: ImportanceOptions["by"] | "permutation";
  readonly tree?: number;
}

const ROW_FLAGS = ["top", "all", "class", "keep"];

function outputNamed(model: Model, name: string): number {
  const names = outputNames(model);
  if (names.includes(name)) return names.indexOf(name);
  throw new Error(`The model has no output "${name}" for --class. It explains: ${names.join(", ")}.`);
}

async function* rowExplanations(model: Model, dataPath: string, flags: ExplainFlags): AsyncGenerator<string> {
  const offsets = offsetColumns(model, flags.offsets);
  const schema = schemaWithOffsets(model, offsets);
  const options = {
    ...flags,
    offsets,
    output: flags.class === undefined ? undefined : outputNamed(model, flags.class),
  };
  let isFirst = true;
  let before = 0;
  for await (const batch of readDataBatches(dataPath, flags, { schema, keep: flags.keep })) {
    // The header waits for the first batch, so that a file that cannot be read prints nothing.
    if (flags.all && isFirst) yield valuesHeader(model, options);
    yield* flags.all ? valueLines(model, batch, before, options) : [reasonLines(model, batch, before, options)];
    before += batch.data.rows;
    isFirst = false;
  }
}

async function importanceText(model: Model, dataPath: string, flags: ExplainFlags): Promise<string> {
  const by = flags.importance;
  const ranked =
    by === "permutation"
      ? await readForModel(dataPath, model, flags).then(({ data, ...roles }) =>
          permutationImportance(model, data, roles),
        )
      : importance(model, { by });
  if (flags.json) return `${JSON.stringify(ranked, null, 2)}\n`;
  return `feature,${by}\n${ranked.map(({ feature, value }) => `${csvCell(feature)},${value}\n`).join("")}`;
}

function treeText(model: Model, { tree, json, output }: ExplainFlags): string {
  if (json) return `${JSON.stringify(describeTree(model, tree), null, 2)}\n`;
  return (/\.svg$/i.test(output ?? "") ? treeToSvg : treeToText)(model, tree);
}

export function define(command: Command): void {
  command
    .argument("<model>", MODEL_HELP)
    .argument("[data]", DATA_HELP, "-")
    .optionsGroup("Each row:")
    .option("--top <integer>", "The most reasons for a row. Default: 3", parseNumber)
    .addOption(new Option("--all", "Write every SHAP value, as CSV").conflicts("top"))
    .option("--class <label>", "Explain this class or output. Default: the predicted one, or with --all each")
    .option("--keep <columns>", "Input columns to copy to the output, such as an id", parseList)
    .optionsGroup("The whole model:")
    .addOption(
      new Option("--importance <measure>", "Rank the columns, as CSV. Only permutation reads the data")
        .choices(["gain", "cover", "splits", "permutation"])
        .conflicts(ROW_FLAGS),
    )
    .addOption(
      new Option("--tree <integer>", "Show this tree, counted from 0. It is drawn if the output ends in .svg")
        .argParser(parseNumber)
        .conflicts([...ROW_FLAGS, "importance"]),
    )
    .optionsGroup("Output:")
    .option("-o, --output <file>", "Write here, all or nothing. Default: stdout")
    .option("--json", "Write JSON: a line for each row")
    .optionsGroup("Columns (all but --offsets are for --importance permutation):");
  addRoleFlags(command, "The column with the answers. Default: the one that the model was trained on");
  addReadingFlags(command);
  command.action(async (modelPath: string, dataPath: string, flags: ExplainFlags) => {
    checkOutput(flags.output, [modelPath, dataPath]);
    const unread = ["target", "weights", "groups"].find((name) => flags[name] !== undefined);
    if (unread && flags.importance !== "permutation")
      throw new Error(`--${unread} is only for --importance permutation.`);
    const model = await readModelFile(modelPath);
    if (flags.tree !== undefined) await writeOutput(flags.output, treeText(model, flags));
    else if (flags.importance) await writeOutput(flags.output, await importanceText(model, dataPath, flags));
    else await writeOutput(flags.output, rowExplanations(model, dataPath, flags));
  });
}
