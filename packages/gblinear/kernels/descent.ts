/** Elastic-net coordinate descent on one output's quadratic model (Friedman, Hastie and Tibshirani, 2010). */
import { FLOAT, measureDense, measureSparse, Moments, moveDense, moveSparse, Term } from "./terms";

export const DOUBLE: usize = 8;

/** A curvature this far below the sums that it is the difference of is rounding error. */
const CANCELLATION: f64 = 1e-5;

@unmanaged
export class Descent {
  /** A `RowQuad` for every four rows. */
  rows: usize = 0;
  /** What a gradient and a hessian of 1 stand for there. A change of 1 stands for their ratio. */
  gradientUnit: f64 = 0;
  hessianUnit: f64 = 0;

  terms: usize = 0;
  /** f64 a term: its weight before this round. */
  weights: usize = 0;
  /** f64 a term: how far this round has moved it. */
  steps: usize = 0;
  /** f64 a term, or 0. Where given, nothing moves, and this gets the size of the step that each term would take. */
  sizes: usize = 0;

  /** The terms still to visit: i32 indices, from `next` up to `end`. */
  next: usize = 0;
  end: usize = 0;
  /** A dense column is summed in chunks that depend on the rows alone, so any threads give the same bits. */
  chunks: i32 = 0;
  chunkRows: usize = 0;
  /** A `Moments` a chunk. */
  moments: usize = 0;
  /** Whether those hold the next term's sums. */
  isMeasured: bool = false;
  center: bool = false;
  /** A dense term whose move is not yet in the changes, or 0. */
  pending: usize = 0;
  pendingStep: f32 = 0;

  learningRate: f64 = 0;
  /** Hessians count as this many times smaller. */
  reach: f64 = 0;
  l1: f64 = 0;
  l2: f64 = 0;
  /** A term whose rows have less hessian than this in all stays where it is. */
  leastHessian: f64 = 0;

  /** The sums of all rows' slopes and hessians. */
  slope: f64 = 0;
  hessian: f64 = 0;
  /** A change to every margin. It is kept apart from the changes, so that centring never visits a sparse term's zeros. */
  shift: f64 = 0;
  biasStep: f64 = 0;
}

// @inline
function nextTerm(descent: Descent): Term {
  return changetype<Term>(descent.terms + offsetof<Term>() * load<u32>(descent.next));
}

// @inline
function momentsOf(descent: Descent, chunk: i32): Moments {
  return changetype<Moments>(descent.moments + offsetof<Moments>() * <usize>chunk);
}

/** Visits the terms in order. With `pauses`, it returns true before each dense one, for the caller to measure. */
export function descend(descent: Descent, pauses: bool): bool {
  for (; descent.next < descent.end; descent.next += sizeof<u32>()) {
    const term = nextTerm(descent);
    if (term.positions) {
      settle(descent);
      measureSparse(descent.rows, term, momentsOf(descent, 0));
    } else if (pauses) {
      descent.isMeasured = !descent.isMeasured;
      if (descent.isMeasured) return true;
    } else {
      for (let chunk = 0; chunk < descent.chunks; chunk++) measureChunk(descent, chunk);
    }
    descent.pending = 0;
    takeStep(descent, term, addUp(descent, term));
  }
  settle(descent);
  return false;
}

/** `descents` holds the address of each output's. */
export function descendOutput(descents: usize, output: i32): void {
  descend(load<Descent>(descents + sizeof<usize>() * <usize>output), false);
}

export function measureChunk(descent: Descent, chunk: i32): void {
  const term = nextTerm(descent);
  const last = descent.pending ? changetype<Term>(descent.pending) : term;
  const lastStep = descent.pending ? descent.pendingStep : <f32>0;
  const start = descent.chunkRows * <usize>chunk;
  const end = min(start + descent.chunkRows, term.entries);
  measureDense(descent.rows, term, last, lastStep, FLOAT * start, FLOAT * end, momentsOf(descent, chunk));
}

function settle(descent: Descent): void {
  if (descent.pending) moveDense(descent.rows, changetype<Term>(descent.pending), descent.pendingStep);
  descent.pending = 0;
}

/** The term's moments over all chunks, in the data's own units. */
function addUp(descent: Descent, term: Term): Moments {
  const total = momentsOf(descent, 0);
  for (let chunk = 1; !term.positions && chunk < descent.chunks; chunk++) {
    const part = momentsOf(descent, chunk);
    total.slope += part.slope;
    total.first += part.first;
    total.second += part.second;
  }
  total.slope *= descent.gradientUnit * term.unit;
  total.first *= descent.hessianUnit * term.unit;
  total.second *= descent.hessianUnit * term.unit * term.unit;
  return total;
}

/** A step moves the margins along `x - pivot`. Centred, the bias makes up for the pivot, and stays at its best. */
function takeStep(descent: Descent, term: Term, moments: Moments): void {
  const at = DOUBLE * load<u32>(descent.next);
  const pivot = descent.center ? moments.first / descent.hessian : -term.origin;
  const pull = moments.first - pivot * descent.hessian;
  const slope = moments.slope + descent.shift * moments.first - pivot * descent.slope;
  const curvature = moments.second - pivot * (moments.first + pull);
  const isFlat = !(curvature > max(CANCELLATION * moments.second, descent.leastHessian * term.unit * term.unit));
  const weight = load<f64>(descent.weights + at) + load<f64>(descent.steps + at);
  const fullStep = isFlat ? 0 : penalizedStep(descent, weight, slope, curvature / descent.reach);
  if (descent.sizes) {
    store<f64>(descent.sizes + at, abs(fullStep) * (descent.center ? sqrt(abs(curvature)) : 1));
    return;
  }
  if (fullStep == 0) return;

  const step = descent.learningRate * fullStep;
  store<f64>(descent.steps + at, load<f64>(descent.steps + at) + step);
  descent.biasStep -= (pivot + term.origin) * step;
  // The changes are kept divided by the reach, which is all that the smaller hessians alter.
  const change = step / descent.reach;
  descent.shift -= pivot * change;
  descent.slope += pull * change;
  const scaledChange = <f32>((change * term.unit * descent.hessianUnit) / descent.gradientUnit);
  if (term.positions) {
    moveSparse(descent.rows, term, scaledChange);
  } else {
    descent.pending = changetype<usize>(term);
    descent.pendingStep = scaledChange;
  }
}

/** To the minimum of the parabola and the penalties, but no further than zero where L1 puts a kink there. */
// @inline
function penalizedStep(descent: Descent, weight: f64, slope: f64, curvature: f64): f64 {
  const ridgeSlope = slope + descent.l2 * weight;
  const ridgeCurvature = curvature + descent.l2;
  return weight * ridgeCurvature >= ridgeSlope
    ? max(-(ridgeSlope + descent.l1) / ridgeCurvature, -weight)
    : min(-(ridgeSlope - descent.l1) / ridgeCurvature, -weight);
}
