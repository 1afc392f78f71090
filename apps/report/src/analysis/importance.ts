import { importance, permutationImportance, rowCount, type Importance, type Model } from "boostwood";
import { thinLabelled, type Labelled } from "./samples.js";

export interface Ranking {
  readonly by: "gain" | "permutation" | "shap";
  /** What shuffling is measured in. */
  readonly metric?: string;
  readonly features: readonly Importance[];
}

const MOST_FEATURES = 10;
const MOST_SHUFFLED_ROWS = 5000;
const FEWEST_SHUFFLED_ROWS = 300;
/** Rows × trees × features: a few seconds' work. */
const SHUFFLING_BUDGET = 5e8;

const top = (features: readonly Importance[]): Importance[] => features.slice(0, MOST_FEATURES);

function byGain(model: Model): Ranking | undefined {
  const features = model.data.trees.length > 0 ? importance(model) : [];
  const total = features.reduce((sum, { value }) => sum + value, 0);
  if (!(total > 0)) return undefined;
  return { by: "gain", features: top(features).map(({ feature, value }) => ({ feature, value: value / total })) };
}

/** Left out where even the fewest rows that give a steady answer would take too long. */
function byPermutation(model: Model, labelled: Labelled, metric: string): Ranking | undefined {
  const { trees, schema } = model.data;
  const width = schema.features.length;
  const affordable = Math.floor(SHUFFLING_BUDGET / (width * (width + trees.length)));
  const { data, answers } = thinLabelled(
    labelled,
    Math.max(FEWEST_SHUFFLED_ROWS, Math.min(affordable, MOST_SHUFFLED_ROWS)),
  );
  if (rowCount(data) > affordable) return undefined;
  try {
    return { by: "permutation", metric, features: top(permutationImportance(model, data, answers)) };
  } catch (error) {
    // The metric is undefined on these rows, as AUC is on one class. The scores say so.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

/** Each measure that the model and the data allow. */
export function rankingsOf(
  model: Model,
  byShap: readonly Importance[] | undefined,
  labelled: Labelled | undefined,
  scores: Readonly<Record<string, number>> = {},
): Ranking[] {
  const rankings: (Ranking | undefined)[] = [
    byGain(model),
    labelled && byPermutation(model, labelled, Object.keys(scores)[0]),
    byShap?.length ? { by: "shap", features: top(byShap) } : undefined,
  ];
  return rankings.filter((ranking) => ranking !== undefined);
}
