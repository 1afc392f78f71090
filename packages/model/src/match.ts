/** Which of the data's columns is which of the model's features. */
import type { Schema } from "./schema.js";
import { missingColumnError } from "./shape.js";

/** The number of columns that trees can split on: the features, then the crosses. */
export function encodedWidth(schema: Schema): number {
  return schema.features.length + (schema.crosses?.length ?? 0);
}

/** The position of each feature in rows of `width` values, or undefined where feature `f` is at position `f`. */
export function featurePositions(schema: Schema, width: number): number[] | undefined {
  const { features, skipped = [] } = schema;
  if (width === features.length) return undefined;
  const fullWidth = features.length + skipped.length;
  if (width !== fullWidth) {
    const alternative = skipped.length > 0 ? ` (or ${fullWidth}, as in training)` : "";
    throw new RangeError(`The model needs ${features.length} values in a row${alternative}, not ${width}.`);
  }
  const left = new Set(skipped);
  return Array.from({ length: width }, (_, position) => position).filter((position) => !left.has(position));
}

/** Suggests only columns that are not features themselves. */
export function missingFeatureError(schema: Schema, name: string, available: readonly string[]): RangeError {
  const features = new Set(schema.features.map((feature) => feature.name));
  const error = missingColumnError(
    name,
    available.filter((other) => !features.has(featureName(schema, other))),
  );
  if (!schema.named) error.message += ` The model has no column names: give rows of ${features.size} values in order.`;
  return error;
}

/** The name by which the schema would know a column. */
export function featureName(schema: Schema, column: string): string {
  return schema.underscored ? column.replaceAll(" ", "_") : column;
}

/**
 * The position of each feature among named columns. They match by name or, for a model without names and the right
 * number of columns, by position.
 */
export function matchColumns(schema: Schema, names: readonly string[]): number[] {
  const byName = new Map(names.map((name, position) => [featureName(schema, name), position]));
  names.forEach((name, position) => byName.set(name, position));
  const absent = schema.features.find((feature) => !byName.has(feature.name));
  if (!absent) return schema.features.map((feature) => byName.get(feature.name)!);
  const extra = names.length - schema.features.length;
  if (schema.named || (extra !== 0 && extra !== schema.skipped?.length)) {
    throw missingFeatureError(schema, absent.name, names);
  }
  return featurePositions(schema, names.length) ?? [...names.keys()];
}
