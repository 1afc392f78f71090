import { encodeFeatures, rowReader } from "@boostwood/model";
import { explain, thinRows, type Data, type Importance, type Model } from "boostwood";
import type { Output } from "./outputs.js";

/** One feature's SHAP values, a row each. */
export interface Swarm {
  readonly feature: string;
  readonly contributions: readonly number[];
  /** Where the row's value lies among the feature's, from 0 to 1. NaN for a category or a missing value. */
  readonly ranks: readonly number[];
}

export interface ShapSummary {
  readonly output: string;
  readonly swarms: readonly Swarm[];
}

const MOST_FEATURES = 10;
const MOST_ROWS = 400;
/** Each dot is an element of the page. */
const MOST_ROWS_OVER_ALL_OUTPUTS = 1000;
const MOST_VALUES = 2e7;

/** Ranks, not values, so that an outlier does not take the whole range of colours. Equal values share a rank. */
function ranksOf(values: readonly number[]): number[] {
  const distinct = [...new Set(values)].filter((value) => !Number.isNaN(value)).sort((a, b) => a - b);
  const ranks = new Map(
    distinct.map((value, rank) => [value, distinct.length > 1 ? rank / (distinct.length - 1) : 0.5]),
  );
  return values.map((value) => ranks.get(value) ?? NaN);
}

/** The positions of the largest sizes above 0, largest first. */
function largest(sizes: Float64Array): number[] {
  const positions = [...sizes.keys()].filter((position) => sizes[position] > 0);
  return positions.sort((a, b) => sizes[b] - sizes[a]).slice(0, MOST_FEATURES);
}

/** `strongest` ranks the features by their mean absolute SHAP value, over all outputs. */
export function summarizeShap(
  model: Model,
  data: Data,
  shown: readonly Output[],
): { summaries: ShapSummary[]; strongest: Importance[] } {
  const { schema } = model.data;
  const { outputs } = model;
  const width = schema.features.length + 1;
  const wanted = Math.min(MOST_ROWS, MOST_ROWS_OVER_ALL_OUTPUTS / shown.length, MOST_VALUES / (outputs * width));
  const sample = thinRows(data, Math.ceil(wanted));
  const values = explain(model, sample);
  const encoded = encodeFeatures(schema, sample);
  const read = rowReader(encoded);
  const rows = Array.from({ length: encoded.rows }, (_, row) => row);

  function meanSizes(among: readonly number[]): Float64Array {
    const sizes = new Float64Array(width - 1);
    for (const row of rows) {
      for (const output of among) {
        const start = (row * outputs + output) * width;
        for (let feature = 0; feature < sizes.length; feature++) sizes[feature] += Math.abs(values[start + feature]);
      }
    }
    return sizes.map((size) => size / (rows.length * among.length));
  }

  const summaries = shown.map(({ index: output, name }) => {
    const swarms = largest(meanSizes([output])).map((feature) => ({
      feature: schema.features[feature].name,
      contributions: rows.map((row) => values[(row * outputs + output) * width + feature]),
      ranks: ranksOf(rows.map((row) => (schema.features[feature].type === "number" ? read(row)[feature] : NaN))),
    }));
    return { output: name, swarms };
  });
  const overall = meanSizes(Array.from({ length: outputs }, (_, output) => output));
  return {
    summaries: summaries.filter(({ swarms }) => swarms.length > 0),
    strongest: largest(overall).map((feature) => ({ feature: schema.features[feature].name, value: overall[feature] })),
  };
}
