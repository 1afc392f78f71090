/** From a batch of rows to the lines that explain them. */
import { csvCell, explain, formatValue, outputNames, reasons, selectRows } from "boostwood";
import type { Batch, Label, Model, RowReasons } from "boostwood";
import { offsetsOf } from "./offsets.js";
import { printable } from "./terminal.js";

export interface ExplainOptions {
  /** Input columns that come first in the output. */
  readonly keep?: readonly string[];
  readonly offsets: readonly string[];
  readonly top?: number;
  /** The one output to explain. */
  readonly output?: number;
  readonly json?: boolean;
}

/** All values are written for slices of about this many, however wide the model is. */
const SLICE_VALUES = 2 ** 21;
const DIGITS = 4;

function keptCells({ kept }: Batch, row: number): (Label | null)[] {
  return kept.map(({ codes, labels }) => labels[codes[row]] ?? null);
}

function contributionLines({ reasons: strongest, rest, bias, offset }: RowReasons): string[] {
  const parts = strongest.map(({ feature, value, contribution }) => {
    return { contribution, text: `${feature} = ${formatValue(value)}` };
  });
  if (rest !== 0) parts.push({ contribution: rest, text: "(all other columns)" });
  parts.push({ contribution: bias, text: "(bias)" });
  if (offset !== undefined) parts.push({ contribution: offset, text: "(offset)" });
  const amounts = parts.map(({ contribution }) => {
    return (contribution < 0 ? "" : "+") + formatValue(Number(contribution.toPrecision(DIGITS)));
  });
  const width = amounts.reduce((most, amount) => Math.max(most, amount.length), 0);
  return parts.map(({ text }, part) => `  ${amounts[part].padEnd(width)}  ${text}`);
}

/** Each row's prediction and strongest reasons. `before` is the number of rows in earlier batches. */
export function reasonLines(model: Model, batch: Batch, before: number, options: ExplainOptions): string {
  const { keep = [], top, output, json } = options;
  const names = outputNames(model);
  const offsets = offsetsOf(model, batch, options.offsets);
  const predictions = model.predict(batch.data, { offsets });
  const blocks = reasons(model, batch.data, { top, output, offsets }).map((found, index) => {
    const row = before + index + 1;
    const name = names[found.output];
    const prediction = predictions[index * model.outputs + found.output];
    const kept = keptCells(batch, index).map((cell, column) => [keep[column], cell] as const);
    if (json) {
      const keptField = kept.length > 0 && { kept: Object.fromEntries(kept) };
      return `${JSON.stringify({ row, ...keptField, prediction, ...found, output: name })}\n`;
    }
    const title = [`row ${row}`, ...kept.map(([column, cell]) => `${column} ${formatValue(cell)}`)].join(", ");
    const heading = `${title}: ${model.classes ? `p_${name}` : name} = ${formatValue(prediction)}`;
    return `${[heading, ...contributionLines(found)].map(printable).join("\n")}\n`;
  });
  return blocks.join("");
}

/** Features keep their names, so any other column gives way to one that is called the same. */
function valueColumns(model: Model, { keep = [], offsets }: ExplainOptions): string[] {
  const features = model.data.schema.features.map(({ name }) => name);
  const taken = new Set(features);
  function free(name: string): string {
    while (taken.has(name)) name = `_${name}`;
    taken.add(name);
    return name;
  }
  const before = [...keep, ...(model.outputs > 1 ? ["row", "output"] : [])];
  const after = offsets.length > 0 ? ["bias", "offset"] : ["bias"];
  return [...before.map(free), ...features, ...after.map(free)];
}

/** The line above the first batch of values, which JSON Lines do not have. */
export function valuesHeader(model: Model, options: ExplainOptions): string {
  return options.json ? "" : `${valueColumns(model, options).map(csvCell).join(",")}\n`;
}

/** Every SHAP value: a line for each row and output. */
export function* valueLines(model: Model, batch: Batch, before: number, options: ExplainOptions): Generator<string> {
  const names = outputNames(model);
  const width = model.data.schema.features.length + 1;
  const keys = valueColumns(model, options).map((name) => JSON.stringify(name));
  const lineOf = (cells: readonly (Label | null)[]): string =>
    options.json
      ? `{${cells.map((cell, column) => `${keys[column]}:${JSON.stringify(cell)}`).join(",")}}\n`
      : `${cells.map((cell) => csvCell(cell ?? undefined)).join(",")}\n`;

  const offsets = offsetsOf(model, batch, options.offsets);
  const sliceRows = Math.ceil(SLICE_VALUES / (width * names.length));
  for (let start = 0; start < batch.data.rows; start += sliceRows) {
    const rows = Array.from({ length: Math.min(sliceRows, batch.data.rows - start) }, (_, index) => start + index);
    const values = explain(model, selectRows(batch.data, rows));
    const lines = rows.flatMap((row, index) =>
      names.flatMap((name, output) => {
        if (output !== (options.output ?? output)) return [];
        const first = (index * names.length + output) * width;
        const place = names.length > 1 ? [before + row + 1, name] : [];
        const offset = offsets ? [offsets[row * names.length + output]] : [];
        return lineOf([...keptCells(batch, row), ...place, ...values.subarray(first, first + width), ...offset]);
      }),
    );
    yield lines.join("");
  }
}
