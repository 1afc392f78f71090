/** Everything that a report shows, as plain data that can cross from a worker. */
import { evaluate, outputNames, rowCount, scoreRows, thinRows } from "boostwood";
import type { Data, LabelOptions, Label, Model, TrainingRecord } from "boostwood";
import { dependenceOn, type Dependence } from "./dependence.js";
import { fitOf, givesChances, type Fit } from "./fit.js";
import { rankingsOf, type Ranking } from "./importance.js";
import { learningOf, type Learning } from "./learning.js";
import { summarizeShap, type ShapSummary } from "./shap.js";

/** One of the model's outputs that gets a line or a plot of its own. */
export interface Output {
  readonly index: number;
  readonly name: string;
}

export interface Facts extends Pick<TrainingRecord, "targets" | "settings" | "estimate"> {
  readonly objective?: string;
  readonly classes?: readonly Label[];
  readonly givesChances: boolean;
  readonly outputs: number;
  readonly features: number;
  readonly rounds: number;
  readonly trees: number;
}

export interface Findings {
  readonly facts: Facts;
  /** 0 where there is no data. */
  readonly rows: number;
  readonly outputs: readonly Output[];
  readonly scores?: Readonly<Record<string, number>>;
  readonly learning?: Learning;
  readonly fit?: Fit;
  readonly rankings: readonly Ranking[];
  readonly shap: readonly ShapSummary[];
  readonly dependence: readonly Dependence[];
}

/** As many as can be told apart by colour. */
const MOST_OUTPUTS = 6;
const ROWS_TO_FIND_COMMON_CLASSES = 1000;

function factsOf({ data, classes, outputs, rounds }: Model): Facts {
  const { objective, targets, settings, estimate } = data.training;
  const sizes = { outputs, features: data.schema.features.length, rounds, trees: data.trees.length };
  return {
    ...sizes,
    classes,
    givesChances: givesChances(data),
    objective: objective?.name,
    targets,
    settings,
    estimate,
  };
}

/** The first outputs or, of many classes, those that the model expects most often. */
function shownOutputs(model: Model, data: Data | undefined): Output[] {
  const all = outputNames(model).map((name, index) => ({ index, name }));
  if (model.classes && data && all.length > MOST_OUTPUTS) {
    const totals = new Float64Array(all.length);
    const chances = model.predict(thinRows(data, ROWS_TO_FIND_COMMON_CLASSES));
    chances.forEach((chance, cell) => (totals[cell % all.length] += chance));
    all.sort((a, b) => totals[b.index] - totals[a.index]);
  }
  return all.slice(0, MOST_OUTPUTS);
}

/** Without `answers`, which says where the labels are, nothing is scored. Without `data`, only the model is read. */
export function analyse(model: Model, data?: Data, answers?: LabelOptions): Findings {
  const rows = data ? rowCount(data) : 0;
  if (data && rows === 0) throw new RangeError("The data has no rows.");
  const outputs = shownOutputs(model, data);
  const labelled = data && answers && { data, answers };
  const scores = labelled && evaluate(model, data, answers);
  const shap = data && summarizeShap(model, data, outputs);
  return {
    facts: factsOf(model),
    rows,
    outputs,
    scores,
    learning: learningOf(model, labelled),
    fit: labelled && fitOf(model, scoreRows(model, data, answers), outputs),
    rankings: rankingsOf(model, shap?.strongest, labelled, scores),
    shap: shap?.summaries ?? [],
    dependence: data && shap ? dependenceOn(model, data, shap.strongest, outputs) : [],
  };
}
