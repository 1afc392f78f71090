import { applyTransform, rowCount, selectRows, type Data, type FloatArray, type Model } from "@boostwood/model";
import { checkWhole, dataOf, withDefaults } from "./check.js";
import { decodeValue, featureIndex, type FeatureValue } from "./names.js";
import { WhatIf } from "./what-if.js";

export interface PartialDependence {
  readonly feature: string;
  /** Numbers rise; categories come commonest first. Null is last, if the data has missing values. */
  readonly values: readonly FeatureValue[];
  /** Values × outputs: the mean prediction when every row is given that value. */
  readonly predictions: Float64Array;
}

export interface PartialDependenceOptions {
  /** The most values to try: evenly spaced quantiles, or the commonest categories. Default: 20. */
  readonly points?: number;
  /** Larger data is thinned to this many rows. Default: 1,000. */
  readonly maxRows?: number;
  /** Averages margins instead of predictions. Default: false. */
  readonly margin?: boolean;
}

const GOLDEN_FRACTION = (Math.sqrt(5) - 1) / 2;

/** At most `count` rows, in order: one from each equal stretch, at a place that follows no period in the data. */
export function thinRows<T extends Data>(data: T, count: number): T {
  const rows = rowCount(data);
  if (rows <= count) return data;
  const startOf = (stretch: number): number => Math.floor((stretch * rows) / count);
  const chosen = Int32Array.from({ length: count }, (_, stretch) => {
    return startOf(stretch) + ((stretch * GOLDEN_FRACTION) % 1) * (startOf(stretch + 1) - startOf(stretch));
  });
  return selectRows(data, chosen);
}

function quantiles(present: FloatArray, points: number): number[] {
  const sorted = present.filter(Number.isFinite).sort();
  const distinct = [...new Set(sorted)];
  if (distinct.length <= points) return distinct;
  const last = sorted.length - 1;
  return [...new Set(Array.from({ length: points }, (_, point) => sorted[Math.round((point * last) / (points - 1))]))];
}

function commonest(present: FloatArray, points: number): number[] {
  const counts = new Map<number, number>();
  for (const code of present) counts.set(code, (counts.get(code) ?? 0) + 1);
  return [...counts.keys()].sort((a, b) => counts.get(b)! - counts.get(a)! || a - b).slice(0, points);
}

/** How the mean prediction moves as one feature, given by name or position, is set to each of a range of values. */
export function partialDependence(
  model: Model,
  data: Data,
  feature: string | number,
  options: PartialDependenceOptions = {},
): PartialDependence {
  const { schema, transform } = dataOf(model);
  const defaults: Required<PartialDependenceOptions> = { points: 20, maxRows: 1000, margin: false };
  const { points, maxRows, margin } = withDefaults(options, defaults);
  checkWhole("points", points, 2);
  checkWhole("maxRows", maxRows, 1);
  const index = featureIndex(schema, feature);
  const described = schema.features[index];
  const whatIf = new WhatIf(model.data, thinRows(data, maxRows), index);
  const present = whatIf.columns[index].filter((value) => !Number.isNaN(value));
  const grid = (described.type === "number" ? quantiles : commonest)(present, points);
  if (present.length < whatIf.rows) grid.push(NaN);

  const { outputs } = model;
  const predictions = new Float64Array(grid.length * outputs);
  grid.forEach((value, point) => {
    const results = whatIf.margins(whatIf.columns.with(index, new Float64Array(whatIf.rows).fill(value)));
    if (!margin) applyTransform(transform, results, outputs);
    results.forEach((result, cell) => (predictions[point * outputs + (cell % outputs)] += result / whatIf.rows));
  });
  return { feature: described.name, values: grid.map((value) => decodeValue(described, value)), predictions };
}
