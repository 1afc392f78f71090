/** Thresholds between the model's rule, float64 `x <= threshold`, and rules that first round `x` to float32. */

const bits = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8));
const FLOAT32_OVERFLOW = 2 ** 128;
const FLOAT32_TINIEST = 2 ** -149;

/** The float64 next below a finite one. */
export function float64Below(value: number): number {
  if (value === 0) return -Number.MIN_VALUE;
  bits.setFloat64(0, value);
  const low = bits.getUint32(4) + (value > 0 ? -1 : 1);
  bits.setUint32(4, low);
  bits.setUint32(0, bits.getUint32(0) + Math.floor(low / 2 ** 32));
  return bits.getFloat64(0);
}

/** The float32 next below another, which is not -Infinity. */
function float32Below(value: number): number {
  if (value === 0) return -FLOAT32_TINIEST;
  bits.setFloat32(0, value);
  bits.setUint32(0, bits.getUint32(0) + (value > 0 ? -1 : 1));
  return bits.getFloat32(0);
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
