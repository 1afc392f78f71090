import type { Label, Model } from "@boostwood/model";

export interface Coefficient {
  readonly feature: string;
  /** For a category, which adds its weights to the margins. A number adds them times its value. */
  readonly category?: Label;
  /** One an output. */
  readonly weights: readonly number[];
}

export interface Coefficients {
  /** One an output. */
  readonly intercept: readonly number[];
  readonly terms: readonly Coefficient[];
  /** By feature: what a missing value or an unseen category adds to each output. */
  readonly missing: Readonly<Record<string, readonly number[]>>;
}

/** A linear model's weights on the margins, in the columns' own units, names and labels. */
export function coefficients(model: Model): Coefficients {
  const { schema, intercept, linear } = model.data;
  if (!linear) throw new TypeError('Only a linear model has coefficients. Train with booster: "gblinear".');
  const byOutput = (values: Float64Array | undefined, index: number): number[] =>
    Array.from(intercept, (_, output) => values?.[index * intercept.length + output] ?? 0);
  const terms = schema.features.flatMap((feature, index) =>
    Array.from({ length: linear.starts[index + 1] - linear.starts[index] }, (_, code) => ({
      feature: feature.name,
      ...(feature.type !== "number" && { category: feature.type === "category" ? feature.labels[code] : code }),
      weights: byOutput(linear.weights, linear.starts[index] + code),
    })),
  );
  const missing = schema.features.map(({ name }, index) => [name, byOutput(linear.missing, index)] as const);
  return { intercept: Array.from(intercept), terms, missing: Object.fromEntries(missing) };
}
