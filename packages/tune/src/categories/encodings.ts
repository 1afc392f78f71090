/** The ways to show a table's categories to trees that are worth trying. */
import type { Dataset, TrainOptions } from "@boostwood/core";
import type { TreeOptions } from "@boostwood/gbtree";
import type { Encoding } from "./booster.js";
import { findCrosses } from "./crosses.js";
import { categoryCounts } from "./levels.js";

/** A tree that picks its own set from more categories than this mostly fits noise. */
const MOST_PLAIN_CATEGORIES = 16;
/** Each output needs a statistic of its own, and each output's trees search them all. */
const FEW_OUTPUTS = 8;
const MOST_STATISTICS_FOR_MORE_OUTPUTS = 100;
/** A user who sets one of these has chosen the booster's own splits, or needs the columns as they are. */
const PLAIN_OPTIONS = [
  "maxOneHot",
  "maxSplitCategories",
  "categorySmoothing",
  "categoryL2",
  "minSamplesCategory",
  "minSamplesCategorySplit",
  "interactions",
  "linearLeaves",
] as const;

/** The simplest comes first. `undefined` leaves the categories to the booster. */
export async function encodingsOf(
  dataset: Dataset,
  options: TrainOptions & TreeOptions & { readonly crosses: boolean; readonly seed: number },
  goesOn: () => Promise<boolean>,
): Promise<(Encoding | undefined)[]> {
  const { schema, targets } = dataset;
  const outputs = options.objective.outputs(targets);
  const isPlain = PLAIN_OPTIONS.some((name) => options[name] !== undefined && options[name] !== false);
  const features = categoryCounts(schema).flatMap((count, feature) => (count > MOST_PLAIN_CATEGORIES ? [feature] : []));
  const isTooWide = outputs > FEW_OUTPUTS && outputs * features.length > MOST_STATISTICS_FOR_MORE_OUTPUTS;
  if (isPlain || isTooWide || dataset.features.kind === "sparse" || schema.crosses?.length) return [undefined];

  const mayCross = options.crosses && !options.initialModel && outputs === 1 && targets.labelColumns === 1;
  const crosses = mayCross ? await findCrosses(dataset, options.seed, goesOn) : [];
  const replaced = { features, crosses: [], keepsCategories: false };
  return [
    ...(features.length > 0 ? [replaced, { ...replaced, keepsCategories: true }] : [undefined]),
    ...(crosses.length > 0 ? [{ ...replaced, crosses }] : []),
  ];
}
