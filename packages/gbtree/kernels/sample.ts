import { derive, mix, Purpose, randomBelow, randomFraction } from "./support/random";
import { Span } from "./support/span";

/** The rows that a tree is grown on. */
@unmanaged
export class Sample {
  /** Rising. */
  rows: Span<i32>;
  count: i32;
  /** The rows that were not drawn, rising. */
  otherRows: Span<i32>;
  /** By row: what its gradient is multiplied by, and 0 if it was not drawn. Absent when all rows are used. */
  factors: Span<f32>;
}

@unmanaged
export class Draw {
  /** The chance of a row, or with `labels` of a negative one. */
  chance: f64;
  positiveChance: f64;
  /** With `sizes`: a row this large is always drawn. A smaller one has `chance`, or if that is 0, one by its size. */
  certainSize: f64;
  labels: Span<f64>;
  sizes: Span<f64>;
  rows: i32;
  seed: u32;
}

/** A number from 0 up to 1, for choosing the rounds that DART drops. */
export function dropoutFraction(seed: u32, round: i32, draw: i32): f64 {
  return randomFraction(mix(derive(seed, Purpose.Dropout, round), draw));
}

/** Adds each row's gradient size for one output: `|g·h|` for GOSS, otherwise `√(g² + 0.1h²)`. */
export function addSizes(sizes: Span<f64>, gradients: Span<f64>, hessians: Span<f64>, rows: i32, goss: bool): void {
  for (let row = 0; row < rows; row += 2) {
    const g = v128.load(gradients.at(row));
    const h = v128.load(hessians.at(row));
    const size = goss
      ? f64x2.abs(f64x2.mul(g, h))
      : f64x2.sqrt(f64x2.add(f64x2.mul(g, g), f64x2.mul(f64x2.splat(0.1), f64x2.mul(h, h))));
    v128.store(sizes.at(row), f64x2.add(v128.load(sizes.at(row)), size));
  }
}

// @inline
function chanceOf(draw: Draw, row: i32): f64 {
  if (draw.labels.exists) return draw.chance + (draw.positiveChance - draw.chance) * draw.labels[row];
  if (!draw.sizes.exists) return draw.chance;
  const size = draw.sizes[row];
  if (draw.chance > 0) return draw.chance + (1 - draw.chance) * f64(i32(size >= draw.certainSize));
  return size >= draw.certainSize ? 1 : size / draw.certainSize;
}

/** Tosses a coin for each row. Rows drawn by size are weighted up by their odds, so that sums stay unbiased. */
export function drawRows(sample: Sample, draw: Draw, drawNumber: i32): void {
  const seed = derive(draw.seed, Purpose.Rows, drawNumber);
  const rows = sample.rows;
  const otherRows = sample.otherRows;
  const factors = sample.factors;
  // One row is drawn whatever the coins say, if they would draw none.
  for (let certainRow = -1; ; certainRow = randomBelow(seed, draw.rows)) {
    let count = 0;
    for (let row = 0, end = draw.rows; row < end; row++) {
      const chance = row == certainRow ? 1 : chanceOf(draw, row);
      const drawn = i32(randomFraction(mix(seed, row)) < chance);
      rows[count] = row;
      otherRows[row - count] = row;
      const factor = draw.sizes.exists ? ((1 / chance) as f32) : (1 as f32);
      factors[row] = reinterpret<f32>(reinterpret<i32>(factor) & -drawn);
      count += drawn;
    }
    sample.count = count;
    if (count) return;
  }
}
