/**
 * Finds a numeric feature's best threshold by branch and bound. A split's score is convex in its left sums, so over a
 * group of bins it is greatest at a corner of the box that those sums stay in. Finding the box costs three vector
 * operations a bin, and only the few groups whose corners beat the best score so far are scored bin by bin.
 */
import {
  countOf,
  firstLanes,
  gradientOf,
  hasRows,
  hessianOf,
  Histogram,
  noSums,
  ROUNDER,
  secondLanes,
  SLOT_BYTES,
  sumBins,
  Sums,
} from "../sums";
import { mix, randomBelow } from "../support/random";
import { Split } from "./node";
import { candidateAt, consider, considerBothWays, placeOf, Search, sendsMissingLeft, SLACK } from "./search";

const GROUP_BINS = 16;

export function groupBins(): i32 {
  return GROUP_BINS;
}

/** Records each group's running total at its end, and the least and greatest gradient sum within the group alone. */
function measureGroups(search: Search, bins: Histogram, binCount: i32): void {
  // Offset by the rounder, an integer's bits are also a float that orders as it does, and floats have min and max.
  const offset = f64x2.splat(ROUNDER);
  const ends = search.groupEnds;
  const ranges = search.groupRanges;
  let total = noSums();
  for (let first = 0, group = 0; first < binCount; first += GROUP_BINS, group++) {
    let cursor = bins.at(first);
    const stop = bins.at(min(first + GROUP_BINS, binCount));
    let running = i64x2.add(offset, v128.load(cursor));
    let least = running;
    let greatest = running;
    for (cursor += SLOT_BYTES; cursor + 5 * SLOT_BYTES <= stop; cursor += 5 * SLOT_BYTES) {
      const a = i64x2.add(running, v128.load(cursor));
      const b = i64x2.add(a, v128.load(cursor, SLOT_BYTES));
      const c = i64x2.add(b, v128.load(cursor, 2 * SLOT_BYTES));
      const d = i64x2.add(c, v128.load(cursor, 3 * SLOT_BYTES));
      running = i64x2.add(d, v128.load(cursor, 4 * SLOT_BYTES));
      least = f64x2.pmin(f64x2.pmin(least, running), f64x2.pmin(f64x2.pmin(a, b), f64x2.pmin(c, d)));
      greatest = f64x2.pmax(f64x2.pmax(greatest, running), f64x2.pmax(f64x2.pmax(a, b), f64x2.pmax(c, d)));
    }
    for (; cursor < stop; cursor += SLOT_BYTES) {
      running = i64x2.add(running, v128.load(cursor));
      least = f64x2.pmin(least, running);
      greatest = f64x2.pmax(greatest, running);
    }
    total = i64x2.add(total, i64x2.sub(running, offset));
    ends[group] = total;
    ranges[group] = f64x2.sub(firstLanes(least, greatest), offset);
  }
}

// @inline
function toFloats(integers: v128): v128 {
  const rounder = f64x2.splat(ROUNDER);
  return f64x2.sub(i64x2.add(integers, rounder), rounder);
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

/** Bounds each group's score, with `base` on the left besides. Returns the most promising group, or -1 for none. */
function boundGroups(search: Search, groups: i32, base: Sums): i32 {
  const rules = search.rules;
  const countBits = rules.countBits;
  const nodeHessian = hessianOf(search.node.sums, countBits);
  const nodeGradient = f64x2.splat(gradientOf(search.node.sums));
  const leastHessian = f64x2.splat(rules.minHessian);
  const mostHessian = f64x2.splat(nodeHessian - rules.minHessian);
  const l2 = f64x2.splat(search.l2);
  const nodeCurvature = f64x2.splat(nodeHessian + search.l2);
  const ends = search.groupEnds;
  const ranges = search.groupRanges;
  const bounds = search.groupBounds;

  let highest = f64x2.splat(0);
  let start = base;
  for (let group = 0; group < groups; group++) {
    const end = i64x2.add(base, ends[group]);
    const reached = toFloats(i64x2.shr_u(secondLanes(start, end), countBits));
    const hessians = f64x2.pmin(f64x2.pmax(reached, leastHessian), mostHessian);
    const left = f64x2.add(hessians, l2);
    const right = f64x2.sub(nodeCurvature, hessians);
    const gradients = f64x2.add(toFloats(firstLanes(start, start)), ranges[group]);
    const corners = f64x2.div(
      f64x2.pmax(
        numerators(firstLanes(gradients, gradients), nodeGradient, left, right),
        numerators(secondLanes(gradients, gradients), nodeGradient, left, right),
      ),
      f64x2.mul(left, right),
    );
    const bound = f64x2.pmax(corners, secondLanes(corners, corners));
    bounds[group] = f64x2.extract_lane(bound, 0);
    highest = f64x2.pmax(highest, bound);
    start = end;
  }
  const highestBound = f64x2.extract_lane(highest, 0);
  if (highestBound < search.score * SLACK) return -1;
  let top = 0;
  while (top < groups - 1 && bounds[top] != highestBound) top++;
  return top;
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
    const hessians = toFloats(i64x2.shr_u(counted, countBits));
    const leftCurvature = f64x2.add(hessians, l2);
    const rightCurvature = f64x2.sub(nodeCurvature, hessians);
    const promising = f64x2.ge(
      numerators(toFloats(firstLanes(middle, left)), nodeGradient, leftCurvature, rightCurvature),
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
  const left = group ? i64x2.add(base, search.groupEnds[group - 1]) : base;
  scanBins(search, bins, first, min(first + GROUP_BINS, binCount), left, missingLeft);
}

function scanThresholds(search: Search, bins: Histogram, binCount: i32, base: Sums, missingLeft: i32): void {
  if (binCount <= 2 * GROUP_BINS) return scanBins(search, bins, 0, binCount, base, missingLeft);
  if (!missingLeft) measureGroups(search, bins, binCount);
  const groups = (binCount + GROUP_BINS - 1) / GROUP_BINS;
  const top = boundGroups(search, groups, base);
  if (top < 0) return;
  scanGroup(search, bins, binCount, top, base, missingLeft);
  for (let group = 0; group < groups; group++) {
    if (group == top || search.groupBounds[group] < search.score * SLACK) continue;
    scanGroup(search, bins, binCount, group, base, missingLeft);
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
