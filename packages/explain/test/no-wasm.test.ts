import { afterEach, expect, it, vi } from "vitest";
import { readCase } from "../../compat/test/interop.js";
import { seededRandom } from "../../core/src/random.js";
import { randomModel, randomRows } from "./models.js";

afterEach(() => vi.unstubAllGlobals());

/** With modules of its own, since each finds out only once whether WebAssembly runs. */
async function explanations() {
  vi.resetModules();
  const { importModel } = await import("@boostwood/compat");
  const { createModel } = await import("@boostwood/model");
  const { explain, explainInteractions, partialDependence, reasons } = await import("@boostwood/explain");
  const { bytes, records } = readCase("lightgbm-4.7.0-multiclass");
  const imported = createModel(importModel(bytes));
  const random = seededRandom(1);
  const deep = createModel(randomModel(random, { features: 20, depth: 10, trees: 1 }).data);
  const rows = randomRows(random, 37, 20);
  return [
    explain(deep, rows),
    explainInteractions(deep, rows),
    reasons(imported, records),
    partialDependence(imported, records, 0),
  ];
}

it("gives the same bits with neither WebAssembly nor eval", async () => {
  const expected = await explanations();
  const forbid = vi.fn(() => {
    throw new EvalError("Code generation is forbidden.");
  });
  vi.stubGlobal("WebAssembly", undefined);
  vi.stubGlobal("eval", forbid);
  vi.stubGlobal("Function", new Proxy(Function, { apply: forbid, construct: forbid }));
  expect(await explanations()).toEqual(expected);
  expect(forbid).not.toHaveBeenCalled();
});
