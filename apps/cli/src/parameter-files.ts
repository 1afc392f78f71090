/** Training settings from a file of XGBoost's or LightGBM's parameters. A flag overrides what the file says. */
import { columnNames, fromLightGBMParams, fromXGBoostParams, type FileData, type Translation } from "boostwood";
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

function translate({ xgboostParams, lightgbmParams }: Flags, features: readonly string[]): Translation {
  if (typeof xgboostParams === "string") return fromXGBoostParams(xgboostParams, { features });
  if (typeof lightgbmParams === "string") return fromLightGBMParams(lightgbmParams, { features });
  return { options: {}, notes: [] };
}

/** The file's options apart from those about columns. It prints the translation's notes. */
export function fileOptions(flags: Flags): Flags {
  const { options, notes } = translate(flags, []);
  notes.forEach(note);
  return pickFlags(
    options,
    Object.keys(options).filter((name) => !COLUMN_OPTIONS.includes(name)),
  );
}

/** The file's options about columns, by name. The libraries' positions count every column but those that flags give a role. */
export function fileColumns(flags: RoleFlags, data: FileData["data"]): Flags {
  const named = translate(flags, []).options;
  if (!COLUMN_OPTIONS.some((name) => name in named)) return {};
  const names = columnNames(data);
  const label = named.target as string | number | undefined;
  const labelName = typeof label === "number" ? names.at(label) : label;
  // A LibSVM file's labels are no column.
  const target =
    data.kind === "table" ? (flags.target ?? (labelName === undefined ? undefined : [labelName])) : undefined;
  const roles = [target, flags.weights, flags.groups, flags.offsets].flat();
  const { options } = translate(
    flags,
    names.filter((name) => !roles.includes(name)),
  );
  return pickFlags({ ...options, target }, COLUMN_OPTIONS);
}
