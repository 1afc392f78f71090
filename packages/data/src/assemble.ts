/** Makes typed tables from a file's batches: one for the whole file, or one after another for a model. */
import type { CategoryColumn, Column, Feature, Table } from "@boostwood/model";
import { Collector } from "./collector.js";
import {
  asWritten,
  categoriesFromNumbers,
  categoriesFromText,
  hasTooManyIds,
  labellerFor,
} from "./columns/categories.js";
import { inferType, type ColumnType } from "./columns/infer.js";
import { Notation, type Quantity } from "./columns/notation.js";
import { readBoolean } from "./columns/numbers.js";
import { isMissingCell, type RawColumn } from "./columns/piece.js";
import type { RawFile } from "./formats/batch.js";
import type { ReadSettings } from "./options.js";
import { isUnnamedIndex, type Selected } from "./selection.js";
import { checkSize } from "./size.js";
import { withoutTotalRow } from "./total-row.js";
import { quote } from "./wording.js";

export interface TableBatch {
  readonly data: Table;
  /** The columns named in `keep`, as text. */
  readonly kept: readonly CategoryColumn[];
}

/** Builds a column once the whole file, or enough of it, has been observed. */
type Builder = (raw: RawColumn) => Column;

/** A stream hands on batches of about this many cells, and holds back this many while it waits for a doubt to settle. */
const BATCH_CELLS = 1 << 17;
const LOOKAHEAD_CELLS = 1 << 22;
const CELLS_BEFORE_ESTIMATING = 1 << 22;

function quantityOf(feature: Feature): Quantity | undefined {
  return feature.type === "category" ? undefined : feature.type === "number" ? (feature.unit ?? "number") : "number";
}

function builderForFeature(feature: Feature, notation: Notation, settings: ReadSettings): Builder {
  const { name } = feature;
  if (feature.type !== "category") return (raw) => ({ ...notation.convert(raw), name });
  const label = labellerFor(feature);
  return (raw) => ({ ...categoriesFromText(raw, label, settings), name });
}

function builderForType(type: ColumnType, isCategorical: boolean, notation: Notation, settings: ReadSettings): Builder {
  if (type === "text") return (raw) => categoriesFromText(raw, asWritten, settings);
  if (type === "boolean") {
    return (raw) => categoriesFromText(raw, (text) => (isMissingCell(text) ? undefined : readBoolean(text)), settings);
  }
  return isCategorical
    ? (raw) => categoriesFromNumbers(notation.convert(raw), settings)
    : (raw) => notation.convert(raw);
}

/** How to build the column, or the note that says why it is left out. */
function observeAndPlan(
  raw: RawColumn,
  { feature }: Selected,
  notation: Notation,
  settings: ReadSettings,
): Builder | string {
  if (feature) {
    const quantity = quantityOf(feature);
    if (quantity) notation.observe(raw, quantity, feature);
    return builderForFeature(feature, notation, settings);
  }
  const isCategorical = settings.categorical?.includes(raw.name) ?? false;
  const isAskedFor = isCategorical || settings.schema !== undefined;
  if (!isAskedFor && isUnnamedIndex(raw.name)) return `Left out the unnamed index column, ${quote(raw.name)}.`;
  const type = inferType(raw, notation, isCategorical);
  if (!isAskedFor && type === "text" && hasTooManyIds(raw, settings)) return `Left out the ids in ${quote(raw.name)}.`;
  if (type !== "text" && type !== "boolean") notation.observe(raw, type);
  return builderForType(type, isCategorical, notation, settings);
}

function isUnnamedAndEmpty(column: Column): boolean {
  return /^Unnamed: \d+$/.test(column.name) && column.type === "number" && column.values.every(Number.isNaN);
}

/** `progress` gives the share of the file that has been read. */
export async function assembleTable(file: RawFile, settings: ReadSettings, progress: () => number): Promise<Table> {
  const collector = new Collector(file, settings);
  for await (const batch of file.batches) {
    collector.see(batch);
    const rows = collector.rows + batch.rows;
    const width = collector.selected.length;
    checkSize(file.rows ?? rows, width, true, settings);
    if (!file.rows && rows * width > CELLS_BEFORE_ESTIMATING) checkSize(rows / progress(), width, false, settings);
    await collector.add(batch);
  }
  if (collector.rows > 0) collector.checkComplete();

  const { selected } = collector;
  const notation = new Notation(settings, file.clues);
  const plans = selected.map((one) => observeAndPlan(collector.column(one.source), one, notation, settings));
  const notes = [...(file.notes ?? []), ...plans.filter((plan) => typeof plan === "string")];
  const columns = selected.flatMap(({ source, feature }, index) => {
    const build = plans[index];
    if (typeof build === "string") return [];
    const column = build(collector.column(source));
    collector.release(source);
    return !feature && isUnnamedAndEmpty(column) ? [] : [column];
  });
  const { missing } = settings;
  const remarks = { ...(notes.length > 0 && { notes }), ...(missing.length > 0 && { missing }) };
  return withoutTotalRow({ kind: "table", rows: collector.rows, columns, ...remarks });
}

/** The settings must have a schema and nothing to `include`. Gives at least one batch. */
export async function* assembleBatches(file: RawFile, settings: ReadSettings): AsyncGenerator<TableBatch, void> {
  const collector = new Collector(file, settings);
  const notation = new Notation(settings, file.clues);
  const { features } = settings.schema!;
  const builders = features.map((feature) => builderForFeature(feature, notation, settings));
  const verbatim = { ...settings, missing: [] };
  let notesGiven = 0;

  function flush(): TableBatch {
    const columns = collector.selected.map(({ source }, index) => builders[index](collector.column(source)));
    const kept = (settings.keep ?? []).map((name) => categoriesFromText(collector.column(name), asWritten, verbatim));
    const notes = file.notes?.slice(notesGiven) ?? [];
    notesGiven += notes.length;
    const data: Table = { kind: "table", rows: collector.rows, columns, ...(notes.length > 0 && { notes }) };
    collector.clear();
    return { data, kept };
  }

  let flushed = false;
  for await (const batch of file.batches) {
    const pieces = await collector.add(batch);
    collector.selected.forEach(({ source }, index) => {
      const quantity = quantityOf(features[index]);
      if (quantity) notation.observe({ name: source, pieces: [pieces.get(source)!] }, quantity, features[index]);
    });
    const cells = collector.rows * features.length;
    if (cells < BATCH_CELLS || (cells < LOOKAHEAD_CELLS && !(collector.complete && notation.settled))) continue;
    flushed = true;
    yield flush();
  }
  if (flushed || collector.rows > 0) collector.checkComplete();
  if (!flushed || collector.rows > 0) yield flush();
}
