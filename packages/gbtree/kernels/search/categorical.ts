/** A categorical feature's last value bin holds the categories too rare to have their own. It always goes right. */
import { firstLanes, gradientOf, hasRows, hessianOf, Histogram, noSums, SLOT_BYTES, Sums } from "../sums";
import { mix, randomBelow } from "../support/random";
import { flipOrder, sortEnds } from "../support/sort";
import { Split } from "./node";
import { considerBothWays, placeOf, Search, sendsMissingLeft } from "./search";

/** A sort key's low bits hold its bin, which also makes all keys distinct. */
const BIN_MASK: i64 = 0xffff;

// @inline
function splitsOneHot(search: Search, binCount: i32): bool {
  return binCount - 1 <= search.rules.settings.maxOneHot;
}

// @inline
function binAt(search: Search, place: i32): i32 {
  return (search.categoryKeys[place] & BIN_MASK) as i32;
}

/** The words that hold the counts of four bins. */
// @inline
function countsOf(bins: usize): v128 {
  const first = v128.shuffle<i32>(v128.load(bins), v128.load(bins, SLOT_BYTES), 2, 6, 3, 7);
  const second = v128.shuffle<i32>(v128.load(bins, 2 * SLOT_BYTES), v128.load(bins, 3 * SLOT_BYTES), 2, 6, 3, 7);
  return firstLanes(first, second);
}

/** Lists the categories with enough rows, with both ends of the list in order of their smoothed Newton step. */
function rankCategories(search: Search, bins: Histogram, categories: i32): i32 {
  const rules = search.rules;
  const countBits = rules.countBits;
  const minRows = search.feature.minCategoryRows;
  const smoothing = rules.categorySmoothing;
  const keys = search.categoryKeys;
  const countMask = (1 << countBits) - 1;
  let count = 0;
  for (let bin = 0; bin < categories; bin += 4) {
    const counts = v128.and(countsOf(bins.at(bin)), i32x4.splat(countMask));
    let enough = i32x4.bitmask(i32x4.ge_s(counts, i32x4.splat(minRows)));
    if (!enough) continue;
    if (categories - bin < 4) enough &= (1 << (categories - bin)) - 1;
    // @unroll
    for (let lane = 0; lane < 4; lane++) {
      keys[count] = bin + lane;
      count += (enough >> lane) & 1;
    }
  }
  for (let place = 0; place < count; place++) {
    const sums = bins[keys[place] as i32];
    const step = gradientOf(sums) / (hessianOf(sums, countBits) + smoothing);
    keys[place] = keys[place] | (flipOrder(reinterpret<i64>(step)) & ~BIN_MASK);
  }
  const sorted = min(rules.settings.maxSplitCategories, count);
  sortEnds(keys, 0, count, sorted, count - sorted);
  return count;
}

/** A candidate's place says how many categories it takes, and whether from the top of the order. */
function scanFromEnd(search: Search, bins: Histogram, ranked: i32, missing: Sums, fromTop: i32): void {
  const settings = search.rules.settings;
  const most = min(settings.maxSplitCategories, ranked);
  const onlySize = settings.extraTrees ? 1 + randomBelow(mix(search.thresholdSeed, search.feature.index), most) : 0;
  let left = noSums();
  for (let size = 1; size <= most; size++) {
    left = i64x2.add(left, bins[binAt(search, fromTop ? ranked - size : size - 1)]);
    if (!onlySize || size == onlySize) considerBothWays(search, left, missing, (size << 1) | fromTop);
  }
}

export function searchCategorical(search: Search, bins: Histogram, binCount: i32, missing: Sums): void {
  const categories = binCount - 1;
  if (splitsOneHot(search, binCount)) {
    for (let bin = 0; bin < categories; bin++)
      if (hasRows(bins[bin])) considerBothWays(search, bins[bin], missing, bin);
    return;
  }
  search.l2 += search.rules.categoryL2;
  search.minRows = max(search.minRows, search.rules.settings.minSamplesCategorySplit);
  search.ranked = rankCategories(search, bins, categories);
  scanFromEnd(search, bins, search.ranked, missing, 0);
  scanFromEnd(search, bins, search.ranked, missing, 1);
}

/** Writes the search's winning candidate into `split`. */
export function describeCategorical(search: Search, binCount: i32, split: Split): void {
  const place = placeOf(search.candidate);
  split.missingLeft = sendsMissingLeft(search.candidate);
  if (splitsOneHot(search, binCount)) {
    split.categoryCount = 1;
    split.categories[0] = place as u16;
    return;
  }
  split.categoryCount = place >> 1;
  const first = place & 1 ? search.ranked - split.categoryCount : 0;
  for (let index = 0; index < split.categoryCount; index++)
    split.categories[index] = binAt(search, first + index) as u16;
}
