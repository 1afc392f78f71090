/** Finds a numeric feature's best threshold. Only the groups of bins whose bound beats the best so far are scored. */
import {
  countOf,
  firstLanes,
  GRADIENT_SHIFT,
  gradientOf,
  hasRows,
  hessianOf,
  Histogram,
  noSums,
  ROUNDER,
  secondLanes,
  sumBins,
  Sums,
} from "../sums";
import { mix, randomBelow } from "../support/random";
import { ceilingDivide } from "../support/span";
import { BOUNDED_AT_ONCE, boundGroups, boundToReach, GROUP_BINS, measureGroups } from "./bounds";
import { Split } from "./node";
import { candidateAt, consider, considerBothWays, placeOf, Search, sendsMissingLeft, SLACK } from "./search";

/** Up to this many bins are scored without bounding them first. */
const FEW_BINS = 12;

// @inline
function hessiansAsFloats(lanes: v128, countBits: i32): v128 {
  const rounder = f64x2.splat(ROUNDER);
  return f64x2.sub(i64x2.add(i64x2.shr_u(lanes, countBits), rounder), rounder);
}

/** There is no quick signed shift. An unsigned one leaves the sign on the rounder's one mantissa bit, which serves. */
// @inline
function gradientsAsFloats(lanes: v128): v128 {
  const rounder = f64x2.splat(ROUNDER);
  return f64x2.sub(v128.xor(i64x2.shr_u(lanes, GRADIENT_SHIFT), rounder), rounder);
}

/** The numerators of two scores, over the denominators `leftCurvature × rightCurvature`. */
// @inline
function numerators(leftGradient: v128, nodeGradient: v128, leftCurvature: v128, rightCurvature: v128): v128 {
  const rightGradient = f64x2.sub(nodeGradient, leftGradient);
  return f64x2.add(
    f64x2.mul(f64x2.mul(leftGradient, leftGradient), rightCurvature),
    f64x2.mul(f64x2.mul(rightGradient, rightGradient), leftCurvature),
  );
}

/** Scores the thresholds after bins `first` up to `end`, two at a time and without dividing unless one may win. */
function scanBins(search: Search, bins: Histogram, first: i32, end: i32, left: Sums, missingLeft: i32): void {
  const rules = search.rules;
  const countBits = rules.countBits;
  const nodeHessian = hessianOf(search.node.sums, countBits);
  const nodeGradient = f64x2.splat(gradientOf(search.node.sums));
  const leastHessian = f64x2.splat(rules.minHessian);
  const mostHessian = f64x2.splat(nodeHessian - rules.minHessian);
  const l2 = f64x2.splat(search.l2);
  const nodeCurvature = f64x2.splat(nodeHessian + search.l2);

  for (let bin = first; bin < end; bin += 2) {
    const before = left;
    const middle = i64x2.add(left, bins[bin]);
    left = i64x2.add(middle, bins[bin + 1]);
    const counted = secondLanes(middle, left);
    const hessians = hessiansAsFloats(counted, countBits);
    const leftCurvature = f64x2.add(hessians, l2);
    const rightCurvature = f64x2.sub(nodeCurvature, hessians);
    const promising = f64x2.ge(
      numerators(gradientsAsFloats(firstLanes(middle, left)), nodeGradient, leftCurvature, rightCurvature),
      f64x2.mul(f64x2.splat(search.score * SLACK), f64x2.mul(leftCurvature, rightCurvature)),
    );
    const heavyEnough = v128.and(f64x2.ge(hessians, leastHessian), f64x2.le(hessians, mostHessian));
    const empty = i64x2.eq(counted, secondLanes(before, middle));
    const hits = i64x2.bitmask(v128.andnot(v128.and(promising, heavyEnough), empty));
    if (!hits) continue;
    if (hits & 1) consider(search, middle, candidateAt(bin, missingLeft));
    if (hits & 2 && bin + 1 < end) consider(search, left, candidateAt(bin + 1, missingLeft));
  }
}

// @inline
function scanGroup(search: Search, bins: Histogram, binCount: i32, group: i32, base: Sums, missingLeft: i32): void {
  const first = group * GROUP_BINS;
  const left = i64x2.add(base, search.groupStarts[group]);
  scanBins(search, bins, first, min(first + GROUP_BINS, binCount), left, missingLeft);
}

/** The first group from `group` on whose bound is at least `least`, or one past the end. */
// @inline
function nextGroup(search: Search, group: i32, groups: i32, least: v128): i32 {
  for (; group < groups; group += BOUNDED_AT_ONCE) {
    const reaching = i32x4.bitmask(f32x4.ge(v128.load(search.groupBounds.at(group)), least));
    if (reaching) return group + ctz(reaching);
  }
  return groups;
}

function scanThresholds(search: Search, bins: Histogram, binCount: i32, base: Sums, missingLeft: i32): void {
  if (binCount <= FEW_BINS) return scanBins(search, bins, 0, binCount, base, missingLeft);
  if (!missingLeft) measureGroups(search, bins, binCount);
  const groups = ceilingDivide(binCount, GROUP_BINS);
  const highest = boundGroups(search, groups, base);
  if (!v128.any_true(f32x4.ge(highest, boundToReach(search)))) return;
  // The most promising group goes first, so that it raises the bar for the others.
  const top = nextGroup(search, 0, groups, highest);
  scanGroup(search, bins, binCount, top, base, missingLeft);
  for (let group = 0; (group = nextGroup(search, group, groups, boundToReach(search))) < groups; group++) {
    if (group != top) scanGroup(search, bins, binCount, group, base, missingLeft);
  }
}

/** Tries one threshold, drawn evenly from the bins that the node's values span. */
function tryRandomThreshold(search: Search, bins: Histogram, binCount: i32, missing: Sums): void {
  let first = 0;
  while (first < binCount && !hasRows(bins[first])) first++;
  if (first == binCount) return;
  let last = binCount - 1;
  while (!hasRows(bins[last])) last--;
  const choices = last - first + i32(hasRows(missing));
  const bin = first + randomBelow(mix(search.thresholdSeed, search.feature.index), choices);
  considerBothWays(search, sumBins(bins.from(first), bin + 1 - first), missing, bin);
}

export function searchNumeric(search: Search, bins: Histogram, binCount: i32, missing: Sums): void {
  if (search.rules.settings.extraTrees) return tryRandomThreshold(search, bins, binCount, missing);
  scanThresholds(search, bins, binCount, noSums(), 0);
  if (hasRows(missing)) scanThresholds(search, bins, binCount, missing, 1);
}

/** Writes the search's winning candidate into `split`. */
export function describeNumeric(search: Search, bins: Histogram, binCount: i32, missing: Sums, split: Split): void {
  const bin = placeOf(search.candidate);
  let next = bin + 1;
  while (next < binCount && !hasRows(bins[next])) next++;
  // Thresholds among empty bins split these rows alike. The middle one leaves new rows the widest margin.
  if (next == binCount) split.bin = binCount - 1;
  else split.bin = search.rules.settings.extraTrees ? bin : (bin + next - 1) >> 1;
  split.categoryCount = 0;
  const leftIsLarger = 2 * countOf(search.left, search.rules.countBits) > search.node.count;
  split.missingLeft = hasRows(missing) ? sendsMissingLeft(search.candidate) : i32(leftIsLarger);
}
