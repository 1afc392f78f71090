/** Every distinct condition of a forest gets a mask, which the channel of its column fills for each block. */
import type { CategorySets, SetGroup } from "../category-sets.js";
import { findSorted } from "../columns.js";
import { PresenceLayout, type ChannelLayout } from "../generated/kernels.js";
import { LEAF, type Tree } from "../model-data.js";
import { BLOCK_ROWS, MASK_BYTES, roundUp, type Fields, type Image } from "./image.js";
import { addRankTable } from "./rank-table.js";

export type Channel = Fields<typeof ChannelLayout> & { readonly column: number; readonly masks: number };

/** The scratch offset of the mask of the rows that go left at a split. */
export type ConditionFinder = (tree: number, node: number) => number;

interface ThresholdUse {
  readonly thresholds: number[];
  /** Whether any split sends missing values right, and whether any sends them left. */
  readonly sides: [right: boolean, left: boolean];
}

interface ThresholdChannel {
  readonly channel: Channel;
  readonly cuts: Float64Array;
  readonly masksBySide: readonly [right: number, left: number];
}

function thresholdUses(trees: readonly Tree[]): Map<number, ThresholdUse> {
  const uses = new Map<number, ThresholdUse>();
  for (const { feature, threshold, missingLeft, categories } of trees) {
    for (let node = 0; node < feature.length; node++) {
      if (feature[node] === LEAF || categories?.has(node)) continue;
      let use = uses.get(feature[node]);
      if (!use) uses.set(feature[node], (use = { thresholds: [], sides: [false, false] }));
      use.thresholds.push(threshold[node]);
      use.sides[missingLeft[node]] = true;
    }
  }
  return uses;
}

function distinct(values: readonly number[]): Float64Array {
  const sorted = new Float64Array(values).sort();
  let count = 1;
  for (let i = 1; i < sorted.length; i++) if (sorted[i] !== sorted[count - 1]) sorted[count++] = sorted[i];
  return sorted.subarray(0, count);
}

function thresholdChannel(image: Image, column: number, { thresholds, sides }: ThresholdUse): ThresholdChannel {
  const cuts = distinct(thresholds);
  const [anyRight, anyLeft] = sides;
  const state = image.reserveScratch(PresenceLayout.size);
  const masks = image.reserveScratch((cuts.length + 1) * MASK_BYTES);
  const masksWithMissing = anyLeft && anyRight ? image.reserveScratch(cuts.length * MASK_BYTES) : masks;
  const channel = {
    ...addRankTable(image, cuts),
    column,
    state,
    masks,
    masksWithMissing,
    alwaysMissingLeft: !anyRight,
  };
  return { channel, cuts, masksBySide: [masks, masksWithMissing] };
}

function setChannel(image: Image, { column, setCount, codes, members, rowBytes }: SetGroup): Channel {
  return {
    ...addRankTable(image, new Float64Array(codes)),
    column,
    setCount,
    members: image.append(members),
    memberBytes: rowBytes,
    state: image.reserveScratch(BLOCK_ROWS * Uint32Array.BYTES_PER_ELEMENT),
    masks: image.reserveScratch(roundUp(setCount, 8) * MASK_BYTES),
  };
}

/** The channels come by rising column. */
export function addChannels(
  image: Image,
  trees: readonly Tree[],
  { groups, places }: CategorySets,
): { channels: Channel[]; conditionOf: ConditionFinder } {
  const uses = [...thresholdUses(trees)].sort(([a], [b]) => a - b);
  const byColumn = new Map(uses.map(([column, use]) => [column, thresholdChannel(image, column, use)]));
  const byGroup = groups.map((group) => setChannel(image, group));

  const conditionOf: ConditionFinder = (tree, node) => {
    const place = places[tree]?.get(node);
    if (place) return byGroup[place.group].masks + place.set * MASK_BYTES;
    const { feature, threshold, missingLeft } = trees[tree];
    const { cuts, masksBySide } = byColumn.get(feature[node])!;
    return masksBySide[missingLeft[node]] + findSorted(cuts, threshold[node]) * MASK_BYTES;
  };
  const channels = [...Array.from(byColumn.values(), ({ channel }) => channel), ...byGroup];
  return { channels: channels.sort((a, b) => a.column - b.column), conditionOf };
}
