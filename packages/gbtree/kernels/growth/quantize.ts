/** Rounds one output's gradients and hessians to the finest grid on which their totals still fit in `Sums`. */
import { scaleRules } from "../search/rules";
import { firstLanes, GRADIENT_SHIFT, noSums, ROUNDER, secondLanes, sumLanes, Sums } from "../sums";
import { Span } from "../support/span";
import { Grower, RunTotals } from "./grower";
import { firstRow, firstRun, listRootRows, RUN_ROWS } from "./shards";

/** Of a lane. That is one bit short of its sign, which leaves room for every row rounding up. */
const TOTAL_BITS = 62;
/** These keep products of scales and penalties finite. */
const MAX_GRADIENT_EXPONENT = 400;
const MAX_HESSIAN_EXPONENT = 200;
const EXPONENT_BIAS = 1023;
const MANTISSA_BITS = 52;

/** Two rows' factors. */
// @inline
function factorsAt(factors: Span<f32>, row: i32): v128 {
  return f64x2.promote_low_f32x4(v128.load64_zero(factors.at(row)));
}

/** Two rows a turn, so the last row of an odd run is left over. `sampled` is constant once inlined. */
// @inline
function measureRows(grower: Grower, totals: RunTotals, row: i32, end: i32, sampled: bool): void {
  const gradients = grower.gradients;
  const hessians = grower.hessians;
  const factors = grower.factors;
  let absolutes = f64x2.splat(0);
  let squares = absolutes;
  let curvature = absolutes;
  let least = absolutes;
  for (const evenEnd = end & ~1; row < evenEnd; row += 2) {
    let g = v128.load(gradients.at(row));
    let h = v128.load(hessians.at(row));
    if (sampled) {
      g = f64x2.mul(g, factorsAt(factors, row));
      h = f64x2.mul(h, factorsAt(factors, row));
    }
    absolutes = f64x2.add(absolutes, f64x2.abs(g));
    squares = f64x2.add(squares, f64x2.mul(g, g));
    curvature = f64x2.add(curvature, h);
    least = f64x2.pmin(least, h);
  }
  const factor = row == end ? 0 : sampled ? (factors[row] as f64) : 1;
  const lastGradient = gradients[end - 1] * factor;
  const lastHessian = hessians[end - 1] * factor;
  totals.absoluteGradients = sumLanes(absolutes) + abs(lastGradient);
  totals.squaredGradients = sumLanes(squares) + lastGradient * lastGradient;
  totals.hessians = sumLanes(curvature) + lastHessian;
  totals.leastHessian = min(sumLanes(least), lastHessian);
}

export function measureShard(grower: Grower, shard: i32): void {
  for (let run = firstRun(grower, shard), endRun = firstRun(grower, shard + 1); run < endRun; run++) {
    const end = min((run + 1) * RUN_ROWS, grower.matrix.rows);
    if (grower.factors.exists) measureRows(grower, grower.runTotals[run], run * RUN_ROWS, end, true);
    else measureRows(grower, grower.runTotals[run], run * RUN_ROWS, end, false);
  }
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
  for (let run = 0, runs = firstRun(grower, grower.shards); run < runs; run++) {
    const totals = grower.runTotals[run];
    if (totals.leastHessian < 0) return false;
    absolutes += totals.absoluteGradients;
    squares += totals.squaredGradients;
    hessians += totals.hessians;
  }
  if (!isFinite(absolutes) || !isFinite(hessians)) return false;

  const rules = grower.rules;
  rules.countBits = max(32 - clz(grower.matrix.rows), GRADIENT_SHIFT);
  const gradientScale = scaleFor(absolutes, TOTAL_BITS - GRADIENT_SHIFT, MAX_GRADIENT_EXPONENT);
  const hessianScale = scaleFor(hessians, TOTAL_BITS - rules.countBits, MAX_HESSIAN_EXPONENT);
  scaleRules(rules, gradientScale, hessianScale);
  const noise = grower.settings.splitNoise * sqrt(squares / hessians / rules.gainUnit);
  rules.noise = isFinite(noise) ? noise : 0;
  return true;
}

/** Returns the rows' total. An odd run spills into one more row of `rowSums`. `sampled` is constant once inlined. */
// @inline
function quantizeRows(grower: Grower, row: i32, end: i32, sampled: bool): Sums {
  const gradients = grower.gradients;
  const hessians = grower.hessians;
  const rowSums = grower.rowSums;
  const factors = grower.factors;
  const gradientScale = f64x2.splat(grower.rules.gradientScale);
  const hessianScale = f64x2.splat(grower.rules.hessianScale);
  const countBits = grower.rules.countBits;
  const rounder = f64x2.splat(ROUNDER);
  // Subtracting these takes out what the shifts leave of the rounder, and counts the row.
  const gradientExcess = i64x2.splat(reinterpret<i64>(ROUNDER) << GRADIENT_SHIFT);
  const hessianExcess = i64x2.splat((reinterpret<i64>(ROUNDER) << countBits) - 1);
  let total = noSums();
  do {
    let g = v128.load(gradients.at(row));
    let h = v128.load(hessians.at(row));
    if (sampled) {
      g = f64x2.mul(g, factorsAt(factors, row));
      h = f64x2.mul(h, factorsAt(factors, row));
    }
    g = i64x2.sub(i64x2.shl(f64x2.add(f64x2.mul(g, gradientScale), rounder), GRADIENT_SHIFT), gradientExcess);
    h = i64x2.sub(i64x2.shl(f64x2.add(f64x2.mul(h, hessianScale), rounder), countBits), hessianExcess);
    if (sampled) h = v128.and(h, f64x2.gt(factorsAt(factors, row), f64x2.splat(0)));
    const first = firstLanes(g, h);
    const second = secondLanes(g, h);
    v128.store(rowSums.at(row), first);
    v128.store(rowSums.at(row), second, sizeof<Sums>());
    total = i64x2.add(total, i64x2.add(first, second));
    row += 2;
  } while (row < end);
  return end & 1 ? i64x2.sub(total, rowSums[end]) : total;
}

/** A shard's total goes with its first run's. */
export function quantizeShard(grower: Grower, shard: i32): void {
  const first = firstRow(grower, shard);
  const end = firstRow(grower, shard + 1);
  grower.runTotals[firstRun(grower, shard)].sums = grower.factors.exists
    ? quantizeRows(grower, first, end, true)
    : quantizeRows(grower, first, end, false);
  listRootRows(grower, shard);
}

export function quantizedTotal(grower: Grower): Sums {
  let total = noSums();
  for (let shard = 0; shard < grower.shards; shard++)
    total = i64x2.add(total, grower.runTotals[firstRun(grower, shard)].sums);
  return total;
}
