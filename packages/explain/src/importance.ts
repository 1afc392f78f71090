import { LEAF, type Data, type Model, type Schema } from "@boostwood/model";
import { dataOf, withDefaults } from "./check.js";
import { sourcesOf } from "./names.js";
import { WhatIf } from "./what-if.js";

export interface Importance {
  readonly feature: string;
  readonly value: number;
}

const importanceMeasures = ["gain", "cover", "splits"] as const;

export interface ImportanceOptions {
  /** What is totalled over a feature's splits. Default: "gain". */
  readonly by?: (typeof importanceMeasures)[number];
}

function ranked({ features }: Schema, values: Float64Array): Importance[] {
  return features.map(({ name }, index) => ({ feature: name, value: values[index] })).sort((a, b) => b.value - a.value);
}

/** Every feature's total over the trees' splits, largest first. */
export function importance(model: Model, options: ImportanceOptions = {}): Importance[] {
  const { schema, trees, linear } = dataOf(model);
  const { by } = withDefaults<Required<ImportanceOptions>>(options, { by: "gain" });
  if (!importanceMeasures.includes(by)) {
    throw new RangeError(`"by" must be one of ${importanceMeasures.join(", ")}, not ${JSON.stringify(by)}.`);
  }
  if (linear && trees.length === 0) {
    throw new TypeError("A linear model has no splits to count. Use permutationImportance or explain.");
  }
  const totals = new Float64Array(schema.features.length);
  for (const tree of trees) {
    tree.feature.forEach((feature, node) => {
      if (feature === LEAF) return;
      const sources = sourcesOf(schema, feature);
      for (const source of sources) totals[source] += (by === "splits" ? 1 : tree[by][node]) / sources.length;
    });
  }
  return ranked(schema, totals);
}

/**
 * How much `loss`, a function of the margins (rows × outputs), rises when one column at a time is put in other row
 * `orders`. Averaged over the orders, largest first.
 */
export function shuffleImportance(
  model: Model,
  data: Data,
  loss: (margins: Float64Array) => number,
  orders: readonly Int32Array[],
): Importance[] {
  const { schema } = dataOf(model);
  const whatIf = new WhatIf(model.data, data);
  const intact = loss(whatIf.margins());
  const rises = new Float64Array(schema.features.length);
  const shuffled = new Float64Array(whatIf.rows);
  for (const feature of whatIf.relevant) {
    const column = whatIf.columns[feature];
    for (const order of orders) {
      for (let row = 0; row < shuffled.length; row++) shuffled[row] = column[order[row]];
      rises[feature] += (loss(whatIf.margins(whatIf.columns.with(feature, shuffled))) - intact) / orders.length;
    }
  }
  return ranked(schema, rises);
}
