import { pair } from "./math";
import { expQuad, loadQuad, quad, QUAD, QuadConstants, storeQuad } from "./quads";
import { DOUBLE, emit, labelsAt, marginsAt, PAIR, RowJob, taskEnd, taskStart, weigh, weighRows } from "./rows";

/** Keeps a Newton step finite where the classes are perfectly separated. */
const MIN_HESSIAN: f32 = 1e-16;

/** The bytes of floats that stand for a stretch of a column. The logistic and softmax kernels take their labels so. */
// @inline
function asFloats(bytes: usize): usize {
  return bytes >> 1;
}

@unmanaged
export class LogisticJob extends RowJob {
  sigmoid: f32 = 0;
  positiveWeight: f32 = 0;
}

/** Few enough rows that their odds are still in cache for the second pass. */
const LOGISTIC_BLOCK: usize = 128 * QUAD;

/** In two short loops, because a processor overlaps more turns of those than of one long one. */
export function logistic(job: LogisticJob, task: i32): void {
  for (let start = taskStart(job, task), end = taskEnd(job, task); start < end; start += LOGISTIC_BLOCK) {
    findOdds(job, start, min(start + LOGISTIC_BLOCK, end));
    emitLogistic(job, start, min(start + LOGISTIC_BLOCK, end));
  }
  weigh(job, task);
}

/** Leaves the odds against each four rows where their gradients will go. */
function findOdds(job: LogisticJob, start: usize, end: usize): void {
  const constants = changetype<QuadConstants>(job.constants);
  const margins = job.margins;
  const odds = job.gradients;
  const minusSigmoid = quad(-job.sigmoid);
  for (let at = start; at < end; at += QUAD) {
    v128.store(odds + at, expQuad(f32x4.mul(loadQuad(margins + at), minusSigmoid), constants));
  }
}

function emitLogistic(job: LogisticJob, start: usize, end: usize): void {
  const one = changetype<QuadConstants>(job.constants).one;
  const labels = job.labels;
  const gradients = job.gradients;
  const hessians = job.hessians;
  const sigmoid = quad(job.sigmoid);
  const positiveFactor = quad(job.positiveWeight * job.sigmoid);
  for (let at = start; at < end; at += QUAD) {
    const label = v128.load(labels + asFloats(at));
    const oddsAgainst = v128.load(gradients + at);
    const p = f32x4.div(one, f32x4.add(one, oddsAgainst));
    // 1 - p, without the cancellation.
    const q = f32x4.mul(oddsAgainst, p);
    const positive = f32x4.mul(label, positiveFactor);
    const negative = f32x4.mul(f32x4.sub(one, label), sigmoid);
    const variance = f32x4.pmax(f32x4.mul(p, q), quad(MIN_HESSIAN));
    storeQuad(gradients + at, f32x4.sub(f32x4.mul(p, negative), f32x4.mul(q, positive)));
    storeQuad(hessians + at, f32x4.mul(variance, f32x4.mul(f32x4.add(positive, negative), sigmoid)));
  }
}

/** A row beyond the margin has no gradient, and next to no say in its leaf. */
export function hinge(job: RowJob, task: i32): void {
  for (let at = taskStart(job, task), end = taskEnd(job, task); at < end; at += PAIR) {
    const sign = f64x2.sub(f64x2.mul(labelsAt(job, at), pair(2)), pair(1));
    const inside = f64x2.lt(f64x2.mul(sign, marginsAt(job, at)), pair(1));
    emit(job, at, v128.and(inside, f64x2.neg(sign)), v128.bitselect(pair(1), pair(MIN_HESSIAN), inside));
  }
  weigh(job, task);
}

@unmanaged
export class SoftmaxJob extends RowJob {
  classes: i32 = 0;
  hessianFactor: f32 = 0;
  /** How much of a column is taken at a time. */
  blockBytes: usize = 0;
  /** For each thread, `classes + 2` blocks of floats: the peaks, the totals, then each class. */
  scratch: usize = 0;
}

export function softmax(job: SoftmaxJob, task: i32, thread: i32): void {
  const stride = asFloats(job.blockBytes);
  const peaks = job.scratch + stride * <usize>((job.classes + 2) * thread);
  const totals = peaks + stride;
  const powers = totals + stride;
  for (let start = taskStart(job, task), end = taskEnd(job, task); start < end; start += job.blockBytes) {
    const bytes = min(job.blockBytes, end - start);
    for (let at: usize = 0; at < bytes; at += QUAD) {
      v128.store(peaks + asFloats(at), quad(-Infinity));
      v128.store(totals + asFloats(at), quad(0));
    }
    for (let output: usize = 0; output < <usize>job.classes; output++) {
      gather(job.margins + job.columnBytes * output + start, bytes, powers + stride * output, peaks);
    }
    for (let output: usize = 0; output < <usize>job.classes; output++) {
      exponentiate(job, powers + stride * output, asFloats(bytes), peaks, totals);
    }
    // The peaks have served, and their block takes the labels. The totals become their inverses.
    for (let at: usize = 0; at < bytes; at += QUAD) {
      v128.store(peaks + asFloats(at), v128.load(job.labels + asFloats(start + at)));
      v128.store(totals + asFloats(at), f32x4.div(quad(1), v128.load(totals + asFloats(at))));
    }
    for (let output: usize = 0; output < <usize>job.classes; output++) {
      emitClass(job, output, start, bytes, powers + stride * output, totals, peaks);
    }
  }
}

function gather(margins: usize, bytes: usize, floats: usize, peaks: usize): void {
  for (let at: usize = 0; at < bytes; at += QUAD) {
    const margin = loadQuad(margins + at);
    v128.store(floats + asFloats(at), margin);
    v128.store(peaks + asFloats(at), f32x4.pmax(v128.load(peaks + asFloats(at)), margin));
  }
}

function exponentiate(job: SoftmaxJob, floats: usize, bytes: usize, peaks: usize, totals: usize): void {
  const constants = changetype<QuadConstants>(job.constants);
  for (let at: usize = 0; at < bytes; at += sizeof<v128>()) {
    const power = expQuad(f32x4.sub(v128.load(floats + at), v128.load(peaks + at)), constants);
    v128.store(floats + at, power);
    v128.store(totals + at, f32x4.add(v128.load(totals + at), power));
  }
}

function emitClass(
  job: SoftmaxJob,
  output: usize,
  start: usize,
  bytes: usize,
  powers: usize,
  inverses: usize,
  labels: usize,
): void {
  const one = changetype<QuadConstants>(job.constants).one;
  const hessianFactor = quad(job.hessianFactor);
  const thisClass = quad(<f32>output);
  const columnOffset = job.columnBytes * output;
  const gradients = job.gradients + columnOffset + start;
  const hessians = job.hessians + columnOffset + start;
  for (let at: usize = 0; at < bytes; at += QUAD) {
    const p = f32x4.mul(v128.load(powers + asFloats(at)), v128.load(inverses + asFloats(at)));
    const gradient = f32x4.sub(p, v128.and(f32x4.eq(v128.load(labels + asFloats(at)), thisClass), one));
    const hessian = f32x4.pmax(f32x4.mul(f32x4.mul(p, f32x4.sub(one, p)), hessianFactor), quad(MIN_HESSIAN));
    if (at + QUAD <= bytes) {
      storeQuad(gradients + at, gradient);
      storeQuad(hessians + at, hessian);
    } else {
      storeLast(gradients + at, bytes - at, gradient);
      storeLast(hessians + at, bytes - at, hessian);
    }
  }
  if (job.weights) weighRows(job, start, start + bytes, columnOffset);
}

/** The last one to three rows must not spill, because another task may have filled the next class's first ones. */
// @inline
function storeLast(address: usize, bytes: usize, values: v128): void {
  store<f64>(address, f32x4.extract_lane(values, 0));
  if (bytes > DOUBLE) store<f64>(address, f32x4.extract_lane(values, 1), DOUBLE);
  if (bytes > PAIR) store<f64>(address, f32x4.extract_lane(values, 2), PAIR);
}
