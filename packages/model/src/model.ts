import type { ArrayRow, Data, Label, RecordRow } from "./data.js";
import type { ModelData } from "./model-data.js";
import {
  classesOf,
  classifyMargins,
  predictLeaves,
  singleRowPredictor,
  startBatch,
  type PredictOptions,
} from "./predict.js";

/** A row gets the same answer, to the bit, from every method and in every form of data. */
export interface Model {
  readonly data: ModelData;
  /** A classifier's labels, in output order. */
  readonly classes: readonly Label[] | undefined;
  readonly outputs: number;
  readonly rounds: number;
  /** Rows × outputs: values or probabilities. With two classes and one output, the probability of the second. */
  predict(data: Data, options?: PredictOptions): Float64Array;
  /** Rows × outputs, before the output transform. */
  predictMargin(data: Data, options?: PredictOptions): Float64Array;
  /** A number, or an array where there are several outputs. */
  predictOne(row: RecordRow | ArrayRow, options?: PredictOptions): number | Float64Array;
  /** Each row's most likely class, as training saw it. */
  classify(data: Data, options?: PredictOptions): Label[];
  /** Rows × trees: the node number of the leaf that each row reaches. */
  predictLeaves(data: Data, options?: Pick<PredictOptions, "rounds">): Int32Array;
}

/** `data` must not change afterwards. Check data from outside with `validateModel` first. */
export function createModel(data: ModelData): Model {
  const outputs = data.intercept.length;
  const predictMargin: Model["predictMargin"] = (rows, options) => startBatch(data, rows, options).result();
  let predictOne: Model["predictOne"] | undefined;
  return {
    data,
    classes: data.classes,
    outputs,
    rounds: data.roundEnds.length,
    predict: (rows, options) => startBatch(data, rows, options, data.transform).result(),
    predictMargin,
    predictOne: (row, options) => (predictOne ??= singleRowPredictor(data))(row, options),
    classify(rows, options) {
      classesOf(data);
      return classifyMargins(data, predictMargin(rows, options));
    },
    predictLeaves: (rows, options) => predictLeaves(data, rows, options),
  };
}
