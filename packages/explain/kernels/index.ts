/** SHAP's three loops over a block of rows. src/shap/plain-loops.ts says what each computes. */

const ASTRAY: i8 = 2;
/** Two float64 values. */
const VECTOR: usize = 16;
/** A branch's four points. */
const BRANCH: usize = 2 * VECTOR;
/** The left branch's points, then the right's. */
const PAIR: usize = 2 * BRANCH;

/** All ones for each of two values that goes right. NaN fails either comparison. */
// @inline
function goRight(inputs: usize, threshold: v128, missingLeft: bool): v128 {
  const values = v128.load(inputs);
  return missingLeft ? f64x2.gt(values, threshold) : v128.not(f64x2.le(values, threshold));
}

// @inline
function fourGoRight(inputs: usize, threshold: v128, missingLeft: bool): v128 {
  return i16x8.narrow_i32x4_s(
    goRight(inputs, threshold, missingLeft),
    goRight(inputs + VECTOR, threshold, missingLeft),
  );
}

/** Takes eight rows a step, so `inputs` and both lots of ways are padded to that. */
export function findWays(
  rows: i32,
  inputs: usize,
  threshold: f64,
  missingLeft: bool,
  earlierWays: usize,
  earlierWay: i32,
  ways: usize,
): void {
  const limit = f64x2.splat(threshold);
  const onPath = i8x16.splat(earlierWay as i8);
  const astray = i8x16.splat(ASTRAY);
  for (let row = 0; row < rows; row += 8, inputs += 4 * VECTOR) {
    const first = fourGoRight(inputs, limit, missingLeft);
    const masks = i16x8.narrow_i32x4_s(first, fourGoRight(inputs + 2 * VECTOR, limit, missingLeft));
    const sides = i8x16.neg(i8x16.narrow_i16x8_s(masks, masks));
    const isOnPath = i8x16.eq(v128.load64_zero(earlierWays + row), onPath);
    v128.store64_lane(ways + row, v128.bitselect(sides, astray, isOnPath), 0);
  }
}

export function multiply(rows: i32, above: usize, ways: usize, factors: usize, products: usize): void {
  for (const end = ways + rows; ways < end; ways++, above += PAIR, products += PAIR) {
    const factor = factors + load<u8>(ways) * PAIR;
    const low = v128.load(above);
    const high = v128.load(above, VECTOR);
    v128.store(products, f64x2.mul(low, v128.load(factor)));
    v128.store(products, f64x2.mul(high, v128.load(factor, VECTOR)), VECTOR);
    v128.store(products, f64x2.mul(low, v128.load(factor, BRANCH)), BRANCH);
    v128.store(products, f64x2.mul(high, v128.load(factor, BRANCH + VECTOR)), BRANCH + VECTOR);
  }
}

/** For two of the points: stores the branches' sum, and returns what they owe. */
// @inline
function settleTwo(below: usize, credit: usize, sums: usize): v128 {
  const left = v128.load(below);
  const right = v128.load(below, BRANCH);
  v128.store(sums, f64x2.add(left, right));
  return f64x2.add(f64x2.mul(left, v128.load(credit)), f64x2.mul(right, v128.load(credit, BRANCH)));
}

export function settle(rows: i32, below: usize, ways: usize, credits: usize, sums: usize, owed: usize): void {
  for (const end = ways + rows; ways < end; ways++, below += PAIR, sums += PAIR, owed += sizeof<f64>()) {
    const credit = credits + load<u8>(ways) * PAIR;
    const total = f64x2.add(settleTwo(below, credit, sums), settleTwo(below + VECTOR, credit + VECTOR, sums + VECTOR));
    store<f64>(owed, load<f64>(owed) + (f64x2.extract_lane(total, 0) + f64x2.extract_lane(total, 1)));
  }
}
