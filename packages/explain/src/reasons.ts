import { encodeFeatures, selectRows } from "@boostwood/model";
import type { Data, Model } from "@boostwood/model";
import { checkWhole, dataOf, withDefaults } from "./check.js";
import { givenValueReader } from "./given-values.js";
import type { FeatureValue } from "./names.js";
import { explainEncoded } from "./shap/explain.js";

export interface Reason {
  readonly feature: string;
  readonly value: FeatureValue;
  /** The SHAP value: how far this feature moved the margin. */
  readonly contribution: number;
}

/** `bias`, the reasons' contributions, `rest` and any `offset` sum to the row's margin. */
export interface RowReasons {
  /** Which of the model's outputs is explained. */
  readonly output: number;
  readonly bias: number;
  /** Strongest first, in either direction. */
  readonly reasons: readonly Reason[];
  /** What all other features add. */
  readonly rest: number;
  readonly offset?: number;
}

export interface ReasonOptions {
  /** The most reasons for a row. Default: 3. */
  readonly top?: number;
  /** The output to explain. Default: each row's predicted class, or the first output. */
  readonly output?: number;
  /** Rows × outputs, added to the margins as in `predict`. */
  readonly offsets?: ArrayLike<number>;
}

/** The positions of the `count` values furthest from zero, leaving out zeros. Ties go to the earlier. */
function strongest(values: Float64Array, count: number): number[] {
  const chosen: number[] = [];
  for (let position = 0; position < values.length; position++) {
    const size = Math.abs(values[position]);
    let rank = chosen.length;
    while (rank > 0 && Math.abs(values[chosen[rank - 1]]) < size) rank--;
    if (size === 0 || rank >= count) continue;
    chosen.splice(rank, 0, position);
    if (chosen.length > count) chosen.pop();
  }
  return chosen;
}

/** Rows are explained in slices of about this many values, so that wide data needs no more memory than narrow. */
const SLICE_VALUES = 2 ** 22;

/** By output: the rows to explain it for. */
function rowsByOutput(model: Model, data: Data, count: number, options: ReasonOptions): number[][] {
  const { outputs } = model;
  const { output: chosen, offsets } = options;
  const rows = Array.from({ length: outputs }, (): number[] => []);
  const chooses = chosen === undefined && model.classes && outputs > 1;
  // Predicting also checks the offsets.
  const margins = chooses || offsets ? model.predictMargin(data, { offsets }) : [];
  for (let row = 0; row < count; row++) {
    let best = chosen ?? 0;
    for (let rival = 1; chooses && rival < outputs; rival++) {
      if (margins[row * outputs + rival] > margins[row * outputs + best]) best = rival;
    }
    rows[best].push(row);
  }
  return rows;
}

/** For each row, the features that moved its margin most. */
export function reasons(model: Model, data: Data, options: ReasonOptions = {}): RowReasons[] {
  const { schema } = dataOf(model);
  const {
    top,
    output: chosen,
    offsets,
  } = withDefaults<ReasonOptions>(options, { top: 3, output: undefined, offsets: undefined });
  checkWhole("top", top!, 1);
  if (chosen !== undefined) checkWhole("output", chosen, 0, model.outputs - 1);
  const features = encodeFeatures(schema, data);
  const width = schema.features.length + 1;
  const read = givenValueReader(schema, data, features);

  function reasonsOf(row: number, output: number, values: Float64Array): RowReasons {
    const contributions = values.subarray(0, -1);
    const valueOf = read(row);
    const found = strongest(contributions, top!).map((index): Reason => {
      const contribution = contributions[index];
      contributions[index] = 0;
      return { feature: schema.features[index].name, value: valueOf(index), contribution };
    });
    return {
      output,
      bias: values[width - 1],
      reasons: found,
      rest: contributions.reduce((sum, value) => sum + value, 0),
      ...(offsets && { offset: offsets[row * model.outputs + output] }),
    };
  }

  const results = new Array<RowReasons>(features.rows);
  const sliceRows = Math.ceil(SLICE_VALUES / width);
  rowsByOutput(model, data, features.rows, options).forEach((rows, output) => {
    for (let start = 0; start < rows.length; start += sliceRows) {
      const slice = rows.slice(start, start + sliceRows);
      const values = explainEncoded(model.data, selectRows(features, slice), [output]);
      slice.forEach(
        (row, line) => (results[row] = reasonsOf(row, output, values.subarray(line * width, (line + 1) * width))),
      );
    }
  });
  return results;
}
