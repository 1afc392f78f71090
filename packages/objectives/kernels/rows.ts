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

/** Weighs and stores two rows' derivatives, `columnOffset` bytes past the job's first output. */
// @inline
export function emit(job: RowJob, at: usize, gradient: v128, hessian: v128, columnOffset: usize = 0): void {
  if (job.weights) {
    const weight = v128.load(job.weights + at);
    gradient = f64x2.mul(gradient, weight);
    hessian = f64x2.mul(hessian, weight);
  }
  storeRows(job, job.gradients + columnOffset, at, gradient);
  storeRows(job, job.hessians + columnOffset, at, hessian);
}

/** An odd last row is stored alone, because the next output's column starts right after it. */
// @inline
export function storeRows(job: RowJob, column: usize, at: usize, values: v128): void {
  if (at + DOUBLE < job.columnBytes) v128.store(column + at, values);
  else v128.store64_lane(column + at, values, 0);
}
