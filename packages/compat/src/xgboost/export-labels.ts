/** The category labels, in the form that XGBoost 3.1 and later match data frames against. */
import type { Feature, Label } from "@boostwood/model";
import { range } from "../importing.js";

const INT64_TAG = 15;

interface StoredLabels {
  readonly encoding: object;
  /** The codes, in the order of their labels. */
  readonly sorted: number[];
}

const NO_LABELS: StoredLabels = { encoding: { offsets: [], values: [] }, sorted: [] };

/** A boolean column reaches XGBoost as 0 and 1, which are then its codes. */
export const isFlag = (feature: Feature): boolean =>
  feature.type === "category" && feature.labels.every((label, code) => label === Boolean(code));

export function exportLabels(features: readonly Feature[]): object {
  const stored = features.map((feature) =>
    feature.type === "category" && !isFlag(feature) ? storeLabels(feature.name, feature.labels) : NO_LABELS,
  );
  if (stored.every((each) => each === NO_LABELS)) return { enc: [], feature_segments: [], sorted_idx: [] };
  return {
    enc: stored.map(({ encoding }) => encoding),
    feature_segments: boundaries(stored.map(({ sorted }) => sorted)),
    sorted_idx: stored.flatMap(({ sorted }) => sorted),
  };
}

/** XGBoost's labels are all integers or all text. */
function storeLabels(name: string, labels: readonly Label[]): StoredLabels {
  const codes = range(labels.length);
  if (labels.every((label): label is number => Number.isSafeInteger(label))) {
    return { encoding: { type: INT64_TAG, values: labels }, sorted: codes.sort((a, b) => labels[a] - labels[b]) };
  }
  const texts = labels.map(String);
  if (new Set(texts).size < texts.length)
    throw new Error(`"${name}" has categories that differ only in type, such as 1 and "1"`);
  const encoder = new TextEncoder();
  const signed = texts.map((text) => Array.from(Int8Array.from(encoder.encode(text))));
  return {
    encoding: { offsets: boundaries(signed), values: signed.flat() },
    sorted: codes.sort((a, b) => compareBytes(signed[a], signed[b])),
  };
}

function boundaries(lists: readonly (readonly number[])[]): number[] {
  let end = 0;
  return [0, ...lists.map((list) => (end += list.length))];
}

function compareBytes(a: readonly number[], b: readonly number[]): number {
  const at = a.findIndex((byte, index) => byte !== b[index]);
  return at < 0 || at >= b.length ? a.length - b.length : a[at] - b[at];
}
