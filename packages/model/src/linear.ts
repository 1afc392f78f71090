/** Prediction from a linear model's terms. */
import { cellError } from "./cells.js";
import type { FloatArray, SparseMatrix } from "./data.js";
import type { LinearTerms } from "./model-data.js";
import type { Schema } from "./schema.js";

/** What one encoded value adds to one of a linear model's outputs. */
export function linearTerm(
  { starts, weights, missing }: LinearTerms,
  schema: Schema,
  feature: number,
  value: number,
  output: number,
  outputs: number,
): number {
  if (Number.isNaN(value)) return missing?.[feature * outputs + output] ?? 0;
  const start = starts[feature];
  if (schema.features[feature]?.type === "number") return weights[start * outputs + output] * value;
  return value >= 0 && value < starts[feature + 1] - start ? weights[(start + (value | 0)) * outputs + output] : 0;
}

/** Adds the terms by rising feature, however the row is stored, so that the sums agree to the bit. */
export class LinearSummer {
  private readonly isNumber: Uint8Array;

  constructor(
    private readonly terms: LinearTerms,
    private readonly schema: Schema,
  ) {
    this.isNumber = new Uint8Array(terms.starts.length - 1).map((_, feature) =>
      Number(schema.features[feature]?.type === "number"),
    );
  }

  /** `index` only serves error messages. */
  addRow(row: FloatArray, start: number, sums: Float64Array, index?: number): void {
    const { isNumber } = this;
    const { starts, weights } = this.terms;
    const outputs = sums.length;
    for (let output = 0; output < outputs; output++) {
      let sum = sums[output];
      for (let feature = 0; feature < isNumber.length; feature++) {
        const value = row[start + feature];
        if (isNumber[feature] === 1 && value - value === 0) sum += weights[starts[feature] * outputs + output] * value;
        else sum += this.term(feature, value, output, outputs, index);
      }
      sums[output] = sum;
    }
  }

  /** Visits the stored entries, and of the absent ones only those that add something. */
  sparseAdder(
    { rowStarts, indices, values, absent }: SparseMatrix,
    outputs: number,
  ): (row: number, sums: Float64Array) => void {
    const absentValue = absent === "zero" ? 0 : NaN;
    const count = this.isNumber.length;
    const telling: number[] = [];
    for (let feature = 0; feature < count; feature++) {
      let output = 0;
      while (output < outputs && this.term(feature, absentValue, output, outputs) === 0) output++;
      if (output < outputs) telling.push(feature);
    }
    telling.push(count);
    return (row, sums) => {
      const end = rowStarts[row + 1];
      for (let entry = rowStarts[row], next = 0; ;) {
        const stored = entry < end ? indices[entry] : count;
        const feature = Math.min(stored, telling[next]);
        if (feature === count) return;
        const value = feature === stored ? values[entry++] : absentValue;
        if (feature === telling[next]) next++;
        for (let output = 0; output < outputs; output++)
          sums[output] += this.term(feature, value, output, outputs, row);
      }
    };
  }

  private term(feature: number, value: number, output: number, outputs: number, index?: number): number {
    if (Math.abs(value) === Infinity && this.isNumber[feature] === 1) {
      throw cellError(value, this.schema.features[feature].name, index, "but a linear model needs finite numbers");
    }
    return linearTerm(this.terms, this.schema, feature, value, output, outputs);
  }
}
