/** What a model's outputs stand for. */
import {
  objectiveFactories,
  outputNames,
  resolveObjective,
  thinRows,
  type Data,
  type Model,
  type Scored,
} from "boostwood";

/** One of the model's outputs that gets a line or a plot of its own. */
export interface Output {
  readonly index: number;
  readonly name: string;
}

/** As many as can be told apart by colour. */
const MOST_OUTPUTS = 6;
const ROWS_TO_FIND_COMMON_CLASSES = 1000;

export function givesChances({ transform }: Pick<Scored, "transform">): boolean {
  return transform.type === "sigmoid" || transform.type === "softmax";
}

/** A ranking score or a hazard is not in the labels' terms. */
export function predictsLabels({ data }: Model): boolean {
  const { objective } = data.training;
  const task = objective && Object.hasOwn(objectiveFactories, objective.name) && resolveObjective(objective).task;
  return task !== "ranking" && task !== "survival";
}

export function namesOfOutputs(model: Model): string[] {
  return predictsLabels(model) ? outputNames(model) : ["prediction"];
}

/** The first outputs or, of many classes, those that the model expects most often. */
export function shownOutputs(model: Model, data: Data | undefined): Output[] {
  const all = namesOfOutputs(model).map((name, index) => ({ index, name }));
  if (model.classes && data && all.length > MOST_OUTPUTS) {
    const totals = new Float64Array(all.length);
    const chances = model.predict(thinRows(data, ROWS_TO_FIND_COMMON_CLASSES));
    chances.forEach((chance, cell) => (totals[cell % all.length] += chance));
    all.sort((a, b) => totals[b.index] - totals[a.index]);
  }
  return all.slice(0, MOST_OUTPUTS);
}
