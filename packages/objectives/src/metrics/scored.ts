/** What the metrics share: reading a `Scored`, and refusing one that they mean nothing for. */
import type { Scored, Targets } from "@boostwood/core";
import { columnOf } from "../columns.js";
import { checkLabels, probabilities } from "../labels.js";

/** Whether one column of class indices stands against an output a class. */
export function isMulticlass({ targets, outputs }: Scored): boolean {
  return targets.classes !== undefined && outputs > targets.labelColumns;
}

/** The mean of a score over the outputs, each against its own label column or against the only one. */
export function meanOverOutputs(
  name: string,
  scored: Scored,
  values: Float64Array,
  score: (values: Float64Array, labels: Float64Array, output: number) => number,
): number {
  const { outputs, targets } = scored;
  if (isMulticlass(scored)) throw new TypeError(`The ${name} metric does not apply to a multiclass model.`);
  if (targets.labelColumns > outputs) {
    throw new TypeError(`The ${name} metric cannot score one output against ${targets.labelColumns} label columns.`);
  }
  let total = 0;
  for (let output = 0; output < outputs; output++) {
    const labels = columnOf(targets.labels, targets.rows, targets.labelColumns > 1 ? output : 0);
    total += score(columnOf(values, targets.rows, output), labels, output);
  }
  return total / outputs;
}

export function checkClassesOrProbabilities(name: string, { targets }: Scored): void {
  if (!targets.classes) checkLabels(`The ${name} metric`, probabilities, targets);
}

/** Derives something from a set's targets once, though a metric scores that set every round. */
export function remembered<Derived>(derive: (targets: Targets) => Derived): (targets: Targets) => Derived {
  const known = new WeakMap<Targets, Derived>();
  return (targets) => {
    if (!known.has(targets)) known.set(targets, derive(targets));
    return known.get(targets) as Derived;
  };
}
