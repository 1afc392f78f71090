import { exportLightGBM, exportOnnx, exportXGBoost, saveModel } from "boostwood";
import type { ImportOptions, Model, OnnxExportOptions } from "boostwood";
import { Option, type Command } from "commander";
import { extname } from "node:path";
import { parseList } from "../flags.js";
import { MODEL_HELP, readModelFile } from "../model-files.js";
import { checkOutput, printJson, writeOutput } from "../output.js";
import { note } from "../terminal.js";

type Format = "bwm" | "json" | "xgboost" | "lightgbm" | "onnx";

const WRITERS: Readonly<Record<Format, (model: Model, options: OnnxExportOptions) => string | Uint8Array>> = {
  bwm: (model) => saveModel(model),
  json: (model) => saveModel(model, { format: "json" }),
  xgboost: exportXGBoost,
  lightgbm: exportLightGBM,
  onnx: (model, { precision, roundInputs }) => exportOnnx(model, { precision, roundInputs }),
};

interface ConvertFlags extends ImportOptions, OnnxExportOptions {
  readonly to?: Format;
  readonly output?: string;
  readonly json?: boolean;
}

const BY_EXTENSION: Readonly<Record<string, Format | undefined>> = {
  ".bwm": "bwm",
  ".txt": "lightgbm",
  ".onnx": "onnx",
};

function formatOf(output: string, { to, precision }: ConvertFlags): Format {
  const extension = extname(output).toLowerCase();
  const format = to ?? BY_EXTENSION[extension];
  if (!format && extension === ".json")
    throw new Error("Say whose JSON to write: --to xgboost, or --to json for boostwood's.");
  if (!format) throw new Error(`Name the format with --to: ${Object.keys(WRITERS).join(", ")}.`);
  if (format === "xgboost" && output !== "-" && extension !== ".json") {
    throw new Error("XGBoost goes by a file's extension, so the output's name must end in .json.");
  }
  if (precision && format !== "onnx") throw new Error("--precision applies only to ONNX.");
  return format;
}

/** What the other program's user must supply or translate, since its format has no place for it. */
function notesOn({ classes, data: { schema } }: Model, format: Format): string[] {
  if (format === "bwm" || format === "json") return [];
  const notes = [];
  if (classes?.some((label, index) => label !== index))
    notes.push(`The classes, from 0 on, are ${JSON.stringify(classes)}.`);
  const dated = schema.features.filter((feature) => feature.type === "number" && feature.unit).map(({ name }) => name);
  if (dated.length > 0)
    notes.push(`Give ${dated.join(", ")} in milliseconds: since 1970 in UTC for a date, since midnight for a time.`);
  if (format === "onnx" && schema.features.some(({ type }) => type === "category")) {
    notes.push('Give each category as its position among the labels that the "features" metadata lists.');
  }
  return notes;
}

export function define(command: Command): void {
  command
    .argument("<model>", MODEL_HELP)
    .argument("[output]", 'Where the result goes, or "-" for stdout')
    .option("-o, --output <file>", "The same, as a flag")
    .addOption(
      new Option(
        "--to <format>",
        "bwm and json are boostwood's own. Default: by the extension .bwm, .txt or .onnx",
      ).choices(Object.keys(WRITERS)),
    )
    .option("--json", "Print the output's name, format and notes as JSON")
    .optionsGroup("Reading:")
    .addOption(
      new Option(
        "--rounds <which>",
        "Of an early-stopped XGBoost model. Default: as the API that saved it predicts",
      ).choices(["best", "all"]),
    )
    .option(
      "--category-columns <columns>",
      "The pandas category columns of a LightGBM model, where its file leaves that open",
      parseList,
    )
    .optionsGroup("Writing:")
    .addOption(new Option("--precision <type>", "Of the ONNX input. Default: float32").choices(["float32", "float64"]))
    .option("--round-inputs", "Accept that float32 inputs cannot follow some of the model's thresholds")
    .action(async (path: string, named: string | undefined, flags: ConvertFlags) => {
      if (named !== undefined && flags.output !== undefined)
        throw new Error("Name the output once: after the model, or with --output.");
      const output = named ?? flags.output ?? "-";
      if (flags.json && output === "-")
        throw new Error("--json needs an output file, since the model would go to stdout too.");
      const format = formatOf(output, flags);
      checkOutput(output, [path]);
      const model = await readModelFile(path, { rounds: flags.rounds, categoryColumns: flags.categoryColumns });
      await writeOutput(output, WRITERS[format](model, flags));
      const notes = notesOn(model, format);
      if (flags.json) printJson({ output, format, notes });
      else notes.forEach(note);
    });
}
