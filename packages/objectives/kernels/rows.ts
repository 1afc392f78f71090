/** Walking over rows two at a time. A position is a byte offset into a column of doubles. */

export const DOUBLE: usize = 8;
export const PAIR: usize = 16;

/** The columns that a loss reads and writes. Each task takes `taskBytes` of them. */
@unmanaged
export class RowJob {
  columnBytes: usize = 0;
  taskBytes: usize = 0;
  labels: usize = 0;
  /** 0 without weights. */
  weights: usize = 0;
  margins: usize = 0;
  gradients: usize = 0;
  hessians: usize = 0;
  /** The `QuadConstants`. */
  constants: usize = 0;
}

// @inline
export function taskStart(job: RowJob, task: i32): usize {
  return job.taskBytes * <usize>task;
}

// @inline
export function taskEnd(job: RowJob, task: i32): usize {
  return min(taskStart(job, task + 1), job.columnBytes);
}

// @inline
export function labelsAt(job: RowJob, at: usize): v128 {
  return v128.load(job.labels + at);
}

// @inline
export function marginsAt(job: RowJob, at: usize): v128 {
  return v128.load(job.margins + at);
}

/**
 * Stores two rows' derivatives, without their weights. Past the last row it spills into the next output's column, which
 * is filled afterwards, or into the spare bytes that follow every array.
 */
// @inline
export function emit(job: RowJob, at: usize, gradient: v128, hessian: v128): void {
  const gradients = job.gradients;
  const hessians = job.hessians;
  v128.store(gradients + at, gradient);
  v128.store(hessians + at, hessian);
}

/** Ends a task. A pass of its own keeps the test for weights out of every loss's loop. */
export function weigh(job: RowJob, task: i32): void {
  if (job.weights) weighRows(job, taskStart(job, task), taskEnd(job, task), 0);
}

/** `columnOffset` is the bytes from the job's first output. */
export function weighRows(job: RowJob, start: usize, end: usize, columnOffset: usize): void {
  const gradients = job.gradients + columnOffset;
  const hessians = job.hessians + columnOffset;
  for (let at = start; at < end; at += PAIR) {
    const weight = v128.load(job.weights + at);
    const gradient = f64x2.mul(v128.load(gradients + at), weight);
    const hessian = f64x2.mul(v128.load(hessians + at), weight);
    storeRows(job, gradients, at, gradient);
    storeRows(job, hessians, at, hessian);
  }
}

/** An odd last row is stored alone, because the next output's column starts right after it. */
// @inline
export function storeRows(job: RowJob, column: usize, at: usize, values: v128): void {
  if (at + DOUBLE < job.columnBytes) v128.store(column + at, values);
  else v128.store64_lane(column + at, values, 0);
}
