import { checkOptionNames, type Model, type ModelData, type OutputTransform } from "@boostwood/model";
import { dataOf, refuseFineThresholds, refuseLinearLeaves } from "../exporting.js";
import { range, within } from "../importing.js";
import { EXPECTILE_GAP_FLOOR } from "../xgboost/objectives.js";
import { appendCrosses, encodeFeatures, type Precision, type Rows } from "./features.js";
import { Graph } from "./graph.js";
import { linearMargins, treeMargins } from "./margins.js";

export interface OnnxExportOptions {
  /** The element type of the input. Default: float32. */
  readonly precision?: Precision;
  /** Accepts that rounding inputs to float32 moves some values across the model's thresholds. */
  readonly roundInputs?: boolean;
}

/**
 * The model as an ONNX file. It takes `input` (rows × features: a category as its code, NaN for missing), and gives
 * `prediction` and `margin` (float32, rows × outputs). Its metadata lists the features, their labels and the classes.
 */
export function exportOnnx(model: Model | ModelData, options: OnnxExportOptions = {}): Uint8Array {
  checkOptionNames(options, ["precision", "roundInputs"]);
  const { precision = "float32", roundInputs } = options;
  if (precision !== "float32" && precision !== "float64") {
    throw new Error(`precision must be "float32" or "float64", not ${JSON.stringify(precision)}`);
  }
  return within("Cannot export this model to ONNX", () => {
    const data = dataOf(model);
    const { schema, classes } = data;
    const outputs = data.intercept.length;
    refuseLinearLeaves(data);
    if (precision === "float32" && !roundInputs)
      refuseFineThresholds(data, 'Set the option "precision" to float64, or accept that with the option "roundInputs"');

    const graph = new Graph();
    const rows = encodeFeatures({ graph, name: "input", precision }, schema);
    const margin = graph.apply("Identity", [margins(rows, data)], {}, ["margin"]);
    graph.apply("Identity", [transformed(graph, margin, data.transform, outputs)], {}, ["prediction"]);

    const features = schema.features.map((feature) => ({
      name: feature.name,
      ...("labels" in feature && { labels: feature.labels }),
    }));
    return graph.finish(
      { name: "input", element: precision, columns: features.length },
      ["prediction", "margin"].map((name) => ({ name, element: "float32", columns: outputs })),
      { features: JSON.stringify(features), ...(classes && { classes: JSON.stringify(classes) }) },
    );
  });
}

function margins(rows: Rows, data: ModelData): string {
  const { linear, intercept, trees, schema } = data;
  if (linear && trees.length === 0) return linearMargins(rows, data, linear, intercept);
  const ofTrees = treeMargins(appendCrosses(rows, schema), data);
  return linear
    ? rows.graph.apply("Add", [ofTrees, linearMargins(rows, data, linear, new Float64Array(intercept.length))])
    : ofTrees;
}

function transformed(graph: Graph, margin: string, transform: OutputTransform, outputs: number): string {
  const scalar = (value: number): string => graph.constant("float32", [], [value]);
  switch (transform.type) {
    case "identity":
      return margin;
    case "sigmoid":
      return graph.apply("Sigmoid", [graph.apply("Mul", [margin, scalar(transform.scale)])]);
    case "softmax":
      return graph.apply("Softmax", [margin]);
    case "exp":
      return graph.apply("Exp", [margin]);
    case "expm1":
      return graph.apply("Add", [graph.apply("Exp", [margin]), scalar(-1)]);
    case "softplus":
      return graph.apply("Softplus", [margin]);
    case "step":
      return graph.cast(graph.apply("Greater", [margin, scalar(0)]), "float32");
    case "signedSquare":
      return graph.apply("Mul", [margin, graph.apply("Abs", [margin])]);
    case "sorted":
      return graph.apply("TopK", [margin, graph.constant("int64", [1], [outputs])], { largest: { int: 0 } }, [
        "sorted",
        "order",
      ]);
    case "cumulativeSoftplus": {
      const gaps = graph.apply("Add", [graph.apply("Softplus", [margin]), scalar(EXPECTILE_GAP_FLOOR)]);
      const isFirst = graph.constant(
        "bool",
        [outputs],
        range(outputs).map((output) => Number(output === 0)),
      );
      return graph.apply("CumSum", [graph.apply("Where", [isFirst, margin, gaps]), graph.constant("int64", [], [1])]);
    }
  }
}
