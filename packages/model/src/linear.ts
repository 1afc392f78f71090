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

/** In place of a count of categories. */
const NUMBER = -1;

/** Adds the terms by rising feature, however the row is stored, so that the sums agree to the bit. */
export class LinearSummer {
  /** By feature: how many categories it has, or `NUMBER`. */
  private readonly levels: Int32Array;

  constructor(
    private readonly terms: LinearTerms,
    private readonly schema: Schema,
  ) {
    const { starts } = terms;
    this.levels = starts
      .slice(1)
      .map((end, feature) => (schema.features[feature]?.type === "number" ? NUMBER : end - starts[feature]));
  }

  /** `index` only serves error messages. The usual terms are spelt out, since V8 boxes what a call returns. */
  addRow(row: FloatArray, start: number, sums: Float64Array, index?: number): void {
    const { levels } = this;
    const { starts, weights } = this.terms;
    const outputs = sums.length;
    for (let output = 0; output < outputs; output++) {
      let sum = sums[output];
      for (let feature = 0; feature < levels.length; feature++) {
        const value = row[start + feature];
        const count = levels[feature];
        if (count === NUMBER && value - value === 0) sum += weights[starts[feature] * outputs + output] * value;
        else if (value >= 0 && value < count) sum += weights[(starts[feature] + (value | 0)) * outputs + output];
        else sum += this.term(feature, value, output, outputs, index);
      }
      sums[output] = sum;
    }
  }

  /** Visits the stored entries, and of the absent ones only those that add something. */
  sparseAdder(matrix: SparseMatrix, outputs: number): (row: number, sums: Float64Array) => void {
    const { rowStarts, indices, absent } = matrix;
    const absentValue = absent === "zero" ? 0 : NaN;
    const count = this.levels.length;
    const telling: number[] = [];
    for (let feature = 0; feature < count; feature++) {
      let output = 0;
      while (output < outputs && this.term(feature, absentValue, output, outputs) === 0) output++;
      if (output < outputs) telling.push(feature);
    }
    return (row, sums) => {
      const end = rowStarts[row + 1];
      let entry = rowStarts[row];
      for (const feature of telling) {
        const first = entry;
        while (entry < end && indices[entry] <= feature) entry++;
        this.addEntries(matrix, first, entry, sums, row);
        if (entry > first && indices[entry - 1] === feature) continue;
        for (let output = 0; output < outputs; output++)
          sums[output] += this.term(feature, absentValue, output, outputs);
      }
      this.addEntries(matrix, entry, end, sums, row);
    };
  }

  private addEntries(
    { indices, values }: SparseMatrix,
    first: number,
    end: number,
    sums: Float64Array,
    row: number,
  ): void {
    const { levels } = this;
    const { starts, weights } = this.terms;
    const outputs = sums.length;
    for (let output = 0; output < outputs; output++) {
      let sum = sums[output];
      for (let entry = first; entry < end; entry++) {
        const feature = indices[entry];
        const value = values[entry];
        if (levels[feature] === NUMBER && value - value === 0)
          sum += weights[starts[feature] * outputs + output] * value;
        else if (feature < levels.length) sum += this.term(feature, value, output, outputs, row);
      }
      sums[output] = sum;
    }
  }

  private term(feature: number, value: number, output: number, outputs: number, index?: number): number {
    if (Math.abs(value) === Infinity && this.levels[feature] === NUMBER) {
      throw cellError(value, this.schema.features[feature].name, index, "but a linear model needs finite numbers");
    }
    return linearTerm(this.terms, this.schema, feature, value, output, outputs);
  }
}
