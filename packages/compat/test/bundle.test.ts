import { build } from "esbuild";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { distance, readCase } from "./interop.js";

const ROOT = fileURLToPath(new URL("../../..", import.meta.url));

test.each([
  ["loadXGBoost", "xgboost-3.4.2-ubj-pandas-strings", /lightgbm/],
  ["loadLightGBM", "lightgbm-4.7.0-pandas-strings", /xgboost/],
])("a bundle of %s is under 30 KB gzipped, holds no training code, and predicts", async (name, example, other) => {
  const { outputFiles, metafile } = await build({
    stdin: { contents: `export { ${name} } from "@boostwood/compat";`, resolveDir: ROOT },
    absWorkingDir: ROOT,
    // Its paths lead to the source.
    tsconfig: "tsconfig.json",
    platform: "browser",
    format: "esm",
    bundle: true,
    minify: true,
    metafile: true,
    write: false,
  });
  const [{ contents }] = outputFiles;
  expect(gzipSync(contents).length).toBeLessThan(30_000);

  const inputs = Object.entries(Object.values(metafile.outputs)[0].inputs);
  for (const [path] of inputs.filter(([, { bytesInOutput }]) => bytesInOutput > 0)) {
    expect(path).toMatch(/^packages\/(model|compat)\/|valibot/);
    expect(path).not.toMatch(/params\/|export/);
    expect(path).not.toMatch(other);
  }

  const bundled = await import(`data:text/javascript;base64,${Buffer.from(contents).toString("base64")}`);
  const { bytes, records, prediction } = readCase(example);
  expect(distance(bundled[name](bytes).predict(records), prediction)).toBeLessThan(1e-5);
});
