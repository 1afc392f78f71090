/** The parts of an XGBoost model file that the importer reads, from JSON or UBJSON. */
import * as v from "valibot";
import { asBytes, asText, within, type ModelSource } from "../importing.js";
import { parseUbjson } from "./ubjson.js";

const isNumbers = (input: unknown): boolean =>
  ArrayBuffer.isView(input) || (Array.isArray(input) && input.every((item) => typeof item === "number"));

const numbers = v.custom<ArrayLike<number>>(isNumbers, "expected a list of numbers");
const numbersOrNone = v.optional(numbers, []);
const numeral = v.pipe(v.string(), v.digits("expected a whole number"), v.transform(Number));

const treeDocument = v.object({
  tree_param: v.object({ size_leaf_vector: v.optional(numeral, "1") }),
  left_children: numbers,
  right_children: numbers,
  split_indices: numbers,
  split_conditions: numbers,
  default_left: v.union([numbers, v.array(v.boolean())], "expected a list of flags"),
  split_type: numbersOrNone,
  categories: numbersOrNone,
  categories_nodes: numbersOrNone,
  categories_segments: numbersOrNone,
  categories_sizes: numbersOrNone,
  // Trees with vector leaves had no statistics before 3.2, and kept their leaves in `base_weights`.
  sum_hessian: numbersOrNone,
  loss_changes: numbersOrNone,
  base_weights: numbersOrNone,
  leaf_weights: v.optional(numbers),
});

const labelsDocument = v.object({ offsets: v.optional(numbers), values: numbers });

const ensembleDocument = v.object({
  gbtree_model_param: v.object({ num_trees: numeral, num_parallel_tree: v.optional(numeral, "1") }),
  /** For `readTree`. */
  trees: v.array(v.unknown()),
  tree_info: numbers,
  iteration_indptr: v.optional(numbers),
  weight_drop: v.optional(numbers),
  cats: v.optional(v.object({ enc: v.array(labelsDocument) })),
});

const modelDocument = v.object({
  version: numbers,
  learner: v.object({
    attributes: v.optional(v.object({ best_iteration: v.optional(numeral), scikit_learn: v.optional(v.string()) }), {}),
    feature_names: v.optional(v.array(v.string()), []),
    feature_types: v.optional(v.array(v.string()), []),
    learner_model_param: v.object({
      base_score: v.string(),
      num_feature: numeral,
      num_class: numeral,
      num_target: v.optional(numeral, "1"),
    }),
    objective: v.objectWithRest({ name: v.string() }, v.unknown()),
    gradient_booster: v.variant("name", [
      v.object({ name: v.literal("gbtree"), model: ensembleDocument, weight_drop: v.optional(numbers) }),
      v.object({ name: v.literal("dart"), gbtree: v.object({ model: ensembleDocument }), weight_drop: numbers }),
      v.object({ name: v.literal("gblinear"), model: v.object({ weights: numbers }) }),
    ]),
  }),
});

export type TreeDocument = v.InferOutput<typeof treeDocument>;
export type LabelsDocument = v.InferOutput<typeof labelsDocument>;
export type EnsembleDocument = v.InferOutput<typeof ensembleDocument>;
export type ModelDocument = v.InferOutput<typeof modelDocument>;

/** After `{`, JSON has a quote or a space, and UBJSON the type of its first key's length. */
export const startsAsUbjson = (bytes: Uint8Array): boolean => /^\{[iUIlL]/.test(asText(bytes.subarray(0, 2)));

export function readDocument(source: ModelSource): ModelDocument {
  const binary = typeof source !== "string" && startsAsUbjson(asBytes(source));
  return checked(modelDocument, binary ? parseUbjson(asBytes(source), "trees") : parseJson(asText(source)));
}

/** The result is good until the next tree is read. */
export const readTree = (tree: unknown): TreeDocument =>
  checked(treeDocument, typeof tree === "function" ? (tree as () => unknown)() : tree);

function checked<Output>(schema: v.GenericSchema<unknown, Output>, parsed: unknown): Output {
  const { success, output, issues } = v.safeParse(schema, parsed, { abortEarly: true });
  if (success) return output;
  const [issue] = issues;
  throw new Error(`${v.getDotPath(issue) ?? "its content"}: ${issue.input === undefined ? "missing" : issue.message}`);
}

/** XGBoost writes bare `NaN` and `Infinity`. Nothing is below NaN, so as a threshold it equals -Infinity. */
function parseJson(text: string): unknown {
  let standard = text.trimStart();
  if (standard.includes("NaN") || standard.includes("Infinity")) {
    // An unclosed string runs to the end, so that the search stays linear.
    const stringOrWord = /"[^"\\]*(?:\\[^][^"\\]*)*"?|NaN|Infinity/g;
    standard = standard.replace(stringOrWord, (token) =>
      token[0] === '"' ? token : token === "NaN" ? "-1e999" : "1e999",
    );
  }
  return within("the JSON is damaged or cut short", () => JSON.parse(standard) as unknown);
}
