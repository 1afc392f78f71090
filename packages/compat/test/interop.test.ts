import { deserializeModel, serializeModel } from "@boostwood/serialize";
import { describe, expect, test, vi } from "vitest";
import { distance, readCases } from "./interop.js";

// `pnpm bench compat` points this at cases from other seeds.
const cases = readCases(process.env.BOOSTWOOD_INTEROP);

describe.each(["with WebAssembly", "without WebAssembly"])("%s", (mode) => {
  let createModel, importModel;
  test("loads the packages afresh", async () => {
    vi.resetModules();
    if (mode === "without WebAssembly") vi.stubGlobal("WebAssembly", undefined);
    ({ createModel } = await import("@boostwood/model"));
    ({ importModel } = await import("../src/index.js"));
    expect(cases.length).toBeGreaterThan(0);
  });

  test.each(cases.map((each) => [each.name, each]))("%s gives the library's answers", (_, each) => {
    const tolerance = each.library === "xgboost" ? 1e-5 : 1e-10;
    const model = createModel(importModel(each.bytes, { rounds: "all" }));
    // LightGBM's raw score for a forest is the sum, where a margin is what the transform takes.
    const margins = each.margin.flat().map((margin) => (model.data.averaged ? margin / model.rounds : margin));
    expect(distance(model.predictMargin(each.records), margins)).toBeLessThan(tolerance);

    const predictions = model.predict(each.records);
    if (each.params.objective === "multi:softmax") expect(model.classify(each.records)).toEqual(each.prediction.flat());
    else expect(distance(predictions, each.prediction)).toBeLessThan(tolerance);

    const oneByOne = (rows) =>
      rows.flatMap((row) => [...[model.predictOne(row)].flatMap((value) => (model.outputs > 1 ? [...value] : value))]);
    expect(distance(oneByOne(each.records), predictions)).toBeLessThan(1e-14);
    expect(distance(oneByOne(each.rows), predictions)).toBeLessThan(1e-14);
    expect(model.predict(each.rows)).toEqual(predictions);
    // Enough rows for the batch kernel.
    const copies = 32;
    const many = model.predict(Array(copies).fill(each.records).flat());
    expect(distance(many, Array(copies).fill([...predictions]))).toBeLessThan(1e-14);

    const reloaded = createModel(deserializeModel(serializeModel(model.data)));
    expect(reloaded.predict(each.records)).toEqual(predictions);

    // XGBoost also refuses infinities, but only in a DMatrix.
    for (const row of each.refusedRows?.filter((row) => !row.includes(Infinity) && !row.includes(-Infinity)) ?? []) {
      expect(() => model.predict([each.toRecord(row)])).toThrow(/categor/);
      expect(() => reloaded.predictOne(each.toRecord(row))).toThrow(/categor/);
    }
    if (each.sklearn) {
      const best = createModel(importModel(each.bytes));
      expect(best.rounds).toBe(each.sklearn.bestIteration + 1);
      expect(distance(best.predict(each.records), each.sklearn.prediction)).toBeLessThan(tolerance);
    }
  });
});
