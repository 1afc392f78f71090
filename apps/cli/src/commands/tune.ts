import { foldOptions, searchOptions, tune, type Json, type Search, type Space, type Trial } from "boostwood";
import { InvalidArgumentError, type Command } from "commander";
import { addClusterFlags, executorOf } from "../cluster.js";
import { addTableFlags, flagName, parseList, parseNumber, pickFlags } from "../flags.js";
import { writeModelFile } from "../model-files.js";
import { checkOutput, print, printJson, printRows } from "../output.js";
import { asFlags } from "../summary.js";
import { formatScore, plural, tell } from "../terminal.js";
import { addTrainingFlags, readTrainingData, trainingOptionsOf, type TrainingFlags } from "../training-flags.js";
import { trialThreads } from "../trial-threads.js";

interface TuneFlags extends TrainingFlags {
  readonly space?: Space;
  readonly output?: string;
}

const SEARCH_OPTIONS = { ...searchOptions, ...foldOptions };

function parseValue(text: string): Json {
  if (text === "true" || text === "false") return text === "true";
  return Number.isNaN(Number(text)) ? text : Number(text);
}

/** `max-depth=3,5,8`, `subsample=0.5..1` or `l2=0.1..100:log`, added to the earlier uses of the flag. */
function parseAxis(text: string, earlier: Space = {}): Space {
  const [, flag, values] = /^\s*(?:--)?([\w-]+)\s*=\s*(.+?)\s*$/.exec(text) ?? [];
  if (flag === undefined) throw new InvalidArgumentError("It must be name=a,b,c, name=min..max or name=min..max:log.");
  const name = flag.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
  if (Object.hasOwn(earlier, name)) throw new InvalidArgumentError(`The space has "${flag}" already.`);
  const [, min, max, log] = /^(.+?)\.\.(.+?)(:log)?$/.exec(values) ?? [];
  if (min === undefined) return { ...earlier, [name]: parseList(values).map(parseValue) };
  return { ...earlier, [name]: { min: parseNumber(min), max: parseNumber(max), log: log !== undefined } };
}

function tellTrial({ trial, score, folds, settings }: Trial): void {
  tell(`trial ${trial}: ${formatScore(score)} on ${plural(folds, "fold")} with ${asFlags(settings)}`);
}

function printSearch({ metric, trials, best }: Search): void {
  const names = Object.keys(trials[0].settings).filter((name) => name !== "rounds");
  printRows([
    ["trial", metric, "deviation", "folds", "rounds", ...names.map((name) => flagName(name).slice(2))],
    ...trials.map(({ trial, score, deviation, folds, rounds, settings }) => [
      String(trial),
      formatScore(score),
      folds > 1 ? formatScore(deviation) : "",
      ...[folds, rounds, ...names.map((name) => settings[name] as string | number | boolean)].map(String),
    ]),
  ]);
  print(`\nbest: ${asFlags(best)}`);
}

export function define(command: Command): void {
  addTableFlags(command, "Search:", SEARCH_OPTIONS);
  command
    .option(
      "--space <name=values>",
      "A setting to search, as max-depth=3,5,8, subsample=0.5..1 or l2=0.1..100:log. Repeat the flag for more. Default: the usual settings",
      parseAxis,
    )
    .optionsGroup("Output:")
    .option("-o, --output <file>", "Save the model that the best settings give on all rows")
    .option("--json", "Print the trials as JSON");
  addTrainingFlags(command);
  addClusterFlags(command);
  command.action(async (path: string, flags: TuneFlags) => {
    const { output, space } = flags;
    if (output === "-") throw new Error("--output needs a file's name, since the trials go to stdout.");
    checkOutput(output, [path]);
    const options = { ...trainingOptionsOf(flags), ...pickFlags(flags, Object.keys(SEARCH_OPTIONS)), space };
    const executor = (await executorOf(flags)) ?? trialThreads(options.threads);
    const { data, ...columns } = await readTrainingData(path, flags);
    const search = await tune(data, { ...options, ...columns, executor, onTrial: tellTrial });
    const { model, ...results } = search;
    if (output !== undefined) {
      await writeModelFile(output, model);
    }
    if (flags.json) printJson(results);
    else printSearch(search);
  });
}
