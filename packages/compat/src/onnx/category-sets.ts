/**
 * ONNX's trees test one code a node, and onnxruntime overflows its stack on the chains that large sets would make.
 * So each distinct set becomes a column: 0 for a member, 1 for any other code, and NaN where the code is missing.
 */
import type { Tree } from "@boostwood/model";
import { CODE_LIMIT } from "../xgboost/import-tree.js";
import type { Rows } from "./features.js";

/** The rows, which have `width` columns, with those of the sets appended, and trees that split on thresholds only. */
export function setsAsColumns(rows: Rows, width: number, trees: readonly Tree[]): { rows: Rows; trees: Tree[] } {
  const setsByFeature = new Map<number, Map<string, Int32Array>>();
  for (const { feature, categories = [] } of trees) {
    for (const [node, set] of categories) {
      if (!setsByFeature.has(feature[node])) setsByFeature.set(feature[node], new Map());
      setsByFeature.get(feature[node])!.set(`${feature[node]}:${set.join()}`, set);
    }
  }
  const keys = [...setsByFeature.values()].flatMap((sets) => [...sets.keys()]);
  const columnOf = new Map(keys.map((key, index) => [key, width + index]));
  const onThresholds = trees.map(({ categories = [], ...tree }): Tree => {
    const [feature, threshold] = [tree.feature.slice(), tree.threshold.slice()];
    for (const [node, set] of categories) {
      feature[node] = columnOf.get(`${feature[node]}:${set.join()}`)!;
      threshold[node] = 0.5;
    }
    return { ...tree, feature, threshold };
  });

  const columns = [...setsByFeature].map(([feature, sets]) => setColumns(rows, feature, [...sets.values()]));
  const name =
    columns.length > 0 ? rows.graph.apply("Concat", [rows.name, ...columns], { axis: { int: 1 } }) : rows.name;
  return { rows: { ...rows, name }, trees: onThresholds };
}

/** Looks a feature's code up in a table of codes × sets, whose first row is for the codes that no set has. */
function setColumns({ graph, name, precision }: Rows, feature: number, sets: readonly Int32Array[]): string {
  // The operator needs at least one key, and no code is negative.
  const slots = new Map([[-1, 0]]);
  for (const set of sets) {
    if (set.at(-1)! >= CODE_LIMIT)
      throw new Error(`it splits on the category code ${set.at(-1)}, and codes there end at 2^24`);
    for (const code of set) if (!slots.has(code)) slots.set(code, slots.size);
  }
  const outside = new Uint8Array(slots.size * sets.length).fill(1);
  sets.forEach((set, column) => set.forEach((code) => (outside[slots.get(code)! * sets.length + column] = 0)));

  const codes = graph.apply("Gather", [name, graph.constant("int64", [], [feature])], { axis: { int: 1 } });
  const slot = graph.apply("LabelEncoder", [graph.cast(codes, "float32")], {
    keys_floats: { floats: [...slots.keys()] },
    values_int64s: { ints: [...slots.values()] },
    default_int64: { int: 0 },
  });
  const found = graph.apply("Gather", [graph.constant("bool", [slots.size, sets.length], outside), slot]);
  const missing = graph.apply("Unsqueeze", [graph.apply("IsNaN", [codes]), graph.constant("int64", [1], [1])]);
  return graph.apply("Where", [missing, graph.constant(precision, [], [NaN]), graph.cast(found, precision)]);
}
