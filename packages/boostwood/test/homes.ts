import { seededRandom } from "@boostwood/core";

export const upTo = (count, make = (index) => index) => Array.from({ length: count }, (_, index) => make(index));
export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Records with a category and gaps, and a price that follows from them but for some noise. */
export function homes(count, seed = 1) {
  const random = seededRandom(seed);
  return upTo(count, () => {
    const [size, age, town] = [random(), random(), Math.floor(5 * random())];
    const price = 3 * size - age * age + (town % 2) + random();
    return { size, age: age < 0.1 ? null : age, town: `town ${town}`, price };
  });
}

/** Homes whose price is replaced by `label(price)`, in the column `y`. */
export function labelled(count, label, seed = 1) {
  return homes(count, seed).map(({ price, ...home }) => ({ ...home, y: label(price) }));
}

export function largestGap(actual, expected) {
  if (actual.length !== expected.length) return Infinity;
  return Array.from(actual).reduce((gap, value, index) => Math.max(gap, Math.abs(value - expected[index])), 0);
}
