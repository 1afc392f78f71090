import fc from "fast-check";
import { expect, test } from "vitest";
import { float32AtMost, largestRoundingBelow } from "../src/float32.js";
import { scanNumbers } from "../src/lightgbm/numbers.js";

const RUNS = { seed: 1, numRuns: 5000 };

test("a list of decimals has the bits that Number gives", () => {
  const decimal = fc.stringMatching(/^-?(\d{1,4}\.\d{10,18}|0\.0{0,8}\d{17}|\d{1,19}|\d\.\d{1,16}e-\d\d)$/);
  const printed = fc.double({ min: 1e-6, max: 1e9, noNaN: true }).map((value) => value.toPrecision(17));
  const reads = (words) => {
    const numbers = new Float64Array(words.length);
    expect(scanNumbers(words.join(" "), numbers, "key")).toBe(words.length);
    expect([...numbers]).toEqual(words.map(Number));
  };
  fc.assert(fc.property(fc.array(fc.oneof(decimal, printed)), reads), RUNS);
});

test("a threshold is the last float64 that rounds below its float32", () => {
  const above = (value) => {
    const bits = new BigInt64Array(Float64Array.of(value).buffer);
    bits[0] += value > 0 ? 1n : -1n;
    return new Float64Array(bits.buffer)[0];
  };
  const isTight = (bound) => {
    const threshold = largestRoundingBelow(bound);
    return Math.fround(threshold) < bound && Math.fround(above(threshold)) >= bound && float32AtMost(threshold) < bound;
  };
  const powers = Array.from({ length: 277 }, (_, index) => 2 ** (index - 149));
  expect([0, Infinity, ...powers, ...powers.map((power) => -power)].filter((bound) => !isTight(bound))).toEqual([]);
  fc.assert(fc.property(fc.float({ noNaN: true, noDefaultInfinity: true }), isTight), RUNS);
});
