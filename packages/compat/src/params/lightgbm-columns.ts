/** The parameters that name columns: by position, or after the prefix `name:`. */
import type { ColumnKey } from "@boostwood/core";
import type { Given } from "./given.js";
import type { DataFacts, TranslatedOptions } from "./parameter.js";

const PREFIX = "name:";

function columnsOf(given: Given, parameter: string): ColumnKey[] {
  const items = given
    .list(parameter)
    .filter((item) => item !== "auto")
    .map(String);
  if (items[0]?.startsWith(PREFIX)) return items.with(0, items[0].slice(PREFIX.length));
  return items.map((item) => (/^\d+$/.test(item) ? Number(item) : item));
}

export function columnOptions(given: Given, features: DataFacts["features"]): TranslatedOptions {
  const target = columnsOf(given, "label_column").at(0);
  // In the files that LightGBM's own command reads, the label is the first column unless it is named.
  const labelAt = target ?? (given.has("data") ? 0 : undefined);

  /** LightGBM's positions skip the label. */
  function columns(parameter: string): ColumnKey[] {
    const keys = columnsOf(given, parameter);
    if (features) return keys.map((key) => (typeof key === "number" ? (features[key] ?? key) : key));
    if (keys.some((key) => typeof key === "number")) {
      const assumed = typeof labelAt === "number" ? `is column ${labelAt}` : "comes after these columns";
      given.note(
        parameter,
        `the positions assume that the target ${assumed}. Otherwise pass the other columns' names as { features }`,
      );
    }
    return keys.map((key) =>
      typeof key === "number" && typeof labelAt === "number" && key >= labelAt ? key + 1 : key,
    );
  }

  const options = {
    target,
    weights: columns("weight_column").at(0),
    groups: columns("group_column").at(0),
    ignore: columns("ignore_column"),
    categorical: columns("categorical_feature"),
  };
  return Object.fromEntries(
    Object.entries(options).filter(([, value]) => (Array.isArray(value) ? value.length > 0 : value !== undefined)),
  );
}
