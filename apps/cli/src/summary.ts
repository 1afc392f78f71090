/** What `train` says about the model that it saved. */
import type { Json, Label, Model, Score, TrainingRecord } from "boostwood";
import { flagName, negated } from "./flags.js";
import { printRows } from "./output.js";
import { formatScore, plural } from "./terminal.js";

export interface Summary extends Pick<TrainingRecord, "objective" | "settings" | "estimate"> {
  readonly output: string;
  readonly rows: number;
  readonly features: number;
  readonly classes?: readonly Label[];
  readonly rounds: number;
  /** At the round that was kept. */
  readonly scores: readonly Score[];
}

const MOST_CLASSES_SHOWN = 12;

/** `earlierRounds` are those of a model that was continued, which the learning curves leave out. */
export function summarize(model: Model, run: { output: string; rows: number; earlierRounds?: number }): Summary {
  const { output, rows, earlierRounds = 0 } = run;
  const { classes, rounds, data } = model;
  const { objective, settings, estimate, history = [] } = data.training;
  const scores = history.map(({ set, metric, values }) => {
    return { set, metric, value: values[Math.min(rounds - earlierRounds, values.length) - 1] ?? NaN };
  });
  return {
    output,
    rows,
    features: data.schema.features.length,
    objective,
    classes,
    rounds,
    settings,
    estimate,
    scores,
  };
}

function asFlag([name, value]: [string, Json]): string {
  if (typeof value === "boolean") return value ? flagName(name) : negated(flagName(name));
  return `${flagName(name)} ${typeof value === "object" ? JSON.stringify(value) : value}`;
}

export function asFlags(settings: Readonly<Record<string, Json | undefined>>): string {
  return Object.entries(settings)
    .flatMap(([name, value]) => (value === undefined ? [] : [asFlag([name, value])]))
    .join(" ");
}

/** A line for each of the runs that were blended, where the settings were chosen automatically. */
function chosenSettings({ blend = [] }: Readonly<Record<string, Json>>): string[][] {
  const members = blend as readonly ({ weight: number } & Record<string, Json>)[];
  return members.map(({ weight, ...settings }) => [
    members.length > 1 ? `settings, ${Math.round(weight * 100)}%` : "settings",
    asFlags(settings),
  ]);
}

export function printSummary(summary: Summary): void {
  const { output, rows, features, objective, classes, rounds, settings = {}, estimate, scores } = summary;
  const lines = [
    ["data", `${plural(rows, "row")}, ${plural(features, "feature")}`],
    ["objective", objective?.name ?? ""],
  ];
  if (classes) lines.push(["classes", classes.length > MOST_CLASSES_SHOWN ? `${classes.length}` : classes.join(", ")]);
  lines.push(["rounds", String(rounds)], ...chosenSettings(settings));
  if (estimate) {
    const { metric, value, constant } = estimate;
    lines.push([`held-out ${metric}`, `${formatScore(value)} (a constant gets ${formatScore(constant)})`]);
  } else {
    for (const { set, metric, value } of scores) lines.push([`${set} ${metric}`, formatScore(value)]);
  }
  printRows([...lines, ["saved", output]]);
}
