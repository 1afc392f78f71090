/** Trees and linear terms as graph nodes. Each gives float32, rows × outputs. */
import { encodedWidth, LEAF, type LinearTerms, type ModelData, type Tree } from "@boostwood/model";
import { setsAsColumns } from "./category-sets.js";
import { evenRounds, toFloat32 } from "../exporting.js";
import { float32AtMost } from "../float32.js";
import { categorySlots, type Rows } from "./features.js";
import type { Attribute } from "./graph.js";

interface OnnxNode {
  readonly tree: number;
  readonly id: number;
  readonly mode: "LEAF" | "BRANCH_LEQ";
  readonly feature: number;
  /** A split's threshold, or a leaf's weight. */
  readonly value: number;
  readonly ifTrue: number;
  readonly ifFalse: number;
  readonly missingIsTrue: number;
}

function treeNodes(source: Tree, tree: number): OnnxNode[] {
  return Array.from(source.feature, (feature, id): OnnxNode => {
    if (feature === LEAF)
      return { tree, id, mode: "LEAF", feature: 0, value: source.value[id], ifTrue: 0, ifFalse: 0, missingIsTrue: 0 };
    const children = { ifTrue: source.left[id], ifFalse: source.right[id], missingIsTrue: source.missingLeft[id] };
    return { tree, id, mode: "BRANCH_LEQ", feature, value: source.threshold[id], ...children };
  });
}

/** The intercept and the trees. */
export function treeMargins(input: Rows, data: ModelData): string {
  const { rows, trees } = setsAsColumns(input, encodedWidth(data.schema), evenRounds(data, data.intercept));
  const { graph, name, precision } = rows;
  const nodes = trees.flatMap(treeNodes);
  const leaves = nodes.filter(({ mode }) => mode === "LEAF");
  const ints = (field: Exclude<keyof OnnxNode, "mode">, of = nodes): { ints: number[] } => ({
    ints: of.map((node) => node[field]),
  });
  const thresholds = nodes.map(({ mode, value }) => (mode === "LEAF" ? 0 : value));
  const weights = leaves.map(({ value }) => value);
  const tensor = (values: number[]): Attribute => ({ tensor: { element: precision, shape: [values.length], values } });
  return graph.apply("TreeEnsembleRegressor", [name], {
    n_targets: { int: data.intercept.length },
    nodes_treeids: ints("tree"),
    nodes_nodeids: ints("id"),
    nodes_modes: { strings: nodes.map(({ mode }) => mode) },
    nodes_featureids: ints("feature"),
    nodes_truenodeids: ints("ifTrue"),
    nodes_falsenodeids: ints("ifFalse"),
    nodes_missing_value_tracks_true: ints("missingIsTrue"),
    target_treeids: ints("tree", leaves),
    target_nodeids: ints("id", leaves),
    target_ids: { ints: leaves.map(({ tree }) => trees[tree].output) },
    ...(precision === "float32"
      ? { nodes_values: { floats: thresholds.map(float32AtMost) }, target_weights: { floats: weights.map(toFloat32) } }
      : { nodes_values_as_tensor: tensor(thresholds), target_weights_as_tensor: tensor(weights) }),
  });
}

/** `bias` and the linear terms, summed in float64: on unscaled columns they are large and cancel. */
export function linearMargins(
  rows: Rows,
  { schema: { features } }: ModelData,
  linear: LinearTerms,
  bias: Float64Array,
): string {
  const { graph } = rows;
  const outputs = bias.length;
  const zeros = Array<number>(outputs).fill(0);
  const termsOf = (feature: number): number[] => [
    ...linear.weights.subarray(linear.starts[feature] * outputs, linear.starts[feature + 1] * outputs),
  ];
  const byFeature = (values: ArrayLike<number>): string =>
    graph.constant("float64", [features.length, outputs], values);

  const missing = graph.apply("IsNaN", [rows.name]);
  const present = graph.cast(
    graph.apply("Where", [missing, graph.constant(rows.precision, [], [0]), rows.name]),
    "float64",
  );
  const slopes = features.flatMap(({ type }, feature) => (type === "category" ? zeros : termsOf(feature)));
  const parts = [graph.constant("float64", [outputs], bias), graph.apply("MatMul", [present, byFeature(slopes)])];
  if (linear.missing) parts.push(graph.apply("MatMul", [graph.cast(missing, "float64"), byFeature(linear.missing)]));
  features.forEach((feature, index) => {
    if (feature.type !== "category") return;
    const table = graph.constant("float64", [feature.labels.length + 1, outputs], [...zeros, ...termsOf(index)]);
    parts.push(graph.apply("Gather", [table, categorySlots(rows, index)]));
  });
  return graph.cast(
    parts.reduce((sum, part) => graph.apply("Add", [sum, part])),
    "float32",
  );
}
