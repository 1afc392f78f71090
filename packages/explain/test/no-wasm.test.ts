import { afterAll, expect, it, vi } from "vitest";
import { distance, readCase } from "../../compat/test/interop.js";

afterAll(() => vi.unstubAllGlobals());

it("explains with neither WebAssembly nor eval", async () => {
  const { importModel } = await import("@boostwood/compat");
  const { createModel } = await import("@boostwood/model");
  const { explain, partialDependence, reasons } = await import("@boostwood/explain");
  const forbid = vi.fn(() => {
    throw new EvalError("Code generation is forbidden.");
  });
  vi.stubGlobal("WebAssembly", undefined);
  vi.stubGlobal("eval", forbid);
  vi.stubGlobal("Function", new Proxy(Function, { apply: forbid, construct: forbid }));

  const { bytes, records, contributions } = readCase("lightgbm-4.7.0-multiclass");
  const model = createModel(importModel(bytes));
  const many = Array(50).fill(records).flat();
  expect(distance(explain(model, records.slice(0, contributions.length)), contributions.flat(2))).toBeLessThan(1e-9);
  expect(reasons(model, many).map(({ output }) => model.classes[output])).toEqual(model.classify(many));
  expect(partialDependence(model, many, 0).predictions.every(Number.isFinite)).toBe(true);
  expect(forbid).not.toHaveBeenCalled();
});
