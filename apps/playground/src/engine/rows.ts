/** One row at a time: its values as the user knows them, and what the model makes of them. */
import { encodeFeatures, rowReader, type FeatureMatrix } from "@boostwood/model";
import { namesOfOutputs } from "@boostwood/report";
import { columnOf, decodeValue, formatValue, reasons } from "boostwood";
import type { Column, Feature, FeatureValue, Label, Model, Reason, Table } from "boostwood";

export interface Field {
  /** The feature's place in a row. */
  readonly position: number;
  readonly feature: Feature;
  /** Of a number, in the data. */
  readonly range?: { readonly min: number; readonly max: number; readonly isWhole: boolean };
}

export interface Row {
  readonly values: FeatureValue[];
  readonly answer?: string;
}

export interface Verdict {
  readonly label?: Label;
  /** A chance for each class, or else the model's outputs. */
  readonly outputs: readonly { readonly name: string; readonly value: number }[];
  /** The output that the reasons speak of. */
  readonly explained: string;
  readonly reasons: readonly Reason[];
}

const MOST_FIELDS = 60;
const MOST_REASONS = 6;

const PREVIEW = { rows: 8, columns: 100 };

function valueAt(column: Column, row: number): FeatureValue {
  if (column.type === "category") return column.labels[column.codes[row]] ?? null;
  return decodeValue({ name: column.name, type: "number", unit: column.unit }, column.values[row]);
}

export function firstRows({ rows, columns }: Table): FeatureValue[][] {
  const shown = columns.slice(0, PREVIEW.columns);
  return Array.from({ length: Math.min(rows, PREVIEW.rows) }, (_, row) => shown.map((column) => valueAt(column, row)));
}

function rangeOf(features: FeatureMatrix, position: number): Field["range"] {
  const read = rowReader(features);
  let [min, max, isWhole] = [Infinity, -Infinity, true];
  for (let row = 0; row < features.rows; row++) {
    const value = read(row)[position];
    if (!Number.isFinite(value)) continue;
    [min, max, isWhole] = [Math.min(min, value), Math.max(max, value), isWhole && Number.isInteger(value)];
  }
  return min < max ? { min, max, isWhole } : undefined;
}

export class Rows {
  private readonly encoded: FeatureMatrix | undefined;

  constructor(
    private readonly model: Model,
    private readonly table?: Table,
    private readonly target?: string,
  ) {
    // Rounding to float32 is the model's business, and would show 0.1 as 0.10000000149.
    const features = model.data.schema.features.map((feature) => ({ ...feature, float32: false }));
    this.encoded = table && encodeFeatures({ ...model.data.schema, features }, table);
  }

  /** The features that can be changed, those named in `first` first. */
  fields(first: readonly string[]): Field[] {
    const rank = ({ name }: Feature): number => (first.includes(name) ? first.indexOf(name) : first.length);
    return this.model.data.schema.features
      .map((feature, position) => ({ feature, position }))
      .sort((a, b) => rank(a.feature) - rank(b.feature))
      .slice(0, MOST_FIELDS)
      .map((field) => ({ ...field, range: this.encoded && rangeOf(this.encoded, field.position) }));
  }

  /** Without data, a row of missing values. */
  at(row: number): Row {
    const cells = this.encoded && rowReader(this.encoded)(row);
    const values = this.model.data.schema.features.map((feature, position) =>
      decodeValue(feature, cells?.[position] ?? NaN),
    );
    if (!this.table || this.target === undefined) return { values };
    return { values, answer: formatValue(valueAt(columnOf(this.table, this.target), row)) };
  }

  judge(values: FeatureValue[]): Verdict {
    const { model } = this;
    const names = namesOfOutputs(model);
    const outputs = Array.from(model.predict([values]), (value, output) => ({ name: names[output], value }));
    const [explanation] = reasons(model, [values], { top: MOST_REASONS });
    return {
      label: model.classes && model.classify([values])[0],
      outputs,
      explained: names[explanation.output],
      reasons: explanation.reasons,
    };
  }
}
