import { Command, CommanderError } from "commander";
import manifest from "../package.json" with { type: "json" };
import { inTermsOfFlags, messageOf } from "./errors.js";
import { tell } from "./terminal.js";

interface Entry {
  readonly summary: string;
  /** Only the command that runs is loaded. */
  readonly load: () => Promise<{ define(command: Command): void }>;
}

const COMMANDS: Readonly<Record<string, Entry>> = {
  train: { summary: "Train a model on a file and save it", load: () => import("./commands/train.js") },
  predict: { summary: "Write a model's predictions for a file", load: () => import("./commands/predict.js") },
  evaluate: { summary: "Score a model on a file with known answers", load: () => import("./commands/evaluate.js") },
  cv: { summary: "Score settings by cross-validation", load: () => import("./commands/cv.js") },
  tune: { summary: "Search for the settings that cross-validate best", load: () => import("./commands/tune.js") },
  explain: { summary: "Give the reasons for each row's prediction", load: () => import("./commands/explain.js") },
  report: { summary: "Write a page of scores, plots and explanations", load: () => import("./commands/report.js") },
  convert: {
    summary: "Convert a model from or to XGBoost and LightGBM, or to ONNX",
    load: () => import("./commands/convert.js"),
  },
  worker: {
    summary: "Run the jobs that tune, cv and predict send with --redis",
    load: () => import("./commands/worker.js"),
  },
};

const EXAMPLES = `
Examples:
  boostwood train churn.csv --target churned --output churn.bwm
  boostwood predict churn.bwm new.csv --keep customer > predictions.csv
  boostwood help train`;

/** Runs the command that the arguments name, and returns the exit code. */
export async function run(args: readonly string[]): Promise<number> {
  const program = new Command("boostwood")
    .description("Gradient boosting on CSV, Parquet, Arrow, JSON and LibSVM files")
    .version(manifest.version)
    .addHelpText("after", EXAMPLES)
    .configureOutput({ outputError: tell })
    .configureHelp({ minWidthToWrap: 30 })
    .exitOverride();
  const wanted = args[0] === "help" ? args[1] : args[0];
  let active: Command | undefined;
  try {
    for (const [name, { summary, load }] of Object.entries(COMMANDS)) {
      const command = program.command(name).description(summary);
      if (name === wanted) (await load()).define((active = command));
    }
    await program.parseAsync(args, { from: "user" });
    return 0;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode;
    tell(`error: ${inTermsOfFlags(messageOf(error), active)}`);
    return 1;
  }
}
