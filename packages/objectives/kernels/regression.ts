import { exp, first, log, mulAdd, pair, second } from "./math";
import { DOUBLE, emit, labelsAt, marginsAt, PAIR, RowJob, taskEnd, taskStart, weigh } from "./rows";

// @inline
function residualsAt(job: RowJob, at: usize): v128 {
  return f64x2.sub(marginsAt(job, at), labelsAt(job, at));
}

// @inline
function signOf(x: v128): v128 {
  return f64x2.sub(v128.and(f64x2.gt(x, pair(0)), pair(1)), v128.and(f64x2.lt(x, pair(0)), pair(1)));
}

export function squared(job: RowJob, task: i32): void {
  for (let at = taskStart(job, task), end = taskEnd(job, task); at < end; at += PAIR) {
    emit(job, at, residualsAt(job, at), pair(1));
  }
  weigh(job, task);
}

export function absolute(job: RowJob, task: i32): void {
  for (let at = taskStart(job, task), end = taskEnd(job, task); at < end; at += PAIR) {
    emit(job, at, signOf(residualsAt(job, at)), pair(1));
  }
  weigh(job, task);
}

export function absolutePercentage(job: RowJob, task: i32): void {
  for (let at = taskStart(job, task), end = taskEnd(job, task); at < end; at += PAIR) {
    const size = f64x2.pmax(f64x2.abs(labelsAt(job, at)), pair(1));
    emit(job, at, f64x2.div(signOf(residualsAt(job, at)), size), pair(1));
  }
  weigh(job, task);
}

@unmanaged
export class LevelJob extends RowJob {
  alpha: f64 = 0;
}

export function quantile(job: LevelJob, task: i32): void {
  const over = pair(1 - job.alpha);
  const under = pair(-job.alpha);
  for (let at = taskStart(job, task), end = taskEnd(job, task); at < end; at += PAIR) {
    emit(job, at, v128.bitselect(over, under, f64x2.ge(residualsAt(job, at), pair(0))), pair(1));
  }
  weigh(job, task);
}

export function expectile(job: LevelJob, task: i32): void {
  const over = pair(1 - job.alpha);
  const under = pair(job.alpha);
  for (let at = taskStart(job, task), end = taskEnd(job, task); at < end; at += PAIR) {
    const residual = residualsAt(job, at);
    const side = v128.bitselect(over, under, f64x2.ge(residual, pair(0)));
    emit(job, at, f64x2.mul(side, residual), side);
  }
  weigh(job, task);
}

/** A loss that turns from squared to absolute at a residual of about `width`. */
@unmanaged
export class RobustJob extends RowJob {
  width: f64 = 0;
  /** The true hessian, and not gradient ÷ residual. */
  newton: bool = false;
}

export function huber(job: RobustJob, task: i32): void {
  const high = pair(job.width);
  const low = pair(-job.width);
  for (let at = taskStart(job, task), end = taskEnd(job, task); at < end; at += PAIR) {
    emit(job, at, f64x2.pmin(f64x2.pmax(residualsAt(job, at), low), high), pair(1));
  }
  weigh(job, task);
}

export function pseudoHuber(job: RobustJob, task: i32): void {
  const inverseWidth = pair(1 / job.width);
  for (let at = taskStart(job, task), end = taskEnd(job, task); at < end; at += PAIR) {
    const residual = residualsAt(job, at);
    const scaled = f64x2.mul(residual, inverseWidth);
    const damping = f64x2.div(pair(1), f64x2.sqrt(mulAdd(scaled, scaled, pair(1))));
    const hessian = job.newton ? f64x2.mul(damping, f64x2.mul(damping, damping)) : damping;
    emit(job, at, f64x2.mul(residual, damping), hessian);
  }
  weigh(job, task);
}

/** Keeps the division by the width finite where every residual is 0. */
const MIN_WIDTH: f64 = 1e-300;

/** Sets the width to the square of the residuals' mean square root, which outliers move little. */
export function fitWidth(job: RobustJob, totalWeight: f64): void {
  let total = pair(0);
  for (let at: usize = 0; at < job.columnBytes; at += PAIR) {
    const roots = f64x2.sqrt(f64x2.abs(residualsAt(job, at)));
    const weighted = job.weights ? f64x2.mul(roots, v128.load(job.weights + at)) : roots;
    total = f64x2.add(total, at + DOUBLE < job.columnBytes ? weighted : f64x2.replace_lane(weighted, 1, 0));
  }
  const meanRoot = (first(total) + second(total)) / totalWeight;
  job.width = max(meanRoot * meanRoot, MIN_WIDTH);
}

export function fair(job: RobustJob, task: i32): void {
  const width = pair(job.width);
  for (let at = taskStart(job, task), end = taskEnd(job, task); at < end; at += PAIR) {
    const residual = residualsAt(job, at);
    const damping = f64x2.div(width, f64x2.add(f64x2.abs(residual), width));
    emit(job, at, f64x2.mul(residual, damping), job.newton ? f64x2.mul(damping, damping) : damping);
  }
  weigh(job, task);
}

const MIN_SQUARED_LOG_HESSIAN: f64 = 1e-6;
const MIN_LOG_ARGUMENT: f64 = 1e-6;

/** On margins in the labels' units. The labels arrive as ln(1 + y). */
export function squaredLog(job: RowJob, task: i32): void {
  for (let at = taskStart(job, task), end = taskEnd(job, task); at < end; at += PAIR) {
    const shifted = f64x2.pmax(f64x2.add(marginsAt(job, at), pair(1)), pair(MIN_LOG_ARGUMENT));
    const error = f64x2.sub(log(shifted), labelsAt(job, at));
    const slope = f64x2.div(pair(1), shifted);
    const hessian = f64x2.mul(f64x2.sub(pair(1), error), f64x2.mul(slope, slope));
    emit(job, at, f64x2.mul(error, slope), f64x2.pmax(hessian, pair(MIN_SQUARED_LOG_HESSIAN)));
  }
  weigh(job, task);
}

/** No row asks for a longer step on a log scale, so one huge count cannot send its leaf to infinity. */
const MAX_LOG_STEP: f64 = 10;

// @inline
function emitBounded(job: RowJob, at: usize, gradient: v128, hessian: v128): void {
  emit(job, at, gradient, f64x2.pmax(hessian, f64x2.mul(f64x2.abs(gradient), pair(1 / MAX_LOG_STEP))));
}

@unmanaged
export class PoissonJob extends RowJob {
  maxDeltaStep: f64 = 0;
}

export function poisson(job: PoissonJob, task: i32): void {
  const caution = exp(pair(job.maxDeltaStep));
  for (let at = taskStart(job, task), end = taskEnd(job, task); at < end; at += PAIR) {
    const mean = exp(marginsAt(job, at));
    emitBounded(job, at, f64x2.sub(mean, labelsAt(job, at)), f64x2.mul(mean, caution));
  }
  weigh(job, task);
}

export function gamma(job: RowJob, task: i32): void {
  for (let at = taskStart(job, task), end = taskEnd(job, task); at < end; at += PAIR) {
    const ratio = f64x2.mul(labelsAt(job, at), exp(f64x2.neg(marginsAt(job, at))));
    emitBounded(job, at, f64x2.sub(pair(1), ratio), ratio);
  }
  weigh(job, task);
}

@unmanaged
export class TweedieJob extends RowJob {
  power: f64 = 0;
}

export function tweedie(job: TweedieJob, task: i32): void {
  const falling = pair(1 - job.power);
  const rising = pair(2 - job.power);
  for (let at = taskStart(job, task), end = taskEnd(job, task); at < end; at += PAIR) {
    const margin = marginsAt(job, at);
    const observed = f64x2.mul(labelsAt(job, at), exp(f64x2.mul(margin, falling)));
    const expected = exp(f64x2.mul(margin, rising));
    const hessian = f64x2.sub(f64x2.mul(rising, expected), f64x2.mul(falling, observed));
    emitBounded(job, at, f64x2.sub(expected, observed), hessian);
  }
  weigh(job, task);
}
