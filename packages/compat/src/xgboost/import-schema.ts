import type { Feature, Label, Schema, Tree } from "@boostwood/model";
import { range } from "../importing.js";
import type { LabelsDocument, ModelDocument } from "./document.js";

const CUT_LABELS = "XGBoost 3.1 and 3.2 cut non-ASCII labels short in the file. A model trained with 3.4 keeps them.";
const codes = { float32: true, rounding: "floor" } as const;

export function importSchema(
  { learner, version }: ModelDocument,
  storedLabels: readonly LabelsDocument[],
  trees: readonly Tree[],
): Schema {
  const count = learner.learner_model_param.num_feature;
  const named = learner.feature_names.length > 0;
  if (named && learner.feature_names.length !== count) {
    throw new Error(`it has ${count} features but ${learner.feature_names.length} names`);
  }
  const splitBySet = new Set<number>();
  for (const tree of trees) for (const node of tree.categories?.keys() ?? []) splitBySet.add(tree.feature[node]);
  // 3.1 and 3.2 counted characters where they should have counted bytes, and so cut non-ASCII labels short.
  const cutsLabels = version[0] === 3 && version[1] <= 2;

  const features = range(count).map((index): Feature => {
    const name = named ? learner.feature_names[index] : `f${index}`;
    if (learner.feature_types[index] !== "c" && !splitBySet.has(index)) return { name, type: "number" };
    const stored = storedLabels.at(index);
    const labels =
      stored && (stored.offsets ? textLabels(stored.offsets, stored.values, cutsLabels) : numberLabels(stored.values));
    if (labels?.length) return { name, type: "category", labels, unseen: "error", codes };
    return { name, type: "code", ...codes, ...(stored && !labels && { hint: CUT_LABELS }) };
  });
  return { features, named, absent: "missing" };
}

function numberLabels(values: ArrayLike<number>): Label[] {
  const labels = Array.from(values);
  const inexact = labels.find((label) => Math.abs(label) > Number.MAX_SAFE_INTEGER);
  if (inexact !== undefined) throw new Error(`the category ${inexact} is too large for a number to hold exactly`);
  return labels;
}

/** Undefined where the labels cannot be recovered. */
function textLabels(
  offsets: ArrayLike<number>,
  signedBytes: ArrayLike<number>,
  asciiOnly: boolean,
): Label[] | undefined {
  const bytes = Uint8Array.from(signedBytes);
  if (asciiOnly && bytes.some((byte) => byte > 0x7f)) return undefined;
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  const labels = range(offsets.length - 1).map((index) => {
    const [start, end] = [offsets[index], offsets[index + 1]];
    if (!(start >= 0 && start <= end && end <= bytes.length))
      throw new Error("the offsets of category labels are out of order");
    return decoder.decode(bytes.subarray(start, end));
  });
  return labels.some((label) => label.includes("\uFFFD")) ? undefined : labels;
}
