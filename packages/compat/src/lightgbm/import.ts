import {
  validateModel,
  createModel,
  type Feature,
  type Model,
  type ModelData,
  type OutputTransform,
  type Schema,
} from "@boostwood/model";
import {
  asText,
  checkCount,
  MAX_FEATURES,
  MAX_OUTPUTS,
  range,
  within,
  type ImportOptions,
  type ModelSource,
} from "../importing.js";
import { ZERO_BAND } from "./decision.js";
import { importTree, SPLIT_BY_SET, ZERO_IS_MISSING, ZERO_IS_PRESENT } from "./import-tree.js";
import { lightgbmObjectives } from "./objectives.js";
import { matchCategories } from "./pandas-categories.js";
import { splitModelText, type ModelText } from "./text.js";

/** Reads a text file of LightGBM's, ready to predict. */
export const loadLightGBM = (source: ModelSource, options?: ImportOptions): Model =>
  createModel(importLightGBM(source, options));

/** Reads a text file of LightGBM's as plain data. */
export function importLightGBM(source: ModelSource, options: ImportOptions = {}): ModelData {
  return within("Cannot load this LightGBM model", () => {
    const data = importText(splitModelText(asText(source)), options);
    validateModel(data);
    return data;
  });
}

const words = (text: string): string[] => text.split(" ").filter(Boolean);

function importText(text: ModelText, options: ImportOptions): ModelData {
  const { header } = text;
  const outputs = checkCount(header.number("num_class"), MAX_OUTPUTS, "num_class");
  const features = checkCount(header.number("max_feature_idx") + 1, MAX_FEATURES, "the number of features");
  const rounds = text.trees.length / outputs;
  const declared = header.has("tree_sizes") ? words(header.text("tree_sizes")).length : text.trees.length;
  if (declared !== text.trees.length) throw new Error(`it should have ${declared} trees, but has ${text.trees.length}`);
  if (!Number.isInteger(rounds)) throw new Error(`its ${text.trees.length} trees are not whole rounds of ${outputs}`);

  const averaged = header.has("average_output");
  const scale = averaged ? 1 / rounds : 1;
  const usage = new Uint8Array(features);
  const trees = text.trees.map((fields, index) =>
    within(`tree ${index}`, () => importTree(fields, { output: index % outputs, scale, usage })),
  );
  return {
    schema: importSchema(text, usage, options),
    // The first round's leaves hold it.
    intercept: new Float64Array(outputs),
    ...importObjective(text, outputs),
    trees,
    roundEnds: range(rounds).map((round) => (round + 1) * outputs),
    ...(averaged && { averaged }),
  };
}

/** The line reads like `binary sigmoid:0.7` or `regression sqrt`. A custom objective leaves none. */
function importObjective(
  { header, parameters }: ModelText,
  outputs: number,
): Pick<ModelData, "transform" | "classes" | "training"> {
  const [name = "custom", ...flags] = words(header.get("objective") ?? "");
  if (name === "custom") return { transform: { type: "identity" }, training: {} };
  if (!Object.hasOwn(lightgbmObjectives, name)) throw new Error(`its objective, "${name}", is unknown`);
  const objective = lightgbmObjectives[name];

  const onLine = new Map(flags.map((flag) => flag.split(":", 2) as [string, string]));
  const spec = objective.spec((key, fallback) => Number(onLine.get(key) ?? parameters.get(key) ?? fallback));
  const type = objective.transform;
  const ofRoots = onLine.has("sqrt") && type === "identity";
  const transform: OutputTransform =
    type === "sigmoid" ? { type, scale: Number(onLine.get("sigmoid") ?? 1) } : { type };
  return {
    transform: ofRoots ? { type: "signedSquare" } : transform,
    ...(objective.classifies && { classes: range(Math.max(outputs, 2)) }),
    training: { objective: ofRoots ? { ...spec, sqrt: true } : spec },
  };
}

function importSchema(
  { header, parameters, pandasCategories, whole }: ModelText,
  usage: Uint8Array,
  options: ImportOptions,
): Schema {
  const [names, infos] = ["feature_names", "feature_infos"].map((key) => {
    const entries = words(header.text(key));
    if (entries.length !== usage.length)
      throw new Error(`it has ${usage.length} features but ${entries.length} ${key}`);
    return entries;
  });
  const declared = new Set(parameters.get("categorical_feature")?.split(","));
  const stored = names.map((name, index) => {
    const info = infos[index];
    const categorical = info === "none" ? declared.has(String(index)) : !info.startsWith("[");
    return { name, info, categorical: categorical || (usage[index] & SPLIT_BY_SET) !== 0 };
  });
  if (!whole && (parameters.size > 0 || stored.some(({ categorical }) => categorical))) {
    throw new Error("the file is cut short after the trees, and may have lost the labels of its categories");
  }
  const labelsByFeature = matchCategories(pandasCategories, stored, options.categoryColumns);
  // LightGBM's zero_as_missing holds for every feature, and sparse rows stay sparse only if it does here.
  const anyZeroIsMissing = usage.some((flags) => flags & ZERO_IS_MISSING);

  const features = stored.map(({ name, categorical }, index): Feature => {
    const labels = labelsByFeature.get(index);
    if (usage[index] & ZERO_IS_MISSING && (labels || categorical || usage[index] & ZERO_IS_PRESENT)) {
      throw new Error(`it reads 0 in "${name}" both as missing and as a value`);
    }
    if (labels) return { name, type: "category", labels, codes: { rounding: "trunc" } };
    if (categorical) return { name, type: "code", rounding: "trunc" };
    const zeroIsMissing = anyZeroIsMissing && !(usage[index] & ZERO_IS_PRESENT);
    return { name, type: "number", ...(zeroIsMissing && { flush: ZERO_BAND, zeroIsMissing }) };
  });
  const named = names.some((name, index) => name !== `Column_${index}`);
  return { features, named, absent: "zero", ...(named && { underscored: true }) };
}
