import { validateModel, createModel, type Model, type ModelData, type OutputTransform } from "@boostwood/model";
import {
  checkCount,
  checkIndex,
  MAX_FEATURES,
  MAX_OUTPUTS,
  range,
  within,
  type ImportOptions,
  type ModelSource,
} from "../importing.js";
import { readDocument, readTree, type EnsembleDocument, type ModelDocument } from "./document.js";
import { importSchema } from "./import-schema.js";
import { importTree } from "./import-tree.js";
import { baseScoreMargins, parseNumbers, xgboostObjectives, type ReadSetting } from "./objectives.js";

type Learner = ModelDocument["learner"];
type Boosted = Pick<ModelData, "schema" | "intercept" | "trees" | "roundEnds" | "linear">;

/** Reads a JSON or UBJSON file of XGBoost's, ready to predict. */
export const loadXGBoost = (source: ModelSource, options?: ImportOptions): Model =>
  createModel(importXGBoost(source, options));

/** Reads a JSON or UBJSON file of XGBoost's as plain data. */
export function importXGBoost(source: ModelSource, { rounds }: ImportOptions = {}): ModelData {
  if (rounds !== undefined && rounds !== "best" && rounds !== "all") {
    throw new Error(`rounds must be "best" or "all", not ${JSON.stringify(rounds)}`);
  }
  return within("Cannot load this XGBoost model", () => {
    const data = importDocument(readDocument(source), rounds);
    validateModel(data);
    return data;
  });
}

function importDocument(document: ModelDocument, rounds: ImportOptions["rounds"]): ModelData {
  const { learner, version } = document;
  const { num_class, num_target, num_feature } = learner.learner_model_param;
  const outputs = checkCount(Math.max(num_class, num_target, 1), MAX_OUTPUTS, "the number of outputs");
  checkCount(num_feature, MAX_FEATURES, "the number of features");

  const { name } = learner.objective;
  if (!Object.hasOwn(xgboostObjectives, name)) throw new Error(`its objective, "${name}", is unknown`);
  const objective = xgboostObjectives[name];
  const transform = transformOf(objective.transform, outputs, version);
  const base = baseMargins(learner, transform, outputs);

  const booster = learner.gradient_booster;
  let boosted: Boosted;
  if (booster.name === "gblinear") boosted = importLinear(document, booster.model.weights, base);
  else {
    const model = booster.name === "dart" ? booster.gbtree.model : booster.model;
    const ensemble = { ...model, weight_drop: model.weight_drop ?? booster.weight_drop };
    boosted = importEnsemble(document, ensemble, base, roundsToKeep(learner, rounds));
  }
  // Several binary targets are several questions, not classes of one.
  const classes = objective.classifies && num_target <= 1 ? range(Math.max(outputs, 2)) : undefined;
  return {
    ...boosted,
    transform,
    ...(classes && { classes }),
    training: { objective: objective.spec(settingsOf(learner)) },
  };
}

/** Release 3.4, as major × 100 + minor. */
const FIRST_TO_SORT_QUANTILES = 304;

/** The transforms that keep levels in order do nothing to a single level. */
function transformOf(usual: OutputTransform, outputs: number, version: ArrayLike<number>): OutputTransform {
  const ordersLevels = usual.type === "sorted" || usual.type === "cumulativeSoftplus";
  const tooOld = usual.type === "sorted" && version[0] * 100 + version[1] < FIRST_TO_SORT_QUANTILES;
  return (ordersLevels && outputs === 1) || tooOld ? { type: "identity" } : usual;
}

/** An objective keeps its parameters in a group whose name differs from one to the next. */
function settingsOf({ objective }: Learner): ReadSetting {
  return (name) =>
    Object.values(objective)
      .map((group) => (group as Record<string, unknown> | null)?.[name])
      .find((value) => typeof value === "string");
}

function baseMargins(learner: Learner, transform: OutputTransform, outputs: number): Float64Array {
  const text = learner.learner_model_param.base_score;
  const scores = parseNumbers(text).map(Math.fround);
  if (scores.length !== 1 && scores.length !== outputs) {
    throw new Error(`base_score has ${scores.length} entries for ${outputs} outputs`);
  }
  const byOutput = range(outputs).map((output) => scores[output % scores.length]);
  return Float64Array.from(baseScoreMargins(byOutput, transform));
}

function roundsToKeep({ attributes }: Learner, rounds: ImportOptions["rounds"]): number {
  const choice = rounds ?? (attributes.scikit_learn === undefined ? "all" : "best");
  return choice === "best" ? (attributes.best_iteration ?? Infinity) + 1 : Infinity;
}

function importEnsemble(
  document: ModelDocument,
  ensemble: EnsembleDocument,
  base: Float64Array,
  rounds: number,
): Boosted {
  const count = ensemble.gbtree_model_param.num_trees;
  for (const key of ["trees", "tree_info", "weight_drop"] as const) {
    const length = ensemble[key]?.length ?? count;
    if (length !== count) throw new Error(`num_trees is ${count}, but ${key} has ${length} entries`);
  }
  const outputs = base.length;
  const allRoundEnds = findRoundEnds(ensemble, outputs);
  if ((allRoundEnds.at(-1) ?? 0) !== count) throw new Error(`its rounds do not add up to its ${count} trees`);
  const roundEnds = allRoundEnds.slice(0, rounds);

  const features = document.learner.learner_model_param.num_feature;
  const trees = ensemble.trees.slice(0, roundEnds.at(-1)).map((tree, index) =>
    within(`tree ${index}`, () => {
      const output = checkIndex(ensemble.tree_info[index], outputs, "its output");
      return importTree(readTree(tree), {
        features,
        outputs,
        output,
        scale: Math.fround(ensemble.weight_drop?.[index] ?? 1),
      });
    }),
  );
  return { schema: importSchema(document, ensemble.cats?.enc ?? [], trees), intercept: base, trees, roundEnds };
}

function findRoundEnds({ iteration_indptr, gbtree_model_param, trees }: EnsembleDocument, outputs: number): number[] {
  if (iteration_indptr) return Array.from(iteration_indptr).slice(1);
  const perRound = outputs * Math.max(gbtree_model_param.num_parallel_tree, 1);
  return range(Math.floor(trees.length / perRound)).map((round) => (round + 1) * perRound);
}

/** The weights are features × outputs, then a bias for each output. */
function importLinear(document: ModelDocument, stored: ArrayLike<number>, base: Float64Array): Boosted {
  const features = document.learner.learner_model_param.num_feature;
  const terms = features * base.length;
  if (stored.length !== terms + base.length) {
    throw new Error(`it has ${stored.length} weights where it needs ${terms + base.length}`);
  }
  const weights = Float64Array.from(stored, Math.fround);
  const schema = importSchema(document, [], []);
  return {
    // The linear booster multiplies a category's code like any other number.
    schema: { ...schema, features: schema.features.map(({ name }) => ({ name, type: "number", float32: true })) },
    // It also adds the first base score to every output.
    intercept: weights.slice(terms).map((bias) => bias + base[0]),
    trees: [],
    roundEnds: [],
    linear: { starts: Int32Array.from(range(features + 1)), weights: weights.slice(0, terms) },
  };
}
