/** The schema's reading of the input, as graph nodes. */
import type { CategoryFeature, CodeRule, Cross, Feature, Schema } from "@boostwood/model";
import type { Graph } from "./graph.js";

export type Precision = "float32" | "float64";

/** A graph value of rows × features. */
export interface Rows {
  readonly graph: Graph;
  readonly name: string;
  readonly precision: Precision;
}

const codeRule = (feature: Feature): CodeRule | undefined =>
  feature.type === "code" ? feature : feature.type === "category" ? feature.codes : undefined;

export function encodeFeatures(input: Rows, { features }: Schema): Rows {
  const { graph, precision } = input;
  let { name } = input;
  const byFeature = (value: (feature: Feature) => number): string =>
    graph.constant(precision, [features.length], features.map(value));
  /** Replaces the columns of the features that pass the test. */
  function replace(test: (feature: Feature) => unknown, build: () => string): void {
    const mask = features.map((feature) => (test(feature) ? 1 : 0));
    if (mask.includes(1)) name = graph.apply("Where", [graph.constant("bool", [mask.length], mask), build(), name]);
  }
  const missingWhere = (condition: string): string =>
    graph.apply("Where", [condition, graph.constant(precision, [], [NaN]), name]);

  replace(
    (feature) => codeRule(feature)?.rounding === "floor",
    () => graph.apply("Floor", [name]),
  );
  replace(
    (feature) => codeRule(feature)?.rounding === "trunc",
    () => graph.apply("Mul", [graph.apply("Sign", [name]), graph.apply("Floor", [graph.apply("Abs", [name])])]),
  );
  replace(
    (feature) => feature.type === "number" && feature.zeroIsMissing,
    () =>
      missingWhere(
        graph.apply("LessOrEqual", [
          graph.apply("Abs", [name]),
          byFeature((each) => (each.type === "number" && each.flush) || 0),
        ]),
      ),
  );
  // A code that no label has, such as pandas' -1, stands for an unseen label.
  replace(
    (feature) => feature.type === "category" && !feature.codes,
    () => {
      const below = graph.apply("Less", [name, graph.constant(precision, [], [0])]);
      const above = graph.apply("GreaterOrEqual", [
        name,
        byFeature((each) => (each.type === "category" ? each.labels.length : 0)),
      ]);
      return missingWhere(graph.apply("Or", [below, above]));
    },
  );
  return { ...input, name };
}

/** One integer a row: 0 where the category is missing, and otherwise its code plus 1. */
export function categorySlots({ graph, name, precision }: Rows, feature: number): string {
  const codes = graph.apply("Gather", [name, graph.constant("int64", [], [feature])], { axis: { int: 1 } });
  const shifted = graph.apply("Add", [codes, graph.constant(precision, [], [1])]);
  return graph.cast(
    graph.apply("Where", [graph.apply("IsNaN", [codes]), graph.constant(precision, [], [0]), shifted]),
    "int64",
  );
}

export function appendCrosses(rows: Rows, schema: Schema): Rows {
  if (!schema.crosses?.length) return rows;
  const columns = schema.crosses.map((cross) => crossColumn(rows, cross, schema));
  return { ...rows, name: rows.graph.apply("Concat", [rows.name, ...columns], { axis: { int: 1 } }) };
}

/** Reads a combination as one number, with a digit for each feature, and looks that up. */
function crossColumn(rows: Rows, { features, combinations }: Cross, schema: Schema): string {
  const { graph } = rows;
  const keys = Array<number>(combinations.length / features.length).fill(0);
  let place = 1;
  const digits = features.map((feature, level) => {
    const { name, labels } = schema.features[feature] as CategoryFeature;
    keys.forEach((_, code) => (keys[code] += (combinations[code * features.length + level] + 1) * place));
    const digit = graph.apply("Mul", [categorySlots(rows, feature), graph.constant("int64", [], [place])]);
    place *= labels.length + 1;
    if (!Number.isSafeInteger(place))
      throw new Error(`a combination with "${name}" has over 2^53 possible values. Train with crosses: false`);
    return digit;
  });
  const key = digits.reduce((sum, digit) => graph.apply("Add", [sum, digit]));
  const code = graph.apply("LabelEncoder", [key], {
    keys_int64s: { ints: keys },
    values_floats: { floats: [...keys.keys()] },
    default_float: { float: NaN },
  });
  return graph.apply("Unsqueeze", [graph.cast(code, rows.precision), graph.constant("int64", [1], [1])]);
}
