import { firstLanes } from "./sums";
import { derive, mix, Purpose, randomBelow, randomFraction, randomFractions } from "./support/random";
import { Span } from "./support/span";

@unmanaged
export class Draw {
  /** The chance of a row, or with `labels` of a negative one. */
  chance: f64;
  positiveChance: f64;
  /** With `sizes`: a row this large is always drawn. A smaller one has `chance`, or if that is 0, one by its size. */
  certainSize: f64;
  labels: Span<f64>;
  sizes: Span<f64>;
  /** Outputs × rows. */
  gradients: Span<f64>;
  hessians: Span<f64>;
  /** The result, by row: what its gradient is multiplied by, and 0 if it was not drawn. */
  factors: Span<f32>;
  rows: i32;
  outputs: i32;
  rowsPerTask: i32;
  seed: u32;
  /** Counts the draws of a run. */
  number: i32;
  /** Set by any task that draws a row. */
  drewAny: i32;
}

/** A number from 0 up to 1, for choosing the rounds that DART drops. */
export function dropoutFraction(seed: u32, round: i32, draw: i32): f64 {
  return randomFraction(mix(derive(seed, Purpose.Dropout, round), draw));
}

/** Sums each row's gradient sizes over the outputs: `|g·h|` for GOSS, otherwise `√(g² + 0.1h²)`. */
export function measureSizes(draw: Draw, task: i32): void {
  const goss = draw.chance > 0;
  const end = min((task + 1) * draw.rowsPerTask, draw.rows);
  for (let output = 0; output < draw.outputs; output++) {
    const gradients = draw.gradients.from(output * draw.rows);
    const hessians = draw.hessians.from(output * draw.rows);
    for (let row = task * draw.rowsPerTask; row < end; row += 2) {
      const g = v128.load(gradients.at(row));
      const h = v128.load(hessians.at(row));
      const size = goss
        ? f64x2.abs(f64x2.mul(g, h))
        : f64x2.sqrt(f64x2.add(f64x2.mul(g, g), f64x2.mul(f64x2.splat(0.1), f64x2.mul(h, h))));
      v128.store(draw.sizes.at(row), output ? f64x2.add(v128.load(draw.sizes.at(row)), size) : size);
    }
  }
}

/** Two rows' chances. */
// @inline
function chancesAt(draw: Draw, row: i32): v128 {
  const chance = f64x2.splat(draw.chance);
  if (draw.labels.exists) {
    return f64x2.add(chance, f64x2.mul(f64x2.splat(draw.positiveChance - draw.chance), v128.load(draw.labels.at(row))));
  }
  if (!draw.sizes.exists) return chance;
  const sizes = v128.load(draw.sizes.at(row));
  const certainSize = f64x2.splat(draw.certainSize);
  const uncertain = draw.chance > 0 ? chance : f64x2.div(sizes, certainSize);
  return v128.bitselect(f64x2.splat(1), uncertain, f64x2.ge(sizes, certainSize));
}

/** Tosses a coin for each row. Rows drawn by size are weighted up by their odds, so that sums stay unbiased. */
export function drawRows(draw: Draw, task: i32): void {
  const seed = derive(draw.seed, Purpose.Rows, draw.number);
  const end = min((task + 1) * draw.rowsPerTask, draw.rows);
  const one = f32x4.splat(1);
  let anyDrawn = f32x4.splat(0);
  let row = task * draw.rowsPerTask;
  let rows = i32x4.add(i32x4.splat(row), i32x4(0, 1, 2, 3));
  do {
    const chances = firstLanes(
      f32x4.demote_f64x2_zero(chancesAt(draw, row)),
      f32x4.demote_f64x2_zero(chancesAt(draw, row + 2)),
    );
    const drawn = v128.and(f32x4.lt(randomFractions(seed, rows), chances), i32x4.lt_s(rows, i32x4.splat(end)));
    v128.store(draw.factors.at(row), v128.and(drawn, draw.sizes.exists ? f32x4.div(one, chances) : one));
    anyDrawn = v128.or(anyDrawn, drawn);
    rows = i32x4.add(rows, i32x4.splat(4));
    row += 4;
  } while (row < end);
  if (v128.any_true(anyDrawn)) draw.drewAny = 1;
}

/** One row is drawn whatever the coins say, if they drew none. */
export function finishDraw(draw: Draw): void {
  if (!draw.drewAny) draw.factors[randomBelow(derive(draw.seed, Purpose.Rows, draw.number), draw.rows)] = 1;
  draw.drewAny = 0;
}

/** Lists the rows from `first` up to `end` that were `drawn`, or were not. Without `factors`, all of them. */
export function listRows(target: Span<i32>, first: i32, end: i32, factors: Span<f32>, drawn: bool): i32 {
  if (!factors.exists) {
    let rows = i32x4.add(i32x4.splat(first), i32x4(0, 1, 2, 3));
    let count = 0;
    for (; first + count + 4 <= end; count += 4, rows = i32x4.add(rows, i32x4.splat(4)))
      v128.store(target.at(count), rows);
    for (; first + count < end; count++) target[count] = first + count;
    return count;
  }
  let count = 0;
  for (let row = first; row < end; row++) {
    target[count] = row;
    count += i32(load<i32>(factors.at(row)) == 0) ^ i32(drawn);
  }
  return count;
}
