import { exp, pair } from "./math";
import { emit, labelsAt, marginsAt, PAIR, RowJob, storeRows, taskEnd, taskStart } from "./rows";

/** Keeps a Newton step finite where the classes are perfectly separated. */
const MIN_HESSIAN: f64 = 1e-16;

@unmanaged
export class LogisticJob extends RowJob {
  sigmoid: f64 = 0;
  positiveWeight: f64 = 0;
}

export function logistic(job: LogisticJob, task: i32): void {
  const sigmoid = pair(job.sigmoid);
  const positiveWeight = pair(job.positiveWeight);
  for (let at = taskStart(job, task), end = taskEnd(job, task); at < end; at += PAIR) {
    const label = labelsAt(job, at);
    const oddsAgainst = exp(f64x2.neg(f64x2.mul(marginsAt(job, at), sigmoid)));
    const p = f64x2.div(pair(1), f64x2.add(pair(1), oddsAgainst));
    // 1 - p, without the cancellation.
    const q = f64x2.mul(oddsAgainst, p);
    const positive = f64x2.mul(f64x2.mul(label, positiveWeight), sigmoid);
    const negative = f64x2.mul(f64x2.sub(pair(1), label), sigmoid);
    const variance = f64x2.pmax(f64x2.mul(p, q), pair(MIN_HESSIAN));
    const gradient = f64x2.sub(f64x2.mul(p, negative), f64x2.mul(q, positive));
    emit(job, at, gradient, f64x2.mul(variance, f64x2.mul(f64x2.add(positive, negative), sigmoid)));
  }
}

@unmanaged
export class SoftmaxJob extends RowJob {
  classes: i32 = 0;
  /** Two blocks of `blockBytes` a thread. */
  scratch: usize = 0;
  blockBytes: usize = 0;
  hessianFactor: f64 = 0;
}

export function softmax(job: SoftmaxJob, task: i32, thread: i32): void {
  const scratch = job.scratch + 2 * job.blockBytes * <usize>thread;
  for (let start = taskStart(job, task), end = taskEnd(job, task); start < end; start += job.blockBytes) {
    const blockEnd = min(start + job.blockBytes, end);
    // Shifted so that a position in the columns is also one in the scratch blocks.
    const peaks = scratch - start;
    const totals = peaks + job.blockBytes;
    findPeaks(job, start, blockEnd, peaks, totals);
    exponentiate(job, start, blockEnd, peaks, totals);
    normalize(job, start, blockEnd, totals);
  }
}

function findPeaks(job: SoftmaxJob, start: usize, end: usize, peaks: usize, totals: usize): void {
  for (let at = start; at < end; at += PAIR) {
    v128.store(peaks + at, marginsAt(job, at));
    v128.store(totals + at, pair(0));
  }
  for (let output = 1; output < job.classes; output++) {
    const margins = job.margins + job.columnBytes * <usize>output;
    for (let at = start; at < end; at += PAIR) {
      v128.store(peaks + at, f64x2.pmax(v128.load(peaks + at), v128.load(margins + at)));
    }
  }
}

/** Leaves e^(margin - peak) in the gradients, and each row's sum of them in `totals`. */
function exponentiate(job: SoftmaxJob, start: usize, end: usize, peaks: usize, totals: usize): void {
  for (let output = 0; output < job.classes; output++) {
    const margins = job.margins + job.columnBytes * <usize>output;
    const powers = job.gradients + job.columnBytes * <usize>output;
    for (let at = start; at < end; at += PAIR) {
      const power = exp(f64x2.sub(v128.load(margins + at), v128.load(peaks + at)));
      storeRows(job, powers, at, power);
      v128.store(totals + at, f64x2.add(v128.load(totals + at), power));
    }
  }
}

function normalize(job: SoftmaxJob, start: usize, end: usize, totals: usize): void {
  const hessianFactor = pair(job.hessianFactor);
  for (let output = 0; output < job.classes; output++) {
    const columnOffset = job.columnBytes * <usize>output;
    const powers = job.gradients + columnOffset;
    const thisClass = pair(<f64>output);
    for (let at = start; at < end; at += PAIR) {
      const p = f64x2.div(v128.load(powers + at), v128.load(totals + at));
      const isLabel = v128.and(f64x2.eq(labelsAt(job, at), thisClass), pair(1));
      const hessian = f64x2.mul(f64x2.mul(p, f64x2.sub(pair(1), p)), hessianFactor);
      emit(job, at, f64x2.sub(p, isLabel), f64x2.pmax(hessian, pair(MIN_HESSIAN)), columnOffset);
    }
  }
}
