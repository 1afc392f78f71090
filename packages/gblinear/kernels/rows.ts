/** The passes over all margins that end a round. A task is one chunk of one output. */
import { Descent } from "./descent";
import { DOUBLE, PAIR, sumOfLanes } from "./terms";

@unmanaged
export class RowJob {
  /** The address of each output's `Descent`. */
  descents: usize = 0;
  margins: usize = 0;
  columnBytes: usize = 0;
  chunks: i32 = 0;
  /** A `RowSums` a task. */
  sums: usize = 0;
  /** The multiple of the changes that `moveMargins` adds. */
  factor: f64 = 0;
}

@unmanaged
export class RowSums {
  /** Σ gradient × change. */
  slope: f64 = 0;
  /** Σ hessian × change². */
  curvature: f64 = 0;
  gradient: f64 = 0;
  hessian: f64 = 0;
}

// @inline
function descentOf(job: RowJob, task: i32): Descent {
  return load<Descent>(job.descents + sizeof<usize>() * <usize>(task / job.chunks));
}

// @inline
function sumsOf(job: RowJob, task: i32): RowSums {
  return changetype<RowSums>(job.sums + offsetof<RowSums>() * <usize>task);
}

/** An odd last row is read alone, because the next output's column starts right after it. */
// @inline
function loadRows(column: usize, at: usize, end: usize): v128 {
  return at + DOUBLE < end ? v128.load(column + at) : v128.load64_zero(column + at);
}

/** Also sums the slope and the curvature along the changes. */
export function moveMargins(job: RowJob, task: i32): void {
  const descent = descentOf(job, task);
  const margins = job.margins + job.columnBytes * <usize>(task / job.chunks);
  const gradients = descent.gradients;
  const hessians = descent.hessians;
  const changes = descent.changes;
  const shift = f64x2.splat(descent.shift);
  const factor = f64x2.splat(job.factor);
  const start = descent.chunkBytes * <usize>(task % job.chunks);
  let slope = f64x2.splat(0);
  let curvature = f64x2.splat(0);
  for (let at = start, end = min(start + descent.chunkBytes, job.columnBytes); at < end; at += PAIR) {
    const change = f64x2.add(v128.load(changes + at), shift);
    slope = f64x2.add(slope, f64x2.mul(loadRows(gradients, at, end), change));
    curvature = f64x2.add(curvature, f64x2.mul(f64x2.mul(loadRows(hessians, at, end), change), change));
    const moved = f64x2.add(v128.load(margins + at), f64x2.mul(change, factor));
    if (at + DOUBLE < end) v128.store(margins + at, moved);
    else v128.store64_lane(margins + at, moved, 0);
  }
  sumsOf(job, task).slope = sumOfLanes(slope);
  sumsOf(job, task).curvature = sumOfLanes(curvature);
}

/** Sums the new gradients and hessians, and the slope that is left along the changes. */
export function reviewStep(job: RowJob, task: i32): void {
  const descent = descentOf(job, task);
  const gradients = descent.gradients;
  const hessians = descent.hessians;
  const changes = descent.changes;
  const shift = f64x2.splat(descent.shift);
  const start = descent.chunkBytes * <usize>(task % job.chunks);
  let slope = f64x2.splat(0);
  let gradient = f64x2.splat(0);
  let hessian = f64x2.splat(0);
  for (let at = start, end = min(start + descent.chunkBytes, job.columnBytes); at < end; at += PAIR) {
    const pair = loadRows(gradients, at, end);
    slope = f64x2.add(slope, f64x2.mul(pair, f64x2.add(v128.load(changes + at), shift)));
    gradient = f64x2.add(gradient, pair);
    hessian = f64x2.add(hessian, loadRows(hessians, at, end));
  }
  sumsOf(job, task).slope = sumOfLanes(slope);
  sumsOf(job, task).gradient = sumOfLanes(gradient);
  sumsOf(job, task).hessian = sumOfLanes(hessian);
}
