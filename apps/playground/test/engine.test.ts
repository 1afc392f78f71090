import { readdirSync, readFileSync } from "node:fs";
import { saveModel, toTable, train } from "boostwood";
import { expect, test } from "vitest";
import { isModelFile } from "../src/engine/files.js";
import { splitRows } from "../src/engine/split.js";
import { LiveCurves } from "../src/views/live-curves.js";

const INTEROP = new URL("../../../packages/compat/test/fixtures/interop/", import.meta.url);
const isModel = (content, name = "file.txt") => isModelFile(new File([content], name));

test("XGBoost's and LightGBM's files are known by their content", async () => {
  const paths = readdirSync(INTEROP, { recursive: true }).filter((path) => /model\.(json|ubj|txt)$/.test(path));
  expect(paths.length).toBeGreaterThan(0);
  for (const path of paths) expect(await isModel(readFileSync(new URL(path, INTEROP))), path).toBe(true);
});

test("so is boostwood's JSON, also as an editor saves it, but no table", async () => {
  const json = saveModel(await train([[1], [2]], { labels: [1.5, 2], rounds: 1 }), { format: "json" });
  const edited = `\ufeff${JSON.stringify(JSON.parse(json), null, 2).replaceAll("\n", "\r\n")}`;
  for (const model of [json, edited]) expect(await isModel(model, "model.json")).toBe(true);
  for (const table of ["tree\noak\n", "tree,height\noak,3\n", '[{"learner":1}]', '{"version":2,"size":1}\n']) {
    expect(await isModel(table), table).toBe(false);
  }
});

test("each answered row is used once, and training sees every class", () => {
  const kindOf = (id) => (id === 0 ? "rare" : id === 1 ? null : "ab"[id % 2]);
  const table = toTable(Array.from({ length: 102 }, (_, id) => ({ id, kind: kindOf(id) })));
  const notes = [];
  const split = splitRows(table, "kind", false, (note) => notes.push(note));
  const [training, heldOut] = [split.training, split.heldOut].map(({ columns }) => [...columns[0].values]);
  expect(heldOut.map(kindOf).sort().join("")).toBe("a".repeat(10) + "b".repeat(10));
  expect([...training, ...heldOut, 1].sort((a, b) => a - b)).toEqual([...table.columns[0].values]);
  expect(notes).toEqual(["Left out 1 row with no value for “kind”."]);
});

test("each run of automatic training gets a curve, and one without scores leaves them as they are", () => {
  const curves = new LiveCurves();
  const add = (stage, round, ...values) =>
    curves.add({
      stage,
      round,
      rounds: 9,
      scores: values.map((value) => ({ set: "validation", metric: "rmse", value })),
    });
  add("small", 1, 5);
  add("small", 2, 4);
  add("large", 1, 3);
  add("large", 1, 2);
  add("all rows", 1);
  expect(curves.learning.curves.map(({ values, past = false }) => [values, past])).toEqual([
    [[5, 4], true],
    [[3], true],
    [[2], false],
  ]);
});
