// Cloudflare's runtime, which allows neither eval nor WebAssembly from bytes, and has none of Node's modules.
import { build } from "esbuild";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { records } from "./app/jobs.js";
import { createProject } from "./project.js";

let project;
let workerd;
let url;
let library;
const files = {};

beforeAll(async () => {
  project = createProject("edge");
  library = createRequire(join(project, "worker.js"))("boostwood");
  const model = await library.train(records(2000), {
    target: "tier",
    ignore: ["amount", "grade", "large"],
    rounds: 30,
  });
  files.bwm = library.saveModel(model);
  files.xgboost = library.exportXGBoost(model, { roundInputs: true });
  writeFileSync(join(project, "model.bwm"), files.bwm);
  writeFileSync(join(project, "xgboost.json"), files.xgboost);
  const conditions = ["workerd", "worker", "browser"];
  await build({
    absWorkingDir: project,
    entryPoints: ["worker.js"],
    bundle: true,
    format: "esm",
    conditions,
    outfile: "bundle.js",
  });

  const program = createRequire(import.meta.url)("workerd").default;
  workerd = spawn(program, ["serve", "config.capnp", "--control-fd=3"], {
    cwd: project,
    stdio: ["ignore", 2, 2, "pipe"],
  });
  const failure = once(workerd, "exit").then(([code]) => Promise.reject(new Error(`workerd ended with ${code}.`)));
  const [listening] = await Promise.race([once(workerd.stdio[3], "data"), failure]);
  url = `http://127.0.0.1:${JSON.parse(listening).port}`;
});

afterAll(() => {
  workerd?.kill("SIGKILL");
  rmSync(project, { recursive: true });
});

test.each([
  ["bwm", 1],
  ["bwm", 1000],
  ["xgboost", 1000],
])("a %s model predicts and explains %i rows as in Node", async (format, count) => {
  const rows = records(count);
  const response = await fetch(`${url}/${format}`, { method: "POST", body: JSON.stringify(rows) });
  const model = library.loadModel(files[format]);
  expect(await response.json()).toEqual({
    batch: [...model.predict(rows)],
    classes: model.classify(rows),
    shap: Array.from(library.explain(model, rows), (value) => expect.closeTo(value, 10)),
  });
});
