/**
 * Accelerated failure time: ln(lifetime) = margin + scale × noise. A row's two lanes are the ends of the interval
 * that its noise lies in. Everything goes through hazards and log survival, which stay accurate far into the tails.
 */
import { exp, first, log, mulAdd, pair, second, softplus } from "./math";
import { DOUBLE, RowJob, taskEnd, taskStart } from "./rows";

/** In the order of the `distribution` option's choices. */
export enum Lifetime {
  Normal,
  Logistic,
  Extreme,
}

const LOG_SQRT_TAU: f64 = 0.9189385332046728;
const MIN_HESSIAN: f64 = 1e-16;
/** A narrower interval is an exact time. */
const MIN_WIDTH: f64 = 1e-7;
/** Once the log survival has fallen this far, an interval's upper end no longer matters. */
const NEGLIGIBLE_FALL: f64 = 40;
/** Below this, normal survival is 1 to double precision. */
const NORMAL_LOW: f64 = -9;
/** The extreme-value tails are double exponentials. A row past these bounds counts as if it were on them. */
const EXTREME_LOW: f64 = -200;
const EXTREME_HIGH: f64 = 15;

/** Normal survival ÷ density at x ≥ 0: a Chebyshev fit in 4 / (4 + x), good to 2e-9 everywhere. */
// @inline
function millsRatio(x: v128): v128 {
  const t = f64x2.div(pair(4), f64x2.add(pair(4), x));
  let fit = mulAdd(pair(-0.0005408368042443061), t, pair(-0.023899367784832454));
  fit = mulAdd(mulAdd(fit, t, pair(0.13966452237787197)), t, pair(-0.28569557734123785));
  fit = mulAdd(mulAdd(fit, t, pair(0.24538835856168853)), t, pair(-0.12905092185704445));
  fit = mulAdd(mulAdd(fit, t, pair(0.11396933713005539)), t, pair(0.09490860909620925));
  fit = mulAdd(mulAdd(fit, t, pair(0.1612475416285903)), t, pair(0.2029390262106396));
  fit = mulAdd(mulAdd(fit, t, pair(0.2343836001720647)), t, pair(0.24999984502781272));
  return f64x2.mul(mulAdd(fit, t, pair(0.2500000004593169)), t);
}

// @inline
function logDensity(distribution: Lifetime, z: v128): v128 {
  if (distribution == Lifetime.Normal) return mulAdd(f64x2.mul(z, z), pair(-0.5), pair(-LOG_SQRT_TAU));
  if (distribution == Lifetime.Logistic) return mulAdd(softplus(z), pair(-2), z);
  return f64x2.sub(z, exp(z));
}

/** The derivative of the log density. */
// @inline
function score(distribution: Lifetime, z: v128): v128 {
  if (distribution == Lifetime.Normal) return f64x2.neg(z);
  if (distribution == Lifetime.Logistic) return mulAdd(hazard(distribution, z), pair(-2), pair(1));
  return f64x2.sub(pair(1), exp(z));
}

/** Density ÷ survival. */
// @inline
function hazard(distribution: Lifetime, z: v128): v128 {
  if (distribution == Lifetime.Logistic) return f64x2.div(pair(1), f64x2.add(pair(1), exp(f64x2.neg(z))));
  if (distribution == Lifetime.Extreme) return exp(z);
  const ratio = millsRatio(f64x2.abs(z));
  const density = v128.bitselect(exp(logDensity(Lifetime.Normal, z)), pair(1), f64x2.lt(z, pair(0)));
  const tail = f64x2.mul(density, ratio);
  return f64x2.div(density, v128.bitselect(f64x2.sub(pair(1), tail), tail, f64x2.lt(z, pair(0))));
}

// @inline
function logSurvival(distribution: Lifetime, z: v128, hazards: v128): v128 {
  if (distribution == Lifetime.Extreme) return f64x2.neg(hazards);
  if (distribution == Lifetime.Logistic) return f64x2.neg(softplus(z));
  return v128.and(f64x2.sub(logDensity(Lifetime.Normal, z), log(hazards)), f64x2.gt(z, pair(NORMAL_LOW)));
}

/** 1 - e^-x. */
// @inline
function shareLost(fall: f64): f64 {
  return fall < 1e-5 ? fall * (1 - fall / 2) : 1 - first(exp(pair(-fall)));
}

// @inline
function standardize(distribution: Lifetime, scale: f64, bounds: v128, margin: f64): v128 {
  const z = f64x2.mul(f64x2.sub(bounds, pair(margin)), pair(1 / scale));
  if (distribution != Lifetime.Extreme) return z;
  return f64x2.add(z, pair(max(EXTREME_LOW - second(z), 0) + min(EXTREME_HIGH - first(z), 0)));
}

/** A symmetric distribution's lower tail is handled as its upper one. */
// @inline
function shouldMirror(distribution: Lifetime, z: v128): bool {
  return distribution != Lifetime.Extreme && first(z) + second(z) < 0;
}

// @inline
function mirror(z: v128): v128 {
  return f64x2.neg(v128.shuffle<f64>(z, z, 1, 0));
}

export function lifetimeLoss(distribution: Lifetime, scale: f64, bounds: v128, margin: f64): f64 {
  let z = standardize(distribution, scale, bounds, margin);
  if (second(z) - first(z) < MIN_WIDTH) {
    return first(bounds) + first(f64x2.sub(log(pair(scale)), logDensity(distribution, z)));
  }
  if (shouldMirror(distribution, z)) z = mirror(z);
  const logs = logSurvival(distribution, z, hazard(distribution, z));
  return -first(logs) - first(log(pair(shareLost(first(logs) - second(logs)))));
}

/** The gradient and the hessian at an exact time, as if the scale were 1. */
// @inline
function exactDerivatives(distribution: Lifetime, z: v128): v128 {
  const slope = first(score(distribution, z));
  if (distribution == Lifetime.Normal) return f64x2(slope, 1);
  return f64x2(slope, distribution == Lifetime.Logistic ? (1 - slope * slope) / 2 : 1 - slope);
}

/** The same for a time within an interval. */
// @inline
function censoredDerivatives(distribution: Lifetime, interval: v128): v128 {
  const mirrored = shouldMirror(distribution, interval);
  const z = mirrored ? mirror(interval) : interval;
  const hazards = hazard(distribution, z);
  const logs = logSurvival(distribution, z, hazards);
  const fall = first(logs) - second(logs);
  const lost = fall > NEGLIGIBLE_FALL ? 1.0 : shareLost(fall);
  // Each end's density, as a share of the interval's probability.
  const densities = f64x2.div(f64x2.mul(hazards, f64x2(1, 1 - lost)), pair(lost));
  const slopes = f64x2.mul(densities, score(distribution, z));
  const gradient = second(densities) - first(densities);
  return f64x2(mirrored ? -gradient : gradient, gradient * gradient + first(slopes) - second(slopes));
}

/** The labels are two columns: the logarithms of the lower and the upper bounds. */
@unmanaged
export class AftJob extends RowJob {
  distribution: i32 = 0;
  scale: f64 = 0;
}

export function aft(job: AftJob, task: i32): void {
  const distribution = job.distribution;
  const inverseScale = 1 / job.scale;
  for (let at = taskStart(job, task), end = taskEnd(job, task); at < end; at += DOUBLE) {
    const bounds = f64x2(load<f64>(job.labels + at), load<f64>(job.labels + job.columnBytes + at));
    const z = standardize(distribution, job.scale, bounds, load<f64>(job.margins + at));
    const isExact = second(z) - first(z) < MIN_WIDTH;
    const derivatives = isExact ? exactDerivatives(distribution, z) : censoredDerivatives(distribution, z);
    const factor = job.weights ? load<f64>(job.weights + at) * inverseScale : inverseScale;
    store<f64>(job.gradients + at, first(derivatives) * factor);
    store<f64>(job.hessians + at, max(second(derivatives), MIN_HESSIAN) * factor * inverseScale);
  }
}
