import { createModel, firstRounds, matrix, validateModel } from "@boostwood/model";
import { afterEach, describe, expect, test, vi } from "vitest";
import { formsOf } from "./forms.js";
import { randomModel, randomRows, referenceLeaf, referenceMargins } from "./random-models.js";

const SHAPES = {
  "small trees": {},
  "one-leaf trees": { leaves: 1 },
  "no trees": { trees: 0 },
  "256 leaves": { leaves: 256, trees: 3 },
  "257 leaves": { leaves: 257, trees: 3 },
  "large trees": { leaves: 3000, trees: 3 },
  "lopsided trees": { leaves: 200, lopsided: 0.9 },
  "a chain thousands of levels deep": { leaves: 5000, trees: 1, lopsided: 1, columns: 5 },
  "thousands of sets and cuts on a column": { leaves: 250, trees: 90, columns: 7 },
  "many outputs": { outputs: 7, trees: 21 },
  "vector leaves": { outputs: 4, vector: true, leaves: 400 },
  "linear leaves": { linear: true, outputs: 2, leaves: 300 },
  "few cuts on many columns": { columns: 120, trees: 6 },
};

/** Much quicker than `toEqual` on long arrays. */
function expectSameBits(actual, expected, label) {
  expect(actual.length, label).toBe(expected.length);
  const wrong = expected.findIndex((value, i) => !Object.is(value, actual[i]));
  expect(actual[wrong], `${label}, entry ${wrong}`).toBe(expected[wrong]);
}

describe.each(Object.entries(SHAPES))("%s", (name, shape) => {
  const data = randomModel(name.length, shape);
  const model = createModel(data);
  const columns = data.schema.features.length;

  test.each([
    [300, Float64Array, 0.1],
    [129, Float32Array, 0.5],
    [128, Float64Array, 0],
    [3, Float32Array, 0.1],
  ])("%i rows give the reference's bits in every form", (count, type, missing) => {
    validateModel(data);
    const rows = randomRows(count, count, columns, missing).map((row) => Array.from(type.from(row)));
    const expected = referenceMargins(data, rows);
    for (const [form, input] of Object.entries(formsOf(rows, type)))
      expectSameBits(model.predictMargin(input), expected, form);
  });

  test("single rows, first rounds and leaves", () => {
    const rows = randomRows(1, 60, columns);
    const { records } = formsOf(rows);
    const expected = referenceMargins(data, rows);
    const oneByOne = (list) =>
      list.flatMap((row) => (model.outputs > 1 ? [...model.predictOne(row)] : model.predictOne(row)));
    expectSameBits(oneByOne(rows), expected, "arrays");
    expectSameBits(oneByOne(records), expected, "records");

    for (const rounds of [0, model.rounds >> 1, model.rounds]) {
      const trees = data.trees.slice(0, rounds);
      for (const some of [rows, rows.slice(0, 2)]) {
        expectSameBits(model.predict(some, { rounds }), referenceMargins({ ...data, trees }, some), `${rounds} rounds`);
        const leaves = some.flatMap((row) => trees.map((tree) => referenceLeaf(tree, row)));
        expectSameBits(model.predictLeaves(some, { rounds }), leaves, "leaves");
      }
    }
  });
});

test("rows that fill several chunks", () => {
  const data = randomModel(5, { outputs: 2, columns: 8 });
  const rows = randomRows(5, 4500, 8);
  const expected = referenceMargins(data, rows);
  for (const [form, input] of Object.entries(formsOf(rows)))
    expectSameBits(createModel(data).predict(input), expected, form);
});

test("a matrix far wider than the trees are many", () => {
  const data = randomModel(6, { columns: 500, trees: 2 });
  const rows = randomRows(6, 50, 500);
  expectSameBits(
    createModel(data).predict(matrix(rows.flat(), { columns: 500 })),
    referenceMargins(data, rows),
    "wide",
  );
});

test("models that share a memory, fill one or outgrow one keep their own answers", () => {
  const large = randomModel(9, { trees: 1, leaves: 2000, columns: 5 }).trees;
  const [row] = randomRows(9, 1, 16);
  const models = [1, 30, 30, 30, 80, 1].map((copies, seed) => {
    const data = randomModel(seed);
    const model = createModel({ ...data, trees: [...data.trees, ...new Array(copies).fill(large[0])] });
    model.predictOne(row);
    return model;
  });
  for (const model of models) expect(model.predictOne(row)).toBe(referenceMargins(model.data, [row])[0]);
});

test("a forest's first rounds average over those alone", () => {
  const data = { ...randomModel(7, { trees: 4, linear: true }), averaged: true };
  const rows = randomRows(7, 40, 16);
  const sums = referenceMargins({ intercept: [0], trees: data.trees.slice(0, 1) }, rows);
  const expected = sums.map((sum) => data.intercept[0] + 4 * sum);
  expect(createModel(data).predict(rows, { rounds: 1 })).toEqual(expected);
  expect(createModel(firstRounds(data, 1)).predict(rows)).toEqual(expected);
  expect(createModel(data).predictOne(rows[0], { rounds: 1 })).toBe(expected[0]);
});

describe("without WebAssembly", () => {
  afterEach(() => vi.unstubAllGlobals());

  function refuse() {
    throw new Error("Wasm code generation disallowed by embedder");
  }

  test.each([
    ["absent", undefined],
    ["forbidden", { Module: refuse }],
  ])("where it is %s, batches give the same bits", async (_, replacement) => {
    vi.resetModules();
    vi.stubGlobal("WebAssembly", replacement);
    const fresh = await import("@boostwood/model");
    const data = randomModel(8, { outputs: 3, vector: true, linear: true });
    const rows = randomRows(8, 200, 16);
    const expected = referenceMargins(data, rows);
    expect(fresh.startBatch(data, rows).jobs).toBeUndefined();
    for (const [form, input] of Object.entries(formsOf(rows)))
      expectSameBits(fresh.createModel(data).predict(input), expected, form);
  });
});
