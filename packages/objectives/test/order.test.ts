import { expect, test } from "vitest";
import { everyRow, sortFalling } from "../src/order.js";
import { QuantileFinder } from "../src/weighted-quantile.js";
import { column, seededRandom } from "./support.js";

const random = seededRandom(5);
const shapes = {
  even: random,
  tied: () => Math.floor(4 * random()),
  constant: () => 7,
  outlier: (index) => (index === 3 ? 1e12 : random()),
  "two clusters": (index) => (index % 2) * 1e6 + random(),
  "every magnitude": () => (random() - 0.5) * 10 ** (600 * random() - 300),
  subnormal: () => Number.MIN_VALUE * Math.floor(50 * random()),
};
const cases = Object.keys(shapes).flatMap((shape) => [1, 2, 30, 500, 4001].map((length) => [shape, length]));

test.each(cases)("sorts %s values stably (%i)", (shape, length) => {
  const values = column(length, shapes[shape]);
  expect([...sortFalling(values).indices]).toEqual([...values.keys()].sort((a, b) => values[b] - values[a]));
});

test("sorts infinities", () => {
  const values = column(100, (index) => [Infinity, -Infinity, index][index % 3]);
  expect(sortFalling(values).values).toEqual(values.toSorted().reverse());
});

test.each(cases)("finds the quantiles of %s values (%i)", (shape, length) => {
  const values = column(length, shapes[shape]);
  const sorted = values.toSorted();
  const finder = new QuantileFinder();
  for (const alpha of [0.001, 0.3, 0.5, 0.95]) {
    const position = (length - 1) * alpha;
    const [below, above] = [sorted[Math.floor(position)], sorted[Math.ceil(position)]];
    const slack = 1e-9 * Math.max(Math.abs(below), Math.abs(above)) + Number.MIN_VALUE;
    for (const weights of [undefined, column(length, () => 0.25)]) {
      const found = finder.find(alpha, everyRow(length), values, new Float64Array(length), weights);
      expect(Math.abs(found - (below + (above - below) * (position % 1)))).toBeLessThanOrEqual(slack);
    }
  }
});

test("a weighted quantile has its share of the weight below it", () => {
  const values = column(3000, random);
  const weights = values.map((value) => 0.01 + value ** 3);
  const found = new QuantileFinder().find(0.3, everyRow(3000), values, new Float64Array(3000), weights);
  const weightBelow = (limit) => weights.reduce((total, weight, row) => total + (values[row] < limit ? weight : 0), 0);
  expect(weightBelow(found) / weightBelow(2)).toBeCloseTo(0.3, 2);
});
