import { pair } from "./math";
import { emitQuad, expQuad, loadQuad, quad, QUAD } from "./quads";
import { emit, labelsAt, marginsAt, PAIR, RowJob, taskEnd, taskStart } from "./rows";

/** Keeps a Newton step finite where the classes are perfectly separated. */
const MIN_HESSIAN: f32 = 1e-16;

@unmanaged
export class LogisticJob extends RowJob {
  sigmoid: f32 = 0;
  positiveWeight: f32 = 0;
}

export function logistic(job: LogisticJob, task: i32): void {
  const sigmoid = quad(job.sigmoid);
  const minusSigmoid = quad(-job.sigmoid);
  const positiveFactor = quad(job.positiveWeight * job.sigmoid);
  for (let at = taskStart(job, task), end = taskEnd(job, task); at < end; at += QUAD) {
    const label = loadQuad(job.labels + at);
    const oddsAgainst = expQuad(f32x4.mul(loadQuad(job.margins + at), minusSigmoid));
    const p = f32x4.div(quad(1), f32x4.add(quad(1), oddsAgainst));
    // 1 - p, without the cancellation.
    const q = f32x4.mul(oddsAgainst, p);
    const positive = f32x4.mul(label, positiveFactor);
    const negative = f32x4.mul(f32x4.sub(quad(1), label), sigmoid);
    const variance = f32x4.pmax(f32x4.mul(p, q), quad(MIN_HESSIAN));
    const gradient = f32x4.sub(f32x4.mul(p, negative), f32x4.mul(q, positive));
    emitQuad(job, at, gradient, f32x4.mul(variance, f32x4.mul(f32x4.add(positive, negative), sigmoid)));
  }
}

/** A row beyond the margin has no gradient, and next to no say in its leaf. */
export function hinge(job: RowJob, task: i32): void {
  for (let at = taskStart(job, task), end = taskEnd(job, task); at < end; at += PAIR) {
    const sign = f64x2.sub(f64x2.mul(labelsAt(job, at), pair(2)), pair(1));
    const inside = f64x2.lt(f64x2.mul(sign, marginsAt(job, at)), pair(1));
    emit(job, at, v128.and(inside, f64x2.neg(sign)), v128.bitselect(pair(1), pair(MIN_HESSIAN), inside));
  }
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

/** The bytes of scratch that stand for a stretch of a column. */
// @inline
function asFloats(bytes: usize): usize {
  return bytes >> 1;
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
      exponentiate(powers + stride * output, asFloats(bytes), peaks, totals);
    }
    // The peaks have served, and their block takes the labels.
    for (let at: usize = 0; at < bytes; at += QUAD) v128.store(peaks + asFloats(at), loadQuad(job.labels + start + at));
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

function exponentiate(floats: usize, bytes: usize, peaks: usize, totals: usize): void {
  for (let at: usize = 0; at < bytes; at += sizeof<v128>()) {
    const power = expQuad(f32x4.sub(v128.load(floats + at), v128.load(peaks + at)));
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
  totals: usize,
  labels: usize,
): void {
  const hessianFactor = quad(job.hessianFactor);
  const thisClass = quad(<f32>output);
  const columnOffset = job.columnBytes * output;
  for (let at: usize = 0; at < bytes; at += QUAD) {
    const p = f32x4.div(v128.load(powers + asFloats(at)), v128.load(totals + asFloats(at)));
    const isLabel = v128.and(f32x4.eq(v128.load(labels + asFloats(at)), thisClass), quad(1));
    const hessian = f32x4.mul(f32x4.mul(p, f32x4.sub(quad(1), p)), hessianFactor);
    emitQuad(job, start + at, f32x4.sub(p, isLabel), f32x4.pmax(hessian, quad(MIN_HESSIAN)), columnOffset);
  }
}
