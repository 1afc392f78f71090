/** Data with known answers: the flags that name the target and the other columns that are not features. */
import type { Feature, FileData, Model } from "boostwood";
import type { Command } from "commander";
import { parseList, pickFlags, type Flags } from "./flags.js";
import { offsetColumns } from "./offsets.js";
import { readDataFile } from "./reading.js";

export interface RoleFlags extends Flags {
  readonly target?: string[];
  readonly weights?: string;
  readonly groups?: string;
  readonly offsets?: string[];
}

/** Data, and the options that say where its labels and the like are. */
export interface LabelledData extends Omit<FileData, "groups"> {
  readonly target?: readonly string[];
  readonly weights?: string;
  readonly groups?: string | Float64Array;
  readonly offsets?: readonly string[];
}

const MOST_NAMES_SHOWN = 20;

export function addRoleFlags(command: Command, targetHelp: string): void {
  command
    .option("-t, --target <columns>", targetHelp, parseList)
    .option("--weights <column>", "Row weights")
    .option("--groups <column>", "Ids of rows that belong together, such as a query's")
    .option("--offsets <columns>", "Added to the margins, one column for each output", parseList);
}

/** Metric names may hold commas of their own, as in `pinball@0.1,0.9`. */
export function parseMetrics(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...text.split(/,(?![\d.])/).map((name) => name.trim())];
}

export function withRoles(file: FileData, flags: RoleFlags): LabelledData {
  if (file.labels) return { ...file, ...pickFlags(flags, ["weights", "groups", "offsets"]) };
  if (flags.target) return { ...file, ...pickFlags(flags, ["target", "weights", "groups", "offsets"]) };
  if (file.data.kind === "sparse") throw new Error("The file's lines have no labels.");
  const names = file.data.columns.slice(-MOST_NAMES_SHOWN).map(({ name }) => JSON.stringify(name));
  const more = file.data.columns.length > MOST_NAMES_SHOWN ? "…, " : "";
  throw new Error(`Name the column to predict with --target. The columns are ${more}${names.join(", ")}.`);
}

/** Reads the model's features as in training, and its classes too. The target defaults to the one it was trained on. */
export async function readForModel(path: string, model: Model, flags: RoleFlags): Promise<LabelledData> {
  const { schema, classes, training } = model.data;
  const { target = training.targets?.slice(), weights, groups } = flags;
  const offsets = offsetColumns(model, flags.offsets);
  const targets = (target ?? []).map((name): Feature | string =>
    classes ? { name, type: "category", labels: classes } : name,
  );
  const include = [...targets, weights, groups, ...offsets].filter((column) => column !== undefined);
  const file = await readDataFile(path, flags, { schema, include });
  if (!target && file.data.kind === "table") throw new Error("Name the column with the answers with --target.");
  return withRoles(file, { ...flags, target });
}
