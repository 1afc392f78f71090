/** Training settings from a file of XGBoost's or LightGBM's parameters. A flag overrides what the file says. */
import { columnNames, fromLightGBMParams, fromXGBoostParams } from "boostwood";
import type { Column, DataFacts, FileData, Translation } from "boostwood";
import { Option, type Command } from "commander";
import { readFileSync } from "node:fs";
import { pickFlags, type Flags } from "./flags.js";
import type { RoleFlags } from "./labelled-data.js";
import { note } from "./terminal.js";

const COLUMN_OPTIONS = ["target", "weights", "groups", "categorical", "ignore"];

export function addParameterFileFlags(command: Command): void {
  const fileFlag = (flag: string, help: string): Option =>
    new Option(`${flag} <file>`, help).argParser((path) => readFileSync(path, "utf8"));
  command
    .addOption(
      fileFlag(
        "--xgboost-params",
        "Train as XGBoost would with these parameters: JSON, a Python dict or save_config()",
      ).conflicts("lightgbmParams"),
    )
    .addOption(
      fileFlag("--lightgbm-params", "Train as LightGBM would with these parameters: JSON, a Python dict or train.conf"),
    );
}

function translate({ xgboostParams, lightgbmParams }: Flags, facts: DataFacts = { features: [] }): Translation {
  if (typeof xgboostParams === "string") return fromXGBoostParams(xgboostParams, facts);
  if (typeof lightgbmParams === "string") return fromLightGBMParams(lightgbmParams, facts);
  return { options: {}, notes: [] };
}

/** The file's options apart from those about columns. It prints the translation's notes. */
export function fileOptions(flags: Flags): Flags {
  const { options, notes } = translate(flags);
  notes.forEach(note);
  return pickFlags(
    options,
    Object.keys(options).filter((name) => !COLUMN_OPTIONS.includes(name)),
  );
}

/** LightGBM's parameters do not say whether they are a classifier's, so there only text labels are classes. */
function classCount({ xgboostParams }: Flags, target: Column | undefined): number | undefined {
  if (target?.type === "category") return target.labels.length;
  const labels = xgboostParams === undefined ? [] : [...new Set(target?.values)];
  return labels.every(Number.isInteger) ? labels.length : undefined;
}

/** The file's options that depend on the data: those about columns, by name, and a classifier's objective. */
export function fileColumns(flags: RoleFlags, data: FileData["data"]): Flags {
  if (flags.xgboostParams === undefined && flags.lightgbmParams === undefined) return {};
  const names = columnNames(data);
  const label = translate(flags).options.target as string | number | undefined;
  const labelName = typeof label === "number" ? names.at(label) : label;
  // A LibSVM file's labels are no column.
  const columns = data.kind === "table" ? data.columns : undefined;
  const target = columns && (flags.target ?? (labelName === undefined ? undefined : [labelName]));
  const roles = [target, flags.weights, flags.groups, flags.offsets].flat();
  const { options } = translate(flags, {
    features: names.filter((name) => !roles.includes(name)),
    classes: classCount(
      flags,
      columns?.find(({ name }) => name === target?.[0]),
    ),
  });
  return pickFlags(
    { ...options, target },
    flags.objective === undefined ? [...COLUMN_OPTIONS, "objective"] : COLUMN_OPTIONS,
  );
}
