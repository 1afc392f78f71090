import { withWorkspace } from "@boostwood/runtime";
import fc from "fast-check";
import { expect, test } from "vitest";
import { binColumns } from "../src/binning/bin-columns.js";
import { column, fit, MEMORIZE, range, rmse, seeded } from "./helpers.js";

const DRAWS = {
  even: (random) => random(),
  skewed: (random) => Math.exp(40 * random()),
  "few values": (random) => Math.floor(random() * 5) - 2,
  "mostly zero": (random) => (random() < 0.9 ? 0 : random() - 0.5),
  "mostly missing": (random) => (random() < 0.9 ? NaN : random()),
  extreme: (random) => [-Infinity, -1e308, -0, 0, 5e-324, 1e308, Infinity, NaN][Math.floor(random() * 8)],
  neighbouring: (random) => 1 + Math.floor(random() * 300) * Number.EPSILON,
};

function bin(values, plan) {
  return withWorkspace({ threads: 1 }, async (workspace) => {
    const features = { kind: "columns", rows: values.length, columns: 1, values: [Float64Array.from(values)] };
    const { columns, bins } = await binColumns(workspace, features, [plan]);
    const type = columns.get("wide") ? Uint16Array : Uint8Array;
    return { cuts: [...bins[0].cuts], codes: [...workspace.arrayAt(type, columns.get("bins"), values.length).values] };
  });
}

test.each(Object.keys(DRAWS))("the bin of a value (%s) is the number of cuts below it", async (name) => {
  const sizes = fc.oneof(fc.integer({ min: 1, max: 300 }), fc.constant(25_000));
  const property = fc.asyncProperty(
    fc.integer(),
    sizes,
    fc.constantFrom(2, 16, 256, 700),
    async (seed, size, maxBins) => {
      const random = seeded(seed);
      const values = range(size, () => DRAWS[name](random));
      const { cuts, codes } = await bin(values, { maxBins });
      expect(cuts.length + 1 + Number(values.some(Number.isNaN))).toBeLessThanOrEqual(maxBins);
      expect(cuts.every((cut, index) => index === 0 || cuts[index - 1] < cut)).toBe(true);
      const below = (value) => (cuts.findIndex((cut) => cut >= value) + cuts.length + 1) % (cuts.length + 1);
      expect(codes).toEqual(values.map((value) => (Number.isNaN(value) ? cuts.length + 1 : below(value))));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 12 });
});

test("a category's bin is its place among those known, and the one after for any other", async () => {
  const plan = { categorical: true, cuts: Float64Array.of(0, 1, 7, 2 ** 31 - 1) };
  expect((await bin([7, 0, 3, 2 ** 31 - 1, NaN, 1], plan)).codes).toEqual([2, 0, 4, 3, 5, 1]);
});

test("by default a category needs 10 rows to be set apart, unless most have too few", async () => {
  const options = { ...MEMORIZE, categorical: [0], categorySmoothing: 0 };
  const rare = range(400, (row) => row % 100);
  const labels = rare.map((code) => code % 2);
  expect(rmse((await fit(column(rare), labels, options)).predict(column(rare)), labels)).toBeLessThan(1e-9);

  const mixed = [...range(400, (row) => row % 4), ...range(9, () => 4), ...range(9, () => 5), ...range(10, () => 6)];
  const model = await fit(column(mixed), mixed, options);
  expect([...model.predict(column([3, 4, 5, 6]))].map((value) => +value.toFixed(9))).toEqual([3, 4.5, 4.5, 6]);
});
