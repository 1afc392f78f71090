/** The table by which kernels/rank.ts finds a value's rank among a column's cuts. */
import type { ChannelLayout } from "../generated/kernels.js";
import type { Fields, Image } from "./image.js";

const BUCKETS_PER_CUT = 2;
/** The kernel always compares a value with this many cuts, so buckets need be no finer. */
const LAST_CUTS = 4;
const ROUNDER = 2 ** 52;

interface Grid {
  readonly origin: number;
  readonly scale: number;
  readonly lastBucket: number;
}

/** The kernel's arithmetic to the bit. It never falls as the value rises, which is all that the search relies on. */
function bucketOf(value: number, { origin, scale, lastBucket }: Grid): number {
  const position = (value - origin) * scale;
  return Math.min(position > 0 ? position : 0, lastBucket) + ROUNDER - ROUNDER;
}

/** Even buckets between the cuts that are `trim` from each end, so that far outliers do not stretch them. */
function gridOf(cuts: Float64Array, trim: number): Grid {
  const lastBucket = cuts.length * BUCKETS_PER_CUT;
  const origin = cuts[trim];
  const scale = lastBucket / (cuts[cuts.length - 1 - trim] - origin);
  return scale > 0 && scale < Infinity ? { origin, scale, lastBucket } : { origin: 0, scale: 0, lastBucket: 0 };
}

export function addRankTable(image: Image, cuts: Float64Array): Fields<typeof ChannelLayout> {
  for (let bucketCuts = LAST_CUTS; ; bucketCuts *= 2) {
    const grid = gridOf(cuts, bucketCuts / 2 - 1);
    const starts = new Int32Array(grid.lastBucket + 2);
    for (const cut of cuts) starts[bucketOf(cut, grid) + 1]++;
    if (starts.some((count) => count > bucketCuts)) continue;
    for (let bucket = 1; bucket < starts.length; bucket++) starts[bucket] += starts[bucket - 1];
    const padded = new Float64Array(cuts.length + bucketCuts).fill(Infinity);
    padded.set(cuts);
    return { ...grid, bucketCuts, cutCount: cuts.length, cuts: image.append(padded), buckets: image.append(starts) };
  }
}
