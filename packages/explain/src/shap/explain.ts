import { encodeFeatures, type Data, type FeatureMatrix, type Model, type ModelData } from "@boostwood/model";
import { dataOf } from "../check.js";
import { addLinearLeaves, addLinearTerms } from "./linear.js";
import { surveyOf } from "./survey.js";
import { addTrees } from "./trees.js";

/** 8 GiB of float64. */
const MAX_VALUES = 2 ** 30;

function allocate(rows: number, perRow: number): Float64Array {
  if (rows * perRow <= MAX_VALUES) return new Float64Array(rows * perRow);
  const advice = `Explain at most ${Math.floor(MAX_VALUES / perRow)} rows at a time`;
  throw new RangeError(`${rows} rows of ${perRow} values each are more than the limit of ${MAX_VALUES}. ${advice}.`);
}

/** Rows × the given outputs × (features, then the bias). */
export function explainEncoded(
  model: ModelData,
  features: FeatureMatrix,
  outputs: readonly number[] = [...model.intercept.keys()],
  interactions?: Float64Array,
): Float64Array {
  const width = model.schema.features.length + 1;
  const values = allocate(features.rows, outputs.length * width);
  const { means } = surveyOf(model);
  for (let line = 0; line < features.rows * outputs.length; line++) {
    const output = outputs[line % outputs.length];
    values[(line + 1) * width - 1] = model.intercept[output] + means[output];
  }
  addTrees(model, features, outputs, values, interactions);
  addLinearLeaves(model, features, outputs, values);
  addLinearTerms(model, features, outputs, values);
  return values;
}

/** SHAP values: rows × outputs × (features, then the bias). Each row and output sums to its margin. */
export function explain(model: Model, data: Data): Float64Array {
  return explainEncoded(dataOf(model), encodeFeatures(model.data.schema, data));
}

/**
 * SHAP interaction values: for each row and output, a symmetric matrix over the features and then the bias. A pair's
 * effect is halved between its two cells, and each line of the matrix sums to that feature's SHAP value.
 */
export function explainInteractions(model: Model, data: Data): Float64Array {
  const { schema, intercept } = dataOf(model);
  const features = encodeFeatures(schema, data);
  const width = schema.features.length + 1;
  const interactions = allocate(features.rows, intercept.length * width * width);
  explainEncoded(model.data, features, [...intercept.keys()], interactions).forEach((value, line) => {
    let mainEffect = value;
    for (let cell = line * width; cell < (line + 1) * width; cell++) mainEffect -= interactions[cell];
    interactions[line * width + (line % width)] = mainEffect;
  });
  return interactions;
}
