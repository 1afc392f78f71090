/** Rounds one output's gradients and hessians to the finest grid on which their totals still fit in `Sums`. */
import { scaleRules } from "../search/rules";
import { noSums, ROUNDER, Sums } from "../sums";
import { ceilingDivide } from "../support/span";
import { Grower, Step } from "./grower";

/** Fixed, so that the floating-point totals do not depend on the number of threads. */
const RUN_ROWS = 16_384;
/** One bit short of what the rounder takes, which leaves room for every row rounding up. */
const TOTAL_BITS = 50;
/** These keep products of scales and penalties finite. */
const MAX_GRADIENT_EXPONENT = 400;
const MAX_HESSIAN_EXPONENT = 200;
const EXPONENT_BIAS = 1023;
const MANTISSA_BITS = 52;

export function runRows(): i32 {
  return RUN_ROWS;
}

export function planRuns(grower: Grower, step: Step): void {
  grower.plan(step, ceilingDivide(grower.matrix.rows, RUN_ROWS), grower.matrix.rows);
}

/** The sample's factors for two rows. */
// @inline
function factorsAt(factors: usize, row: i32): v128 {
  return factors ? f64x2.promote_low_f32x4(v128.load64_zero(factors + row * sizeof<f32>())) : f64x2.splat(1);
}

/** All ones, except in the lane of a row that is past the end. */
// @inline
function lanesBefore(end: i32, row: i32): v128 {
  return row + 1 < end ? i64x2(-1, -1) : i64x2(-1, 0);
}

// @inline
function sumLanes(lanes: v128): f64 {
  return f64x2.extract_lane(lanes, 0) + f64x2.extract_lane(lanes, 1);
}

export function measureRun(grower: Grower, run: i32): void {
  const gradients = grower.gradients;
  const hessians = grower.hessians;
  const factors = grower.sample.factors.at(0);
  let absolutes = f64x2.splat(0);
  let squares = absolutes;
  let curvature = absolutes;
  let least = absolutes;
  for (let row = run * RUN_ROWS, end = min(row + RUN_ROWS, grower.matrix.rows); row < end; row += 2) {
    const factor = factorsAt(factors, row);
    const present = lanesBefore(end, row);
    const g = v128.and(f64x2.mul(v128.load(gradients.at(row)), factor), present);
    const h = v128.and(f64x2.mul(v128.load(hessians.at(row)), factor), present);
    absolutes = f64x2.add(absolutes, f64x2.abs(g));
    squares = f64x2.add(squares, f64x2.mul(g, g));
    curvature = f64x2.add(curvature, h);
    least = f64x2.pmin(least, h);
  }
  const totals = grower.runTotals[run];
  totals.absoluteGradients = sumLanes(absolutes);
  totals.squaredGradients = sumLanes(squares);
  totals.hessians = sumLanes(curvature);
  totals.leastHessian = sumLanes(least);
}

/** The greatest power of two that keeps `total` times itself below 2^bits. */
function scaleFor(total: f64, bits: i32, maxExponent: i32): f64 {
  const totalBits = ((reinterpret<u64>(total) >> MANTISSA_BITS) as i32) - EXPONENT_BIAS + 1;
  return reinterpret<f64>(((min(bits - totalBits, maxExponent) + EXPONENT_BIAS) as u64) << MANTISSA_BITS);
}

/** Sets the tree's units from the measured runs. Returns false if a value is not finite, or a hessian is negative. */
export function chooseUnits(grower: Grower): bool {
  let absolutes = 0.0;
  let squares = 0.0;
  let hessians = 0.0;
  for (let run = 0; run < grower.tasks; run++) {
    const totals = grower.runTotals[run];
    if (totals.leastHessian < 0) return false;
    absolutes += totals.absoluteGradients;
    squares += totals.squaredGradients;
    hessians += totals.hessians;
  }
  if (!isFinite(absolutes) || !isFinite(hessians)) return false;

  const rules = grower.rules;
  rules.countBits = 32 - clz(grower.matrix.rows);
  const gradientScale = scaleFor(absolutes, TOTAL_BITS, MAX_GRADIENT_EXPONENT);
  const hessianScale = scaleFor(hessians, min(TOTAL_BITS, 63 - rules.countBits), MAX_HESSIAN_EXPONENT);
  scaleRules(rules, gradientScale, hessianScale);
  const noise = grower.settings.splitNoise * sqrt(squares / hessians / rules.gainUnit);
  rules.noise = isFinite(noise) ? noise : 0;
  return true;
}

// @inline
function roundToIntegers(values: v128): v128 {
  const rounder = f64x2.splat(ROUNDER);
  return i64x2.sub(f64x2.add(values, rounder), rounder);
}

export function quantizeRun(grower: Grower, run: i32): void {
  const gradients = grower.gradients;
  const hessians = grower.hessians;
  const rowSums = grower.rowSums;
  const factors = grower.sample.factors.at(0);
  const gradientScale = f64x2.splat(grower.rules.gradientScale);
  const hessianScale = f64x2.splat(grower.rules.hessianScale);
  const countBits = grower.rules.countBits;
  let total = noSums();
  for (let row = run * RUN_ROWS, end = min(row + RUN_ROWS, grower.matrix.rows); row < end; row += 2) {
    const factor = factorsAt(factors, row);
    const g = roundToIntegers(f64x2.mul(f64x2.mul(v128.load(gradients.at(row)), factor), gradientScale));
    const h = roundToIntegers(f64x2.mul(f64x2.mul(v128.load(hessians.at(row)), factor), hessianScale));
    // A true comparison is -1, so subtracting it counts the row.
    const counted = i64x2.sub(i64x2.shl(h, countBits), f64x2.gt(factor, f64x2.splat(0)));
    const first = v128.shuffle<i64>(g, counted, 0, 2);
    const second = row + 1 < end ? v128.shuffle<i64>(g, counted, 1, 3) : noSums();
    rowSums[row] = first;
    rowSums[row + 1] = second;
    total = i64x2.add(total, i64x2.add(first, second));
  }
  grower.runTotals[run].sums = total;
}

export function quantizedTotal(grower: Grower): Sums {
  let total = noSums();
  for (let run = 0; run < grower.tasks; run++) total = i64x2.add(total, grower.runTotals[run].sums);
  return total;
}
