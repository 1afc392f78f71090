/**
 * Exponentials and logarithms that give the same bits in every engine, because they only add, multiply and divide.
 * `Math`'s may be off by a last digit as each engine pleases: Node 20 and Chromium 156 differ on a tenth of arguments.
 */

/** ln 2 in two parts. The first is short enough to multiply exactly by any binary exponent. */
const LN2_HIGH = Math.floor(Math.LN2 * 2 ** 32) / 2 ** 32;
const LN2_LOW = 1.9082149292705877e-10;
const LARGEST_EXPONENT = 746;
const EXPONENT_BIAS = 1023;
const SUBNORMAL_SHIFT = 54;

const HALF_RANGE = 540;
const POWERS_OF_TWO = /* @__PURE__ */ new Float64Array(2 * HALF_RANGE).map((_, index) => 2 ** (index - HALF_RANGE));
const bits = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8));

/** In two steps, since 2^power alone may be out of range. */
function timesPowerOfTwo(value: number, power: number): number {
  const half = power >> 1;
  return value * POWERS_OF_TWO[HALF_RANGE + half] * POWERS_OF_TWO[HALF_RANGE + power - half];
}

/** Taylor's series for e^x - 1, up to |x| = ln 2 / 2. Grouped so that few steps wait for each other. */
function expm1NearZero(x: number): number {
  const x2 = x * x;
  const x4 = x2 * x2;
  const low = 1 / 2 + x * (1 / 6) + x2 * (1 / 24 + x * (1 / 120));
  const middle = 1 / 720 + x * (1 / 5040) + x2 * (1 / 40_320 + x * (1 / 362_880));
  const high = 1 / 3_628_800 + x * (1 / 39_916_800) + x2 * (1 / 479_001_600 + x * (1 / 6_227_020_800));
  return x + x2 * (low + x4 * (middle + x4 * high));
}

export function exp(x: number): number {
  if (!(Math.abs(x) < LARGEST_EXPONENT)) return x < 0 ? 0 : x * Infinity;
  const power = Math.floor(x * Math.LOG2E + 0.5);
  return timesPowerOfTwo(1 + expm1NearZero(x - power * LN2_HIGH - power * LN2_LOW), power | 0);
}

export function expm1(x: number): number {
  return Math.abs(x) < Math.LN2 / 2 ? expm1NearZero(x) : exp(x) - 1;
}

/** ln(1 + x) = 2 artanh(x / (2 + x)) as a series, for 1 + x between √½ and √2. */
function log1pNearZero(x: number): number {
  const ratio = x / (2 + x);
  const z = ratio * ratio;
  const z2 = z * z;
  const z4 = z2 * z2;
  const low = 2 / 3 + z * (2 / 5) + z2 * (2 / 7 + z * (2 / 9));
  const middle = 2 / 11 + z * (2 / 13) + z2 * (2 / 15 + z * (2 / 17));
  const high = 2 / 19 + z * (2 / 21);
  return x - ratio * (x - z * (low + z4 * (middle + z4 * high)));
}

export function log(x: number): number {
  if (!(x > 0 && x < Infinity)) return Math.log(x);
  const shift = x < 1 ? SUBNORMAL_SHIFT : 0;
  bits.setFloat64(0, x * POWERS_OF_TWO[HALF_RANGE + shift] * Math.SQRT1_2);
  const power = (bits.getUint16(0) >> 4) - EXPONENT_BIAS + 1 - shift;
  return power * LN2_HIGH + (log1pNearZero(timesPowerOfTwo(x, -power) - 1) + power * LN2_LOW);
}

export function log1p(x: number): number {
  const sum = 1 + x;
  // The second term puts back what rounding took from the sum.
  return sum > 0 && sum < Infinity ? log(sum) + (x - (sum - 1)) / sum : Math.log(sum);
}

/** For a base that is not negative. */
export function pow(base: number, exponent: number): number {
  return exponent === 0 ? 1 : exp(exponent * log(base));
}
