/** Everything that a report shows, as plain data that can cross from a worker. */
import { evaluate, rowCount, scoreRows } from "boostwood";
import type { Data, LabelOptions, Label, Model, TrainingRecord } from "boostwood";
import { dependenceOn, type Dependence } from "./dependence.js";
import { fitOf, type Fit } from "./fit.js";
import { rankingsOf, type Ranking } from "./importance.js";
import { learningOf, type Learning } from "./learning.js";
import { givesChances, predictsLabels, shownOutputs, type Output } from "./outputs.js";
import { summarizeShap, type ShapSummary } from "./shap.js";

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
    fit: labelled && predictsLabels(model) ? fitOf(scoreRows(model, data, answers), outputs) : undefined,
    rankings: rankingsOf(model, shap?.strongest, labelled, scores),
    shap: shap?.summaries ?? [],
    dependence: data && shap ? dependenceOn(model, data, shap.strongest, outputs) : [],
  };
}
