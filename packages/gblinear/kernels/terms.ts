/**
 * The loops over one term's column. They work in float32, on values scaled to about 1: a round only has to find a
 * good direction, and the next one starts afresh from margins and gradients in float64.
 */

export const FLOAT: usize = 4;
export const VECTOR: usize = 16;
/** A float32 sum is added to a float64 one this often, before it has lost more than a few bits. */
const BLOCK: usize = 64 * VECTOR;

/**
 * Four rows of one output's quadratic model of the loss, side by side so that a sparse entry finds all that it needs
 * in one place. A row's slope is `gradient + hessian × change`, and its position is the offset of its gradient.
 */
@unmanaged
export class RowQuad {
  gradients: v128;
  hessians: v128;
  /** How far this round has moved the margins so far. */
  changes: v128;
}

export const HESSIAN: usize = offsetof<RowQuad>("hessians");
export const CHANGE: usize = offsetof<RowQuad>("changes");

/** The column that one weight multiplies. An entry stands for `origin + unit × entry`. */
@unmanaged
export class Term {
  /** f32 an entry, then zeros up to a whole vector. */
  values: usize = 0;
  /** u32 an entry, padded likewise: its row's position. 0 for a dense column, which has an entry for every row. */
  positions: usize = 0;
  entries: usize = 0;
  origin: f64 = 0;
  unit: f64 = 0;
}

/** Sums over a term's entries x. */
@unmanaged
export class Moments {
  /** Σ slope × x. */
  slope: f64 = 0;
  /** Σ hessian × x. */
  first: f64 = 0;
  /** Σ hessian × x². */
  second: f64 = 0;
}

// @inline
function sumOfLanes(values: v128): f64 {
  const halves = f32x4.add(values, v128.shuffle<f64>(values, values, 1, 1));
  return f32x4.extract_lane(halves, 0) + f32x4.extract_lane(halves, 1);
}

// @inline
function gather(a: usize, b: usize, c: usize, d: usize): v128 {
  return v128.load32_lane(d, v128.load32_lane(c, v128.load32_lane(b, v128.load32_zero(a), 1), 2), 3);
}

/** The quad that holds the rows of a dense column from the byte `at`. */
// @inline
function quadAt(rows: usize, at: usize): usize {
  return rows + (at / VECTOR) * offsetof<RowQuad>();
}

/** Sums the entries between two bytes of `term.values`. A dense term makes the last one's move in the same pass. */
// @inline
function measure(
  isDense: bool,
  rows: usize,
  term: Term,
  lastValues: usize,
  lastStep: f32,
  start: usize,
  end: usize,
  moments: Moments,
): void {
  const values = term.values;
  const positions = term.positions;
  const step = f32x4.splat(lastStep);
  moments.slope = moments.first = moments.second = 0;
  for (let at = start, quad = quadAt(rows, start); at < end;) {
    let slope = f32x4.splat(0);
    let first = f32x4.splat(0);
    let second = f32x4.splat(0);
    for (const blockEnd = min(at + BLOCK, end); at < blockEnd; at += VECTOR) {
      let gradient: v128, hessian: v128, change: v128;
      if (isDense) {
        gradient = v128.load(quad);
        hessian = v128.load(quad, HESSIAN);
        change = f32x4.add(v128.load(quad, CHANGE), f32x4.mul(v128.load(lastValues + at), step));
        v128.store(quad, change, CHANGE);
        quad += offsetof<RowQuad>();
      } else {
        const a = rows + load<u32>(positions + at);
        const b = rows + load<u32>(positions + at, FLOAT);
        const c = rows + load<u32>(positions + at, 2 * FLOAT);
        const d = rows + load<u32>(positions + at, 3 * FLOAT);
        gradient = gather(a, b, c, d);
        hessian = gather(a + HESSIAN, b + HESSIAN, c + HESSIAN, d + HESSIAN);
        change = gather(a + CHANGE, b + CHANGE, c + CHANGE, d + CHANGE);
      }
      const x = v128.load(values + at);
      const weighted = f32x4.mul(hessian, x);
      slope = f32x4.add(slope, f32x4.add(f32x4.mul(gradient, x), f32x4.mul(weighted, change)));
      first = f32x4.add(first, weighted);
      second = f32x4.add(second, f32x4.mul(weighted, x));
    }
    moments.slope += sumOfLanes(slope);
    moments.first += sumOfLanes(first);
    moments.second += sumOfLanes(second);
  }
}

export function measureDense(
  rows: usize,
  term: Term,
  last: Term,
  lastStep: f32,
  start: usize,
  end: usize,
  moments: Moments,
): void {
  measure(true, rows, term, last.values, lastStep, start, end, moments);
}

export function measureSparse(rows: usize, term: Term, moments: Moments): void {
  measure(false, rows, term, 0, 0, 0, FLOAT * term.entries, moments);
}

export function moveDense(rows: usize, term: Term, step: f32): void {
  const steps = f32x4.splat(step);
  for (let at = term.values, end = at + FLOAT * term.entries; at < end; at += VECTOR, rows += offsetof<RowQuad>()) {
    v128.store(rows, f32x4.add(v128.load(rows, CHANGE), f32x4.mul(v128.load(at), steps)), CHANGE);
  }
}

export function moveSparse(rows: usize, term: Term, step: f32): void {
  const positions = term.positions;
  const values = term.values;
  const steps = f32x4.splat(step);
  for (let at: usize = 0, end = FLOAT * term.entries; at < end; at += VECTOR) {
    const a = rows + CHANGE + load<u32>(positions + at);
    const b = rows + CHANGE + load<u32>(positions + at, FLOAT);
    const c = rows + CHANGE + load<u32>(positions + at, 2 * FLOAT);
    const d = rows + CHANGE + load<u32>(positions + at, 3 * FLOAT);
    const changes = f32x4.add(gather(a, b, c, d), f32x4.mul(v128.load(values + at), steps));
    // Padding points at row 0. Storing it first lets a real entry of that row have the last word.
    v128.store32_lane(d, changes, 3);
    v128.store32_lane(c, changes, 2);
    v128.store32_lane(b, changes, 1);
    v128.store32_lane(a, changes, 0);
  }
}
