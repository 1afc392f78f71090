/** The passes over all rows that begin and end a round, two rows at a time. A task is one chunk of one output. */
import { Descent, DOUBLE } from "./descent";
import { CHANGE, HESSIAN, RowQuad } from "./terms";

const PAIR: usize = 16;

/** The columns are outputs × rows, in float64. */
@unmanaged
export class RowJob {
  /** The address of each output's `Descent`. */
  descents: usize = 0;
  margins: usize = 0;
  gradients: usize = 0;
  hessians: usize = 0;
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
  /** Σ |gradient|. */
  gradientSize: f64 = 0;
  hessian: f64 = 0;
}

// @inline
function descentOf(job: RowJob, task: i32): Descent {
  return load<Descent>(job.descents + sizeof<usize>() * <usize>(task / job.chunks));
}

// @inline
function columnOf(job: RowJob, task: i32, columns: usize): usize {
  return columns + job.columnBytes * <usize>(task / job.chunks);
}

// @inline
function startOf(job: RowJob, task: i32): usize {
  return DOUBLE * descentOf(job, task).chunkRows * <usize>(task % job.chunks);
}

// @inline
function endOf(job: RowJob, task: i32): usize {
  return min(startOf(job, task) + DOUBLE * descentOf(job, task).chunkRows, job.columnBytes);
}

// @inline
function sumsOf(job: RowJob, task: i32): RowSums {
  return changetype<RowSums>(job.sums + offsetof<RowSums>() * <usize>task);
}

/** The position of the pair of rows at the byte `at` of a column. */
// @inline
function positionOf(at: usize): usize {
  return (at / (2 * PAIR)) * offsetof<RowQuad>() + (at & PAIR) / 2;
}

/** An odd last row is read alone, because the next output's column starts right after it. */
// @inline
function loadRows(column: usize, at: usize, end: usize): v128 {
  return at + DOUBLE < end ? v128.load(column + at) : v128.load64_zero(column + at);
}

// @inline
function changesAt(rows: usize, at: usize, unit: v128, shift: v128): v128 {
  return f64x2.add(f64x2.mul(f64x2.promote_low_f32x4(v128.load64_zero(rows + positionOf(at), CHANGE)), unit), shift);
}

// @inline
function sumOfPair(pair: v128): f64 {
  return f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
}

/** Copies the gradients and hessians into the quads, and clears the changes. */
export function packRows(job: RowJob, task: i32): void {
  const descent = descentOf(job, task);
  const rows = descent.rows;
  const gradients = columnOf(job, task, job.gradients);
  const hessians = columnOf(job, task, job.hessians);
  const gradientScale = f64x2.splat(1 / descent.gradientUnit);
  const hessianScale = f64x2.splat(1 / descent.hessianUnit);
  for (let at = startOf(job, task), end = endOf(job, task); at < end; at += PAIR) {
    const pair = rows + positionOf(at);
    v128.store64_lane(pair, f32x4.demote_f64x2_zero(f64x2.mul(loadRows(gradients, at, end), gradientScale)), 0);
    v128.store64_lane(pair, f32x4.demote_f64x2_zero(f64x2.mul(loadRows(hessians, at, end), hessianScale)), 0, HESSIAN);
    store<u64>(pair, 0, CHANGE);
  }
}

/** Also sums the slope and the curvature along the changes. */
export function moveMargins(job: RowJob, task: i32): void {
  const descent = descentOf(job, task);
  const rows = descent.rows;
  const margins = columnOf(job, task, job.margins);
  const gradients = columnOf(job, task, job.gradients);
  const hessians = columnOf(job, task, job.hessians);
  const unit = f64x2.splat(descent.gradientUnit / descent.hessianUnit);
  const shift = f64x2.splat(descent.shift);
  const factor = f64x2.splat(job.factor);
  let slope = f64x2.splat(0);
  let curvature = f64x2.splat(0);
  for (let at = startOf(job, task), end = endOf(job, task); at < end; at += PAIR) {
    const change = changesAt(rows, at, unit, shift);
    slope = f64x2.add(slope, f64x2.mul(loadRows(gradients, at, end), change));
    curvature = f64x2.add(curvature, f64x2.mul(f64x2.mul(loadRows(hessians, at, end), change), change));
    const moved = f64x2.add(v128.load(margins + at), f64x2.mul(change, factor));
    if (at + DOUBLE < end) v128.store(margins + at, moved);
    else v128.store64_lane(margins + at, moved, 0);
  }
  const sums = sumsOf(job, task);
  sums.slope = sumOfPair(slope);
  sums.curvature = sumOfPair(curvature);
}

/** Sums the new gradients and hessians, and the slope that is left along the changes. */
export function reviewStep(job: RowJob, task: i32): void {
  const descent = descentOf(job, task);
  const rows = descent.rows;
  const gradients = columnOf(job, task, job.gradients);
  const hessians = columnOf(job, task, job.hessians);
  const unit = f64x2.splat(descent.gradientUnit / descent.hessianUnit);
  const shift = f64x2.splat(descent.shift);
  let slope = f64x2.splat(0);
  let gradient = f64x2.splat(0);
  let gradientSize = f64x2.splat(0);
  let hessian = f64x2.splat(0);
  for (let at = startOf(job, task), end = endOf(job, task); at < end; at += PAIR) {
    const pair = loadRows(gradients, at, end);
    slope = f64x2.add(slope, f64x2.mul(pair, changesAt(rows, at, unit, shift)));
    gradient = f64x2.add(gradient, pair);
    gradientSize = f64x2.add(gradientSize, f64x2.abs(pair));
    hessian = f64x2.add(hessian, loadRows(hessians, at, end));
  }
  const sums = sumsOf(job, task);
  sums.slope = sumOfPair(slope);
  sums.gradient = sumOfPair(gradient);
  sums.gradientSize = sumOfPair(gradientSize);
  sums.hessian = sumOfPair(hessian);
}
