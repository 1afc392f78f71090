/** Encoded features and outputs, as the user knows them. */
import { didYouMean, type Feature, type Label, type Model, type Schema } from "@boostwood/model";

/** A feature's value: a number, a category's label, or a date or time in ISO 8601. Null is missing. */
export type FeatureValue = Label | null;

/** The user's features behind an encoded one: itself, or those that a cross combines. They share its credit equally. */
export function sourcesOf({ features, crosses = [] }: Schema, encoded: number): readonly number[] {
  return encoded < features.length ? [encoded] : crosses[encoded - features.length].features;
}

export function featureIndex({ features }: Schema, feature: string | number): number {
  const names = features.map(({ name }) => name);
  const index = typeof feature === "number" ? feature : names.indexOf(feature);
  if (names[index] !== undefined) return index;
  throw new RangeError(`The model has no feature ${JSON.stringify(feature)}.${didYouMean(String(feature), names)}`);
}

export function decodeValue(feature: Feature, encoded: number): FeatureValue {
  if (Number.isNaN(encoded)) return null;
  if (feature.type === "category") return feature.labels[encoded] ?? encoded;
  // A date that is out of range has no JSON form, and stays a number.
  const moment = feature.type === "number" && feature.unit && (new Date(Math.floor(encoded)).toJSON() as string | null);
  if (!moment) return encoded;
  return feature.unit === "time"
    ? moment.slice(11).replace(/(\.000)?Z/, "")
    : moment.replace(/T00:00:00\.000Z|\.000/, "");
}

const SIGNIFICANT_DIGITS = 6;

/** Drops the digits that no reader needs, but none before the point. */
export function shorten(value: number): number {
  return Math.abs(value) >= 10 ** SIGNIFICANT_DIGITS
    ? Math.round(value)
    : Number(value.toPrecision(SIGNIFICANT_DIGITS));
}

export function formatValue(value: FeatureValue): string {
  if (value === null) return "missing";
  return typeof value === "number" ? String(shorten(value)) : String(value) || '""';
}

/** What each output stands for: a class, a label column, a quantile, or failing those its position. */
export function outputNames({ classes, outputs, data }: Model): string[] {
  if (classes) return classes.slice(-outputs).map(String);
  const { targets, objective } = data.training;
  if (targets?.length === outputs) return [...targets];
  const levels = objective?.alpha;
  if (Array.isArray(levels) && levels.length === outputs) return levels.map((level) => `${objective!.name} ${level}`);
  return Array.from({ length: outputs }, (_, output) => (outputs === 1 ? "prediction" : `output ${output}`));
}
