import { describe } from "./cells.js";
import type { Label } from "./data.js";
import { ensure, isArrayOf, isFinites, isIndex, isList, isObject, isOptional, isRising } from "./ensure.js";
import { encodedWidth } from "./match.js";
import type { LinearTerms, ModelData, TrainingRecord } from "./model-data.js";
import type { CodeRule, Cross, Feature, Schema } from "./schema.js";
import { TRANSFORM_TYPES } from "./transform.js";
import { validateTree } from "./validate-tree.js";

const isText = (value: unknown): boolean => typeof value === "string";
const isNumber = (value: unknown): boolean => typeof value === "number";
const isFlag = (value: unknown): boolean => isOptional(value, true, false);

function areLabels(labels: readonly Label[]): boolean {
  const isLabel = (label: Label): boolean =>
    isText(label) || label === true || label === false || (isNumber(label) && !Number.isNaN(label));
  return isList(labels, isLabel) && new Set(labels).size === labels.length;
}

function isCodeRule(rule: CodeRule): boolean {
  return isObject(rule) && isFlag(rule.float32) && isOptional(rule.rounding, "floor", "trunc");
}

function isFeature(feature: Feature): boolean {
  switch (feature.type) {
    case "number": {
      const { unit, written, float32, zeroIsMissing, flush = 0 } = feature;
      return (
        isOptional(unit, "date", "time") &&
        isOptional(written, ".", ",", "dmy", "mdy") &&
        isFlag(float32) &&
        isFlag(zeroIsMissing) &&
        Number.isFinite(flush)
      );
    }
    case "category":
      return areLabels(feature.labels) && isCodeRule(feature.codes ?? {}) && isOptional(feature.unseen, "error");
    case "code":
      return isCodeRule(feature) && isText(feature.hint ?? "");
    default:
      return false;
  }
}

function isCross(cross: Cross, schema: Schema): boolean {
  const isCategory = (index: number): boolean => isNumber(index) && schema.features[index]?.type === "category";
  if (!isObject(cross) || !isList(cross.features, isCategory) || !isArrayOf(cross.combinations, Int32Array))
    return false;
  const { features, combinations } = cross;
  const sizes = features.map((index) => termCount(schema, index)!);
  return (
    combinations.length % sizes.length === 0 &&
    combinations.every((code, i) => code >= -1 && code < sizes[i % sizes.length])
  );
}

function validateSchema(schema: Schema): void {
  ensure(isObject(schema) && isList(schema.features, isObject), "it has no list of features");
  const { features, named, absent, underscored, missing = [], skipped = [], crosses = [] } = schema;
  const names = new Set<string>();
  for (const feature of features) {
    if (!isText(feature.name) || !isFeature(feature)) ensure(false, `feature ${describe(feature.name)} is malformed`);
    if (names.has(feature.name)) ensure(false, `two features are named ${describe(feature.name)}`);
    names.add(feature.name);
  }
  ensure(
    typeof named === "boolean" &&
      isFlag(underscored) &&
      isList(missing, isText) &&
      ["zero", "missing"].includes(absent),
    "its schema is malformed",
  );
  ensure(
    isList(skipped, (position) => isIndex(position, features.length + skipped.length)) && isRising(skipped, 1),
    "its skipped positions are malformed",
  );
  ensure(
    isList(crosses, (cross) => isCross(cross, schema)),
    "a cross of features is malformed",
  );
}

/** How many linear terms a feature or cross has, or undefined if only the terms tell. */
function termCount({ features, crosses }: Schema, index: number): number | undefined {
  const feature = features[index];
  if (feature) return feature.type === "number" ? 1 : feature.type === "category" ? feature.labels.length : undefined;
  const cross = crosses![index - features.length];
  return cross.combinations.length / cross.features.length;
}

function isLinear(linear: LinearTerms, schema: Schema, outputs: number): boolean {
  if (!isObject(linear) || !isArrayOf(linear.starts, Int32Array)) return false;
  const { starts, weights, missing, means, missingShares } = linear;
  const count = starts.length - 1;
  if (count < schema.features.length || count > encodedWidth(schema) || starts[0] !== 0) return false;
  const hasItsTerms = (end: number, index: number): boolean =>
    isOptional(termCount(schema, index), end - starts[index]);
  return (
    isRising(starts, 0) &&
    starts.subarray(1).every(hasItsTerms) &&
    isFinites(weights, starts[count] * outputs) &&
    (missing === undefined || isFinites(missing, count * outputs)) &&
    (means === undefined || isFinites(means, starts[count])) &&
    (missingShares === undefined || isFinites(missingShares, count))
  );
}

function isTrainingRecord(record: TrainingRecord): boolean {
  const { objective, targets = [], offsets = [], history = [], settings = {}, estimate } = record;
  return (
    (objective === undefined || isText(objective?.name)) &&
    isList(targets, isText) &&
    isList(offsets, isText) &&
    isList(history, (curve) => isText(curve?.set) && isText(curve.metric) && isList(curve.values, isNumber)) &&
    isObject(settings) &&
    (estimate === undefined || (isText(estimate?.metric) && isNumber(estimate.value) && isNumber(estimate.constant)))
  );
}

/** Throws unless the data is a whole, consistent model, on which no prediction can hang or read out of bounds. */
export function validateModel(data: ModelData): void {
  const { schema, intercept, transform, classes, trees, roundEnds, linear, training } = data;
  validateSchema(schema);
  ensure(isFinites(intercept) && intercept.length > 0, "its intercept is not a list of finite numbers");
  const outputs = intercept.length;
  ensure(TRANSFORM_TYPES.includes(transform?.type), `its output transform ${describe(transform?.type)} is unknown`);
  ensure(
    transform.type !== "sigmoid" || (Number.isFinite(transform.scale) && transform.scale > 0),
    "its sigmoid has no positive scale",
  );
  ensure(
    classes === undefined || (areLabels(classes) && classes.length === Math.max(outputs, 2)),
    `its classes do not match its ${outputs} outputs`,
  );
  ensure(isList(trees, isObject), "it has no list of trees");
  const columns = encodedWidth(schema);
  const checkedSets = new Set<Int32Array>();
  trees.forEach((tree, index) => validateTree(tree, `tree ${index}`, columns, outputs, checkedSets));
  ensure(
    isList(roundEnds, (end) => isIndex(end, trees.length + 1)) &&
      isRising(roundEnds, 0) &&
      (roundEnds.at(-1) ?? 0) === trees.length &&
      isFlag(data.averaged),
    `its rounds do not add up to its ${trees.length} trees`,
  );
  ensure(linear === undefined || isLinear(linear, schema, outputs), "its linear terms do not match its features");
  ensure(isObject(training) && isTrainingRecord(training), "its training record is malformed");
}
