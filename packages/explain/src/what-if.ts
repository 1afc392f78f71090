import { encodeFeatures, predictEncoded, rowReader, withCrosses } from "@boostwood/model";
import type { Data, FloatArray, ModelData } from "@boostwood/model";
import { sourcesOf } from "./names.js";
import { surveyOf } from "./shap/survey.js";

/** Rows whose features can be replaced, one at a time, to see what the model then says. */
export class WhatIf {
  readonly rows: number;
  /** The features that the model reads. Replacing any other changes nothing. */
  readonly relevant: ReadonlySet<number>;
  /** Encoded, one a feature. Those that are neither relevant nor `wanted` share one blank column. */
  readonly columns: readonly FloatArray[];

  constructor(
    private readonly model: ModelData,
    data: Data,
    wanted?: number,
  ) {
    const { schema } = model;
    const features = encodeFeatures(schema, data);
    if (features.rows === 0) throw new RangeError("The data has no rows.");
    this.rows = features.rows;
    const inLeaves = model.trees.flatMap((tree) =>
      [...(tree.linear?.values() ?? [])].flatMap((leaf) => [...leaf.features]),
    );
    const read = model.linear ? [...schema.features.keys()] : [...surveyOf(model).used, ...inLeaves];
    this.relevant = new Set(read.flatMap((feature) => sourcesOf(schema, feature)));
    if (features.kind === "columns") {
      this.columns = features.values.slice(0, schema.features.length);
      return;
    }
    const blank = new Float64Array(this.rows);
    const columns = schema.features.map(() => blank);
    const copied = [...new Set([...this.relevant, ...(wanted === undefined ? [] : [wanted])])];
    for (const feature of copied) columns[feature] = new Float64Array(this.rows);
    const readRow = rowReader(features);
    for (let row = 0; row < this.rows; row++) {
      const cells = readRow(row);
      for (const feature of copied) columns[feature][row] = cells[feature];
    }
    this.columns = columns;
  }

  /** Rows × outputs. */
  margins(columns = this.columns): Float64Array {
    return predictEncoded(this.model, withCrosses(this.model.schema, this.rows, columns));
  }
}
