import fc from "fast-check";
import { expect, test } from "vitest";
import * as portable from "../src/portable-math.js";

const EDGES = [0, 1, -1, 709.7, 710, -745, -746, 5e-324, Number.MAX_VALUE, Infinity, -Infinity, NaN].map((x) => [x]);
const anyNumber = fc.oneof(
  fc.double(),
  fc.integer({ min: -8e8, max: 8e8 }).map((n) => n / 1e6),
  fc.integer({ min: -3e6, max: 3e6 }).map((n) => n / 1e6),
);

test.each(["exp", "expm1", "log", "log1p"])("%s is within a few last digits of Math's", (name) => {
  const isClose = (x) => {
    const [ours, theirs] = [portable[name](x), Math[name](x)];
    if (!Number.isFinite(theirs)) return Object.is(ours, theirs);
    return Math.abs(ours - theirs) <= 4 * Number.EPSILON * Math.abs(theirs) + Number.MIN_VALUE;
  };
  fc.assert(fc.property(anyNumber, isClose), { seed: 1, numRuns: 20_000, examples: EDGES });
});

test("the values that must be exact are", () => {
  const { exp, log, pow } = portable;
  expect([exp(0), log(1), log(2), pow(0, 0), pow(0, 2), pow(1, 0.3)]).toEqual([1, 0, Math.LN2, 1, 0, 1]);
  expect(pow(9, 0.5)).toBeCloseTo(3, 14);
});
