import type { LinearTerms, Model, ModelData } from "@boostwood/model";
import {
  dataOf,
  evenRounds,
  refuseCrosses,
  refuseFineThresholds,
  refuseLinearLeaves,
  toFloat32,
} from "../exporting.js";
import { range, within } from "../importing.js";
import { exportLabels, isFlag } from "./export-labels.js";
import { exportObjective } from "./export-objective.js";
import { exportTree } from "./export-tree.js";
import { baseScoreMargins } from "./objectives.js";

export interface XGBoostExportOptions {
  /** Accepts that XGBoost's rounding of inputs to float32 moves some values across the model's thresholds. */
  readonly roundInputs?: boolean;
}

const VERSION = [3, 4, 0];

/** The model as XGBoost's JSON. */
export function exportXGBoost(model: Model | ModelData, { roundInputs }: XGBoostExportOptions = {}): string {
  return within("Cannot export this model to XGBoost", () => {
    const data = dataOf(model);
    refuseCrosses(data);
    refuseLinearLeaves(data);
    for (const feature of data.schema.features) {
      if (feature.type === "number" && feature.zeroIsMissing)
        throw new Error(`it reads 0 in "${feature.name}" as missing. Export to LightGBM or ONNX`);
      if (/\\[bfu]/.test(JSON.stringify(feature.name.replaceAll("\\", "")))) {
        throw new Error(`the name ${JSON.stringify(feature.name)} holds a control character`);
      }
    }
    if (!roundInputs) refuseFineThresholds(data, 'Export to LightGBM, or accept that with the option "roundInputs"');
    return stringify({ learner: exportLearner(data), version: VERSION });
  });
}

function exportLearner(data: ModelData): object {
  const { schema, transform, intercept, linear } = data;
  const outputs = intercept.length;
  const objective = exportObjective(data);
  // One base score that means a margin of 0 loads in every release. The intercept goes into the leaves or biases.
  const baseScore = transform.type === "sigmoid" ? 0.5 : transform.type === "exp" ? 1 : 0;
  const base = baseScoreMargins(Array<number>(outputs).fill(baseScore), transform);
  const bias = intercept.map((margin, output) => margin - base[linear ? 0 : output]);
  // XGBoost's sigmoid has no slope.
  const scale = transform.type === "sigmoid" ? transform.scale : 1;
  const categorical = schema.features.map((feature) => feature.type !== "number" && !isFlag(feature));
  return {
    attributes: {},
    feature_names: schema.named ? schema.features.map(({ name }) => name) : [],
    feature_types: schema.named || categorical.includes(true) ? categorical.map((is) => (is ? "c" : "float")) : [],
    gradient_booster: linear ? exportLinear(data, linear, bias, scale) : exportEnsemble(data, bias, scale),
    learner_model_param: {
      base_score: baseScore.toExponential(),
      boost_from_average: "0",
      num_class: `${transform.type === "softmax" ? outputs : 0}`,
      num_feature: `${schema.features.length}`,
      num_target: `${transform.type === "softmax" ? 1 : outputs}`,
    },
    objective,
  };
}

function exportEnsemble(data: ModelData, bias: Float64Array, scale: number): object {
  const { features } = data.schema;
  const trees = evenRounds(data, bias, scale);
  const model = {
    cats: exportLabels(features),
    gbtree_model_param: { num_parallel_tree: "1", num_trees: `${trees.length}` },
    iteration_indptr: range(trees.length / bias.length + 1).map((round) => round * bias.length),
    tree_info: trees.map(({ output }) => output),
    trees: trees.map((tree, id) => exportTree(tree, id, features.length)),
  };
  return { model, name: "gbtree" };
}

function exportLinear({ schema, trees }: ModelData, linear: LinearTerms, bias: Float64Array, scale: number): object {
  if (trees.length > 0) throw new Error("it has both trees and linear terms. Export to ONNX");
  const category = schema.features.find(({ type }) => type !== "number");
  if (category) throw new Error(`it has a linear term for each category of "${category.name}". Export to ONNX`);
  if (linear.missing?.some((term) => term !== 0)) {
    throw new Error("it has linear terms for missing values. Train with imputeMissing: false, or export to ONNX");
  }
  const weights = Float32Array.from([...linear.weights, ...bias], (weight) => toFloat32(weight * scale));
  return { model: { boosted_rounds: 1, weights }, name: "gblinear" };
}

/** XGBoost refuses `1` where it expects a float, so a Float32Array's numbers get an exponent. */
function stringify(value: unknown): string {
  if (value instanceof Float32Array)
    return `[${Array.from(value, (each) => (each === 0 ? "0E0" : each.toExponential(8))).join()}]`;
  if (value instanceof Int32Array) return `[${value.join()}]`;
  if (Array.isArray(value)) return `[${value.map(stringify).join()}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  return `{${Object.entries(value)
    .map(([key, each]) => `"${key}":${stringify(each)}`)
    .join()}}`;
}
