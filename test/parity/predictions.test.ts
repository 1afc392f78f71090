// The fixture holds the real libraries' predictions. apps/bench/peers/make_parity_cases.py writes it.
import { readFileSync } from "node:fs";
import { train } from "boostwood";
import { expect, test } from "vitest";

const fixture = JSON.parse(readFileSync(new URL("fixtures/predictions.json", import.meta.url), "utf8"));
const matrices = new Map(fixture.matrices);
const columns = new Map(fixture.columns);

test.each(fixture.cases)("$name agrees with $peer", async ({ options: { features, ...options }, predictions }) => {
  const [labels, weights, groups, offsets] = ["labels", "weights", "groups", "offsets"].map((role) =>
    columns.get(options[role]),
  );
  const rows = matrices.get(features);
  const model = await train(rows, { ...options, labels, weights, groups, offsets, threads: 1 });
  const ours = model.predict(rows);
  const gaps = predictions.map((theirs, cell) => Math.abs(ours[cell] - theirs) / Math.max(Math.abs(theirs), 1));
  expect(new Set(predictions).size).toBeGreaterThan(1);
  expect(Math.max(...gaps)).toBeLessThan(1e-5);
});
