/** From a batch of rows to lines of output. It touches no file, so any process can score any part of one. */
import { applyTransform, classifyMargins, csvCell } from "boostwood";
import type { Batch, CategoryColumn, Label, Model } from "boostwood";
import { offsetsOf } from "./offsets.js";

export interface ScoreOptions {
  /** Input columns that come first in the output. */
  readonly keep?: readonly string[];
  readonly offsets: readonly string[];
  readonly rounds?: number;
  readonly margin?: boolean;
  readonly leaves?: boolean;
  /** JSON Lines in place of CSV. */
  readonly json?: boolean;
}

/** A batch, with its margins if workers have computed them. */
type ScoredBatch = Batch & { readonly predictions?: Float64Array };

/** Turns a value into the text of a cell. */
type Format = (value: Label | undefined) => string;
/** One output column's cell in each row. */
type Cells = (row: number) => string;

const jsonCell: Format = (value) => JSON.stringify(value ?? null);

function numbered(prefix: string, count: number): string[] {
  return Array.from({ length: count }, (_, index) => `${prefix}_${index}`);
}

/** One name an output: by class, by target or by quantile where the model knows them. */
function outputNames({ outputs, classes, data: { training } }: Model, prefix: string): string[] {
  if (outputs === 1) return [prefix];
  const known = [classes, training.targets, training.objective?.alpha].find(
    (names): names is Label[] => Array.isArray(names) && names.length === outputs,
  );
  return known?.map((name) => `${prefix}_${name}`) ?? numbered(prefix, outputs);
}

function resultNames(model: Model, { margin, leaves, rounds = model.rounds }: ScoreOptions): string[] {
  if (leaves) return numbered("tree", model.data.roundEnds[rounds - 1] ?? 0);
  if (margin) return outputNames(model, "margin");
  return model.classes
    ? ["prediction", ...model.classes.map((label) => `p_${label}`)]
    : outputNames(model, "prediction");
}

function columnNames(model: Model, options: ScoreOptions): string[] {
  const results = resultNames(model, options);
  if (results.length === 0) throw new Error("--leaves needs a model with trees, and rounds that it has.");
  const clash = options.keep?.find((name) => results.includes(name));
  if (clash) throw new Error(`The column "${clash}" cannot be kept, because the output has one of that name.`);
  return [...(options.keep ?? []), ...results];
}

function interleaved(values: ArrayLike<number>, width: number, format: Format): Cells[] {
  return Array.from({ length: width }, (_, column) => (row) => format(values[row * width + column]));
}

function keptCells({ codes, labels }: CategoryColumn, format: Format): Cells {
  const [texts, missing] = [labels.map(format), format(undefined)];
  return (row) => (codes[row] < 0 ? missing : texts[codes[row]]);
}

function resultCells(model: Model, batch: ScoredBatch, options: ScoreOptions, format: Format): Cells[] {
  const { data, predictions } = batch;
  const { rounds } = options;
  const { classes, outputs } = model;
  if (options.leaves)
    return interleaved(model.predictLeaves(data, { rounds }), resultNames(model, options).length, format);
  const margins = predictions ?? model.predictMargin(data, { rounds });
  offsetsOf(model, batch, options.offsets)?.forEach((offset, index) => (margins[index] += offset));
  if (options.margin) return interleaved(margins, outputs, format);

  const labels = classes && classifyMargins(model.data, margins);
  const values = interleaved(applyTransform(model.data.transform, margins, outputs), outputs, format);
  if (!labels) return values;
  const first: Cells[] = outputs === 1 ? [(row) => format(1 - margins[row])] : [];
  const texts = new Map(classes.map((label) => [label, format(label)]));
  return [(row) => texts.get(labels[row])!, ...first, ...values];
}

/** The line above the first batch, which JSON Lines do not have. */
export function headerLine(model: Model, options: ScoreOptions): string {
  const names = columnNames(model, options);
  return options.json ? "" : `${names.map(csvCell).join(",")}\n`;
}

/** A line for each row of the batch. */
export function scoreBatch(model: Model, batch: ScoredBatch, options: ScoreOptions): string {
  const format = options.json ? jsonCell : csvCell;
  const columns = [
    ...batch.kept.map((column) => keptCells(column, format)),
    ...resultCells(model, batch, options, format),
  ];
  const prefixes = columnNames(model, options).map((name, column) => {
    return options.json ? `${column === 0 ? "{" : ","}${JSON.stringify(name)}:` : column === 0 ? "" : ",";
  });
  const end = options.json ? "}\n" : "\n";
  let text = "";
  for (let row = 0; row < batch.data.rows; row++) {
    for (let column = 0; column < columns.length; column++) text += prefixes[column] + columns[column](row);
    text += end;
  }
  return text;
}
