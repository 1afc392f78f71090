import { partialDependence, type Data, type FeatureValue, type Importance, type Model } from "boostwood";
import type { Output } from "./outputs.js";

export interface Dependence {
  readonly feature: string;
  readonly kind: "number" | "date" | "time" | "category";
  readonly values: readonly FeatureValue[];
  /** For each shown output, the mean prediction at each value. */
  readonly lines: readonly (readonly number[])[];
}

const MOST_FEATURES = 6;
const POINTS = { number: 30, category: 8 };
const MOST_ROWS = 500;

/** Partial dependence on the first of the `ranked` features. */
export function dependenceOn(
  model: Model,
  data: Data,
  ranked: readonly Importance[],
  outputs: readonly Output[],
): Dependence[] {
  return ranked.slice(0, MOST_FEATURES).map(({ feature }) => {
    const described = model.data.schema.features.find(({ name }) => name === feature)!;
    const kind = described.type === "number" ? (described.unit ?? "number") : "category";
    const points = kind === "category" ? POINTS.category : POINTS.number;
    const { values, predictions } = partialDependence(model, data, feature, { points, maxRows: MOST_ROWS });
    const lines = outputs.map(({ index }) => values.map((_, point) => predictions[point * model.outputs + index]));
    return { feature, kind, values, lines };
  });
}
