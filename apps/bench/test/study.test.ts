import { expect, it } from "vitest";
import { synthetic } from "../src/shapes.js";
import { pairedDifference, percentChange, randomSplit } from "../src/study/paired.js";
import { runExperiments } from "../src/study/trees.js";

it("holds out a fifth of the rows that it draws, differently for each seed", () => {
  const { train, test } = randomSplit(1000, 1, 500);
  expect([train.length, test.length, new Set([...train, ...test]).size]).toEqual([400, 100, 500]);
  expect(randomSplit(1000, 1, 500).test).toEqual(test);
  expect(randomSplit(1000, 2, 500).test).not.toEqual(test);
});

it("gives the corrected resampled t interval", () => {
  // The differences have a variance of 2.5, and t is 2.776 at four degrees of freedom.
  const { mean, margin } = pairedDifference([11, 22, 33, 44, 55], [10, 20, 30, 40, 50]);
  expect(mean).toBe(3);
  expect(margin / (2.776 * Math.sqrt(2.5 * (1 / 5 + 1 / 4)))).toBeCloseTo(1, 2);
  expect(percentChange([9, 9, 9, 9, 9], [10, 10, 10, 10, 10])).toBe("**−10 ± 0**");
  expect(percentChange([9, 11, 9, 11, 11], [10, 10, 10, 10, 10])).toBe("+2 ± 20");
});

it("finds that a hessian factor only rescales the learning rate and the least hessian", async () => {
  const curves = await runExperiments([synthetic({ rows: 100, testRows: 50, columns: 3, classes: 3 })]);
  expect(curves.get("2, rescaled")).toEqual(curves.get("baseline"));
  expect(curves.get("factor 2")).not.toEqual(curves.get("baseline"));
});
