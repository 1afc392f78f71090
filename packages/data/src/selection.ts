/** Which of a file's columns are read, and as what. */
import { didYouMean, type Feature, type Schema } from "@boostwood/model";
import type { ReadSettings } from "./options.js";
import { count, quote } from "./wording.js";

export interface Selected {
  /** What the table calls the column. */
  readonly name: string;
  /** What the file calls it. */
  readonly source: string;
  /** Set where a model decides the type. */
  readonly feature?: Feature;
}

/** What pandas calls an index that has no name, and what the CSV reader calls a first column without one. */
const UNNAMED_INDEX = /^(?:Unnamed: 0(?:\.\d+)?|__index_level_\d+__)$/;
const NAMES_SHOWN = 8;

export function isUnnamedIndex(name: string): boolean {
  return UNNAMED_INDEX.test(name);
}

export function checkNames(names: readonly string[], { limits }: ReadSettings): void {
  if (names.length <= limits.columns) return;
  throw new Error(
    `The file has ${count(names.length)} columns, and the limit is ${count(limits.columns)}. ` +
      "Wider data can be sparse, in a LibSVM file.",
  );
}

export function missingColumn(name: string, others: readonly string[]): Error {
  const shown = others.slice(0, NAMES_SHOWN).map(quote).join(", ") + (others.length > NAMES_SHOWN ? "…" : "");
  const hint = didYouMean(name, others) || (others.length > 0 ? ` Its other columns are ${shown}.` : "");
  return new Error(`The file has no column ${quote(name)}.${hint}`);
}

/** The file's name for each feature. A model without names takes the columns in order, if their count fits. */
function sourcesOf({ features, named, skipped = [] }: Schema, names: readonly string[], taken: Set<string>): string[] {
  const present = new Set(names);
  // LightGBM stores "fixed acidity" as "fixed_acidity".
  const byUnderscored = new Map(names.map((name) => [name.replaceAll(" ", "_"), name]));
  const sources = features.map(({ name }) => (present.has(name) ? name : (byUnderscored.get(name) ?? name.trim())));
  if (named || sources.every((source) => present.has(source))) return sources;

  const free = names.filter((name) => !taken.has(name) && !isUnnamedIndex(name));
  if (free.length === features.length) return free;
  if (free.length === features.length + skipped.length) return free.filter((_, at) => !skipped.includes(at));
  throw new Error(
    `The model has no column names and reads ${features.length} columns in order, but the file has ${free.length}.` +
      (free.length > features.length ? " Name the others in `ignore`." : ""),
  );
}

/** The columns may include some that the file lacks: see `checkPresent`. */
export function selectColumns(names: readonly string[], settings: ReadSettings): Selected[] {
  const { schema, ignore = [], include = [] } = settings;
  const plain = (name: string): Selected => ({ name, source: name });
  const ignored = new Set(ignore);
  if (!schema) return names.filter((name) => !ignored.has(name)).map(plain);

  const sources = sourcesOf(schema, names, new Set([...ignore, ...include]));
  const features = schema.features.map((feature, at) => ({ name: feature.name, source: sources[at], feature }));
  return [...features, ...[...new Set(include)].filter((name) => !sources.includes(name)).map(plain)];
}

export function checkPresent(names: readonly string[], selected: readonly Selected[], settings: ReadSettings): void {
  const { schema, ignore = [], categorical = [], keep = [] } = settings;
  const present = new Set(names);
  const sources = new Set(selected.map(({ source }) => source));
  const lacking = [...sources, ...keep, ...categorical, ...(schema ? [] : ignore)].find((name) => !present.has(name));
  if (lacking === undefined) return;
  const isFeature = schema && sources.has(lacking);
  throw missingColumn(lacking, isFeature ? names.filter((name) => !sources.has(name)) : names);
}
