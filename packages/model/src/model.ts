import { describe } from "./cells.js";
import type { ArrayRow, Data, FeatureMatrix, Label, RecordRow } from "./data.js";
import { encodeFeatures, rowReader } from "./encode.js";
import type { ModelData } from "./model-data.js";
import { applyTransform } from "./transform.js";
import { addLinear, addTree, findLeaf } from "./walk.js";

export interface PredictOptions {
  /** Uses only the first so many rounds. */
  readonly rounds?: number;
  /** Rows × outputs, added to the margins. */
  readonly offsets?: ArrayLike<number>;
}

export interface Model {
  readonly data: ModelData;
  /** A classifier's labels, in output order. */
  readonly classes: readonly Label[] | undefined;
  readonly outputs: number;
  readonly rounds: number;
  /** Rows × outputs: values or probabilities. */
  predict(data: Data, options?: PredictOptions): Float64Array;
  /** Rows × outputs, before the output transform. */
  predictMargin(data: Data, options?: PredictOptions): Float64Array;
  predictOne(row: RecordRow | ArrayRow, options?: PredictOptions): number | Float64Array;
  classify(data: Data, options?: PredictOptions): Label[];
  /** Rows × trees: the node number of the leaf that each row reaches. */
  predictLeaves(data: Data, options?: Pick<PredictOptions, "rounds">): Int32Array;
}

/** The model as it stood after its first `rounds` rounds. */
export function firstRounds(data: ModelData, rounds: number | undefined): ModelData {
  const total = data.roundEnds.length;
  if (rounds === undefined || rounds === total) return data;
  if (!Number.isInteger(rounds) || rounds < 0 || rounds > total) {
    throw new RangeError(`"rounds" must be a whole number from 0 to ${total}, not ${describe(rounds)}.`);
  }
  return {
    ...data,
    trees: data.trees.slice(0, data.roundEnds[rounds - 1] ?? 0),
    roundEnds: data.roundEnds.slice(0, rounds),
  };
}

/** Rows × outputs, for rows that are already encoded. */
export function predictEncoded(data: ModelData, features: FeatureMatrix): Float64Array {
  const outputs = data.intercept.length;
  const margins = new Float64Array(features.rows * outputs);
  const read = rowReader(features);
  for (let row = 0; row < features.rows; row++) {
    const values = read(row);
    margins.set(data.intercept, row * outputs);
    for (const tree of data.trees) addTree(tree, values, margins, row * outputs);
    if (data.linear) addLinear(data.linear, data.schema, values, margins, row * outputs, outputs);
  }
  return margins;
}

export function createModel(data: ModelData): Model {
  const { classes, schema } = data;
  const outputs = data.intercept.length;
  const predictMargin: Model["predictMargin"] = (rows, options) =>
    predictEncoded(firstRounds(data, options?.rounds), encodeFeatures(schema, rows)).map(
      (margin, i) => margin + (options?.offsets?.[i] ?? 0),
    );
  const predict: Model["predict"] = (rows, options) =>
    applyTransform(data.transform, predictMargin(rows, options), outputs);
  return {
    data,
    classes,
    outputs,
    rounds: data.roundEnds.length,
    predict,
    predictMargin,
    predictOne(row, options) {
      const values = predict([row] as Data, options);
      return outputs === 1 ? values[0] : values;
    },
    classify(rows, options) {
      if (!classes) throw new TypeError("This model is no classifier: use predict.");
      const margins = predictMargin(rows, options);
      return Array.from({ length: margins.length / outputs }, (_, row) => {
        if (outputs === 1) return classes[margins[row] > 0 ? 1 : 0];
        const own = margins.subarray(row * outputs, (row + 1) * outputs);
        return classes[own.indexOf(Math.max(...own))];
      });
    },
    predictLeaves(rows, options) {
      const { trees } = firstRounds(data, options?.rounds);
      const features = encodeFeatures(schema, rows);
      const read = rowReader(features);
      const leaves = new Int32Array(features.rows * trees.length);
      for (let row = 0; row < features.rows; row++) {
        const values = read(row);
        trees.forEach((tree, index) => (leaves[row * trees.length + index] = findLeaf(tree, values)));
      }
      return leaves;
    },
  };
}
