/**
 * Upper bounds on the scores in each group of a numeric feature's bins. A split's score is convex in its left sums, so
 * it is greatest at a corner of the box that those sums stay in. Boxes are made of the sums' top 32 bits alone, which
 * takes three vector operations a bin, and lets four groups be bounded at once.
 */
import { firstLanes, GRADIENT_SHIFT, Histogram, noSums, secondLanes, SLOT_BYTES, Sums } from "../sums";
import { Search } from "./search";

export const GROUP_BINS = 8;
export const BOUNDED_AT_ONCE = 4;
const COARSE_UNIT: f64 = 4294967296;
/** A coarse sum is made of up to three parts, each rounded down. */
const ROUNDING = 3;
/** Far more than the rounding error of a bound. */
const COARSE_SLACK: f64 = 1 - 1e-5;
const MAX_COARSE_L2: f64 = 1e20;

export function groupBins(): i32 {
  return GROUP_BINS;
}

/** The coarse gradient and hessian of `a`, then those of `b`. */
// @inline
function coarse(a: Sums, b: Sums): v128 {
  return v128.shuffle<i32>(a, b, 1, 3, 5, 7);
}

/** Records the total before each group, and its box: the least coarse left sums, then the greatest. */
export function measureGroups(search: Search, bins: Histogram, binCount: i32): void {
  let start = search.groupStarts.at(0);
  let box = search.groupBoxes.at(0);
  let total = noSums();
  let cursor = bins.at(0);
  const stop = bins.at(binCount);
  do {
    let running = v128.load(cursor);
    let least = running;
    let greatest = running;
    if (cursor + GROUP_BINS * SLOT_BYTES <= stop) {
      // @unroll
      for (let bin = 0; bin < GROUP_BINS; bin++) {
        if (bin > 0) {
          running = i64x2.add(running, v128.load(cursor, bin * SLOT_BYTES));
          least = i32x4.min_s(least, running);
          greatest = i32x4.max_s(greatest, running);
        }
      }
    } else {
      for (let slot = cursor + SLOT_BYTES; slot < stop; slot += SLOT_BYTES) {
        running = i64x2.add(running, v128.load(slot));
        least = i32x4.min_s(least, running);
        greatest = i32x4.max_s(greatest, running);
      }
    }
    v128.store(start, total);
    v128.store(box, i32x4.add(coarse(least, greatest), coarse(total, total)));
    total = i64x2.add(total, running);
    start += sizeof<Sums>();
    box += sizeof<v128>();
    cursor += GROUP_BINS * SLOT_BYTES;
  } while (cursor < stop);
  for (let spare = 1; spare < BOUNDED_AT_ONCE; spare++, box += sizeof<v128>()) {
    v128.store(box, v128.load(box - sizeof<v128>()));
  }
}

/** What a hessian unit is in coarse ones. */
// @inline
function coarseHessianUnit(search: Search): f64 {
  return ((1 << search.rules.countBits) as f64) / COARSE_UNIT;
}

/** The bound that a group must reach for one of its thresholds to win. */
// @inline
export function boundToReach(search: Search): v128 {
  const gradientUnit = ((1 << GRADIENT_SHIFT) as f64) / COARSE_UNIT;
  return f32x4.splat(((search.score * COARSE_SLACK * gradientUnit * gradientUnit) / coarseHessianUnit(search)) as f32);
}

// @inline
function squaredAtMost(gradients: v128): v128 {
  const size = f32x4.convert_i32x4_s(i32x4.add(i32x4.abs(gradients), i32x4.splat(ROUNDING)));
  return f32x4.mul(size, size);
}

/** Infinite where the coarse hessian is too small to tell. */
// @inline
function inverseCurvature(hessians: v128, l2: v128): v128 {
  return f32x4.div(f32x4.splat(1), f32x4.pmax(f32x4.add(f32x4.convert_i32x4_s(hessians), l2), f32x4.splat(0)));
}

// @inline
function scores(leftSquare: v128, rightSquare: v128, leftInverse: v128, rightInverse: v128): v128 {
  return f32x4.add(f32x4.mul(leftSquare, leftInverse), f32x4.mul(rightSquare, rightInverse));
}

/** Bounds each group's score, with `base` on the left besides. Returns the highest bound in every lane. */
export function boundGroups(search: Search, groups: i32, base: Sums): v128 {
  const unit = coarseHessianUnit(search);
  const node = coarse(search.node.sums, base);
  const nodeGradient = v128.shuffle<i32>(node, node, 0, 0, 0, 0);
  const nodeHessian = i32x4.sub(v128.shuffle<i32>(node, node, 1, 1, 1, 1), i32x4.splat(ROUNDING));
  const leastHessian = i32x4.splat(((search.rules.minHessian * unit) as i32) - ROUNDING);
  const mostHessian = i32x4.sub(nodeHessian, leastHessian);
  const l2 = f32x4.splat(min(search.l2 * unit * COARSE_SLACK, MAX_COARSE_L2) as f32);
  const shift = coarse(base, base);

  let highest = f32x4.splat(0);
  let boxes = search.groupBoxes.at(0);
  let bounds = search.groupBounds.at(0);
  const stop = search.groupBoxes.at(groups);
  do {
    const a = i32x4.add(v128.load(boxes), shift);
    const b = i32x4.add(v128.load(boxes, sizeof<v128>()), shift);
    const c = i32x4.add(v128.load(boxes, 2 * sizeof<v128>()), shift);
    const d = i32x4.add(v128.load(boxes, 3 * sizeof<v128>()), shift);
    const leastOfAB = v128.shuffle<i32>(a, b, 0, 4, 1, 5);
    const leastOfCD = v128.shuffle<i32>(c, d, 0, 4, 1, 5);
    const greatestOfAB = v128.shuffle<i32>(a, b, 2, 6, 3, 7);
    const greatestOfCD = v128.shuffle<i32>(c, d, 2, 6, 3, 7);

    const low = firstLanes(leastOfAB, leastOfCD);
    const high = firstLanes(greatestOfAB, greatestOfCD);
    const lowLeft = squaredAtMost(low);
    const lowRight = squaredAtMost(i32x4.sub(nodeGradient, low));
    const highLeft = squaredAtMost(high);
    const highRight = squaredAtMost(i32x4.sub(nodeGradient, high));

    const light = i32x4.max_s(secondLanes(leastOfAB, leastOfCD), leastHessian);
    const heavy = i32x4.min_s(secondLanes(greatestOfAB, greatestOfCD), mostHessian);
    const lightLeft = inverseCurvature(light, l2);
    const lightRight = inverseCurvature(i32x4.sub(nodeHessian, light), l2);
    const heavyLeft = inverseCurvature(heavy, l2);
    const heavyRight = inverseCurvature(i32x4.sub(nodeHessian, heavy), l2);

    const corners = f32x4.pmax(
      f32x4.pmax(scores(lowLeft, lowRight, lightLeft, lightRight), scores(lowLeft, lowRight, heavyLeft, heavyRight)),
      f32x4.pmax(
        scores(highLeft, highRight, lightLeft, lightRight),
        scores(highLeft, highRight, heavyLeft, heavyRight),
      ),
    );
    // Where the limits on hessians cross, no threshold of the group is allowed.
    const bound = v128.andnot(corners, i32x4.gt_s(light, heavy));
    v128.store(bounds, bound);
    highest = f32x4.pmax(highest, bound);
    boxes += BOUNDED_AT_ONCE * sizeof<v128>();
    bounds += BOUNDED_AT_ONCE * sizeof<f32>();
  } while (boxes < stop);
  highest = f32x4.pmax(highest, v128.shuffle<i32>(highest, highest, 2, 3, 0, 1));
  return f32x4.pmax(highest, v128.shuffle<i32>(highest, highest, 1, 0, 3, 2));
}
