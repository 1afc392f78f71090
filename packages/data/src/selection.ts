/** Which of a file's columns are read, and as what. */
import { didYouMean, featureName, matchColumns, type Feature, type Schema } from "@boostwood/model";
import { tidy } from "./columns/piece.js";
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

function missingColumn(name: string, others: readonly string[]): Error {
  const shown = others.slice(0, NAMES_SHOWN).map(quote).join(", ") + (others.length > NAMES_SHOWN ? "…" : "");
  const hint = didYouMean(name, others) || (others.length > 0 ? ` Its other columns are ${shown}.` : "");
  return new Error(`The file has no column ${quote(name)}.${hint}`);
}

/** The file's name for each feature. `others` are columns that have another use, which a model without names skips. */
function sourcesOf(schema: Schema, names: readonly string[], others: ReadonlySet<string>): string[] {
  const present = new Set(names.flatMap((name) => [name, featureName(schema, name)]));
  // A model that was trained on records may have spaces around its names, which a file's names have lost.
  const features = schema.features.map((feature) => ({ ...feature, name: tidy(feature.name) }));
  const known = features.filter(({ name }) => present.has(name));
  if (schema.named || known.length === features.length) {
    const positions = matchColumns({ ...schema, features: known }, names).values();
    return features.map(({ name }) => (present.has(name) ? names[positions.next().value!] : name));
  }
  const free = names.filter((name) => !others.has(name) && !isUnnamedIndex(name));
  if (free.length === features.length || free.length === features.length + (schema.skipped?.length ?? 0)) {
    return matchColumns(schema, free).map((position) => free[position]);
  }
  throw new Error(
    `The model has no column names and reads ${features.length} columns in order, but the file has ${free.length}.` +
      (free.length > features.length ? ' Name the others in the option "ignore".' : ""),
  );
}

/** The columns may include some that the file lacks: see `checkPresent`. */
export function selectColumns(names: readonly string[], settings: ReadSettings): Selected[] {
  const { schema, ignore = [], include = [], keep = [] } = settings;
  const plain = (name: string): Selected => ({ name, source: name });
  const ignored = new Set(ignore);
  if (!schema) return names.filter((name) => !ignored.has(name)).map(plain);

  const included = include.map((one) => (typeof one === "string" ? plain(one) : { ...plain(one.name), feature: one }));
  const others = new Set([...ignore, ...included.map(({ name }) => name)]);
  // A kept column may be a feature too, so it is set aside only if there are columns to spare.
  for (const name of keep) if (names.length - others.size > schema.features.length) others.add(name);
  const sources = sourcesOf(schema, names, others);
  const features = schema.features.map((feature, at) => ({ name: feature.name, source: sources[at], feature }));
  const isNew = ({ name }: Selected, at: number): boolean =>
    !sources.includes(name) && included.findIndex((other) => other.name === name) === at;
  return [...features, ...included.filter(isNew)];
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
