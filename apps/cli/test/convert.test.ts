import { exportOnnx, loadModel, saveModel, train } from "boostwood";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { shopProblem } from "../../../packages/compat/test/helpers.js";
import { distance, readCase } from "../../../packages/compat/test/interop.js";
import { command, file } from "./command.js";

const fixture = (name) => file(name, readCase(name).bytes);
const load = (path) => loadModel(readFileSync(path));

const { data, labels } = shopProblem("size");
const model = await train(data, { labels, rounds: 3, ignore: ["member"] });
const native = file("shop.bwm", saveModel(model));

test.each([
  ["copy.bwm", []],
  ["copy.json", ["--to", "json"]],
  ["xgboost.json", ["--to", "xgboost"]],
  ["LIGHTGBM.TXT", []],
])("writes %s", async (name, flags) => {
  expect((await command("convert", native, file(name), ...flags)).code).toBe(0);
  expect(distance(load(file(name)).predict(data), model.predict(data))).toBeLessThan(1e-6);
});

test("writes ONNX, and says what the other program must be told", async () => {
  const { stdout } = await command("convert", native, "-o", file("shop.onnx"), "--precision", "float64", "--json");
  expect(new Uint8Array(readFileSync(file("shop.onnx")))).toEqual(exportOnnx(model, { precision: "float64" }));
  expect(JSON.parse(stdout)).toMatchObject({
    format: "onnx",
    notes: [expect.stringContaining('["l","m","s"]'), expect.stringContaining("position among the labels")],
  });
});

test("writes to stdout, with the notes on stderr", async () => {
  const { stdout, stderr } = await command("convert", native, "--to", "lightgbm");
  expect(distance(loadModel(stdout).predict(data), model.predict(data))).toBeLessThan(1e-12);
  expect(stderr).toMatch(/^note: The classes/);
});

test("--rounds chooses among an early-stopped model's rounds", async () => {
  const name = "xgboost-3.4.2-early-stopping";
  await command("convert", fixture(name), file("best.bwm"));
  await command("convert", fixture(name), file("all.bwm"), "--rounds", "all");
  const { records, prediction, sklearn } = readCase(name);
  expect(distance(load(file("best.bwm")).predict(records), sklearn.prediction)).toBeLessThan(1e-5);
  expect(distance(load(file("all.bwm")).predict(records), prediction)).toBeLessThan(1e-5);
});

test("a refusal names the flag that lifts it, and leaves the output as it was", async () => {
  const [source, output] = [fixture("lightgbm-4.7.0-timestamps"), file("kept.onnx", "earlier")];
  const { code, stderr } = await command("convert", source, output);
  expect([code, readFileSync(output, "utf8")]).toEqual([1, "earlier"]);
  expect(stderr).toMatch(/^error: .*"wide".*--precision.*--round-inputs\n$/);
  expect((await command("convert", source, output, "--round-inputs")).code).toBe(0);
});

test.each([
  [[native, file("a.json")], /--to xgboost/],
  [[native, file("a.model")], /Name the format/],
  [[native, file("a.ubj"), "--to", "xgboost"], /must end in \.json/],
  [[native, file("a.txt"), "--precision", "float64"], /only to ONNX/],
  [[native, native], /would replace an input/],
  [[file("model.pkl", Uint8Array.of(0x80, 4, 0x95)), file("a.bwm")], /pickle/],
])("refuses case %#", async (args, message) => {
  expect(await command("convert", ...args)).toEqual({ code: 1, stdout: "", stderr: expect.stringMatching(message) });
});
