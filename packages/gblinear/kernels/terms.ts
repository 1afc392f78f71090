/** The loops over one term's column. A position is a byte offset into a column of doubles. */

export const DOUBLE: usize = 8;
export const PAIR: usize = 16;
const WORD: usize = 4;

/** The column that one weight multiplies, less its `origin`. */
@unmanaged
export class Term {
  /** f64 an entry, then a zero. 0 where every entry is 1. */
  values: usize = 0;
  /** u32 an entry: its row's position. 0 for a dense column, which has an entry for every row. */
  positions: usize = 0;
  entries: usize = 0;
  origin: f64 = 0;
  /** The mean size of the entries. */
  size: f64 = 0;
}

/** One output's quadratic model of the loss: at a row, the slope is `gradient + hessian × change`. */
@unmanaged
export class Quadratic {
  gradients: usize = 0;
  hessians: usize = 0;
  /** How far this round has moved each margin so far. It has room for a whole last pair. */
  changes: usize = 0;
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
export function sumOfLanes(pair: v128): f64 {
  return f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
}

/** Makes the last term's move in the same pass, which spares the changes a trip through the cache. */
export function measureDense(
  rows: Quadratic,
  values: usize,
  lastValues: usize,
  lastStep: f64,
  start: usize,
  end: usize,
  moments: Moments,
): void {
  const gradients = rows.gradients;
  const hessians = rows.hessians;
  const changes = rows.changes;
  const step = f64x2.splat(lastStep);
  let slope = f64x2.splat(0);
  let first = f64x2.splat(0);
  let second = f64x2.splat(0);
  for (let at = start; at < end; at += PAIR) {
    const change = f64x2.add(v128.load(changes + at), f64x2.mul(v128.load(lastValues + at), step));
    v128.store(changes + at, change);
    const x = v128.load(values + at);
    const weighted = f64x2.mul(v128.load(hessians + at), x);
    slope = f64x2.add(slope, f64x2.add(f64x2.mul(v128.load(gradients + at), x), f64x2.mul(weighted, change)));
    first = f64x2.add(first, weighted);
    second = f64x2.add(second, f64x2.mul(weighted, x));
  }
  moments.slope = sumOfLanes(slope);
  moments.first = sumOfLanes(first);
  moments.second = sumOfLanes(second);
}

export function measureSparse(rows: Quadratic, term: Term, moments: Moments): void {
  const gradients = rows.gradients;
  const hessians = rows.hessians;
  const changes = rows.changes;
  const positions = term.positions;
  const values = term.values;
  let slope: f64 = 0;
  let first: f64 = 0;
  let second: f64 = 0;
  for (let entry: usize = 0, end = term.entries; entry < end; entry++) {
    const at = load<u32>(positions + WORD * entry);
    const x = values ? load<f64>(values + DOUBLE * entry) : 1.0;
    const weighted = load<f64>(hessians + at) * x;
    slope += load<f64>(gradients + at) * x + weighted * load<f64>(changes + at);
    first += weighted;
    second += weighted * x;
  }
  moments.slope = slope;
  moments.first = first;
  moments.second = second;
}

export function moveDense(changes: usize, term: Term, step: f64): void {
  const values = term.values;
  const steps = f64x2.splat(step);
  for (let at: usize = 0, end = DOUBLE * term.entries; at < end; at += PAIR) {
    v128.store(changes + at, f64x2.add(v128.load(changes + at), f64x2.mul(v128.load(values + at), steps)));
  }
}

export function moveSparse(changes: usize, term: Term, step: f64): void {
  const positions = term.positions;
  const values = term.values;
  for (let entry: usize = 0, end = term.entries; entry < end; entry++) {
    const change = changes + load<u32>(positions + WORD * entry);
    store<f64>(change, load<f64>(change) + (values ? load<f64>(values + DOUBLE * entry) * step : step));
  }
}
