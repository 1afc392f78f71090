/** Thresholds between the model's rule, float64 `x <= threshold`, and rules that first round `x` to float32. */

const FLOAT32_OVERFLOW = 2 ** 128;
const FLOAT32_LARGEST = 2 ** 128 - 2 ** 104;
const FLOAT32_TINIEST = 2 ** -149;
// A step of just over half a unit in the last place rounds to the neighbour, and is faster than changing the bits.
const FLOAT64_STEP = 2 ** -53 + 2 ** -105;
const FLOAT32_STEP = 2 ** -24 + 2 ** -47;

/** The float64 next below one that is within float32's range, and not zero. */
export const float64Below = (value: number): number => value - Math.abs(value) * FLOAT64_STEP;

/** The float32 next below another, which is not -Infinity. */
function float32Below(value: number): number {
  if (value === Infinity) return FLOAT32_LARGEST;
  return Math.fround(value - Math.max(Math.abs(value) * FLOAT32_STEP, FLOAT32_TINIEST));
}

/** The largest float64 that rounds to a float32 below `bound`, itself a float32 above -Infinity. */
export function largestRoundingBelow(bound: number): number {
  const tie = (Math.max(float32Below(bound), -FLOAT32_OVERFLOW) + Math.min(bound, FLOAT32_OVERFLOW)) / 2;
  return Math.fround(tie) < bound ? tie : float64Below(tie);
}

/** The largest float32 that is at most `value`. */
export function float32AtMost(value: number): number {
  const nearest = Math.fround(value);
  return nearest <= value ? nearest : float32Below(nearest);
}

/** The smallest float32 above `value`, or Infinity. */
export function float32Above(value: number): number {
  const floor = float32AtMost(value);
  return floor === Infinity ? floor : -float32Below(-floor);
}
