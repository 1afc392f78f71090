import { readData, readTable, writeFileAtomically } from "@boostwood/data/node";
import { build } from "esbuild";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { afterEach, beforeEach, expect, test } from "vitest";
import { cells } from "./tables.js";

let folder;
beforeEach(() => void (folder = fs.mkdtempSync(join(tmpdir(), "boostwood-data-"))));
afterEach(() => fs.rmSync(folder, { recursive: true }));

function file(name, contents) {
  fs.writeFileSync(join(folder, name), contents);
  return join(folder, name);
}

test("a path, a URL and a stream, gzipped in several members", async () => {
  const path = file("table.gz", Buffer.concat([gzipSync("a\tb\n1\t"), gzipSync("x\n")]));
  for (const source of [path, pathToFileURL(path), fs.createReadStream(path)]) {
    expect(cells(await readTable(source))).toEqual({ a: [1], b: ["x"] });
  }
});

test("Parquet by path", async () => {
  expect(cells(await readTable(new URL("fixtures/pandas-index.parquet", import.meta.url))).count).toEqual([
    1, 2, 3e9, -4,
  ]);
});

test("files that cannot be read", async () => {
  await expect(readTable(join(folder, "none.csv"))).rejects.toThrow(/Cannot read .*none.csv: there is no such file/);
  await expect(readTable(folder)).rejects.toThrow("it is a folder");
  await expect(readTable(file("cut.gz", gzipSync("a\n1\n").subarray(0, -4)))).rejects.toThrow("cut short");
});

test("a .query file gives the groups", async () => {
  const path = file("rank.train", "1 1:1\n0 1:2\n2 1:3\n");
  file("rank.train.query", "2\r\n1\r\n");
  expect([...(await readData(path)).groups]).toEqual([0, 0, 1]);
  file("rank.train.query", "2\n2\n");
  await expect(readData(path)).rejects.toThrow("counts 4 rows, but the data has 3");
});

test("a failed write leaves the old file, and nothing else", async () => {
  const path = file("out.csv", "old");
  async function* failing() {
    yield "new";
    throw new Error("no more");
  }
  await expect(writeFileAtomically(path, failing())).rejects.toThrow("no more");
  expect([fs.readdirSync(folder), fs.readFileSync(path, "utf8")]).toEqual([["out.csv"], "old"]);
  await expect(writeFileAtomically(join(folder, "none", "out"), "x")).rejects.toThrow(
    "there is no such file or folder",
  );
});

test.skipIf(process.platform === "win32")("writing keeps a link and the file's permissions", async () => {
  const [path, link] = [file("model", "old"), join(folder, "link")];
  fs.chmodSync(path, 0o600);
  fs.symlinkSync(path, link);
  await writeFileAtomically(link, Uint8Array.of(65));
  expect([fs.readFileSync(path, "utf8"), fs.statSync(path).mode & 0o777]).toEqual(["A", 0o600]);
  expect(fs.lstatSync(link).isSymbolicLink()).toBe(true);
});

test("a CSV-only program bundles for a browser, without the other formats", async () => {
  const { outputFiles } = await build({
    stdin: {
      contents: 'export { readCsv } from "./index.ts"',
      resolveDir: fileURLToPath(new URL("../src", import.meta.url)),
    },
    bundle: true,
    format: "esm",
    write: false,
  });
  expect(outputFiles[0].text).toContain("papaparse");
  expect(outputFiles[0].text).not.toMatch(/hyparquet|flechette|lz4js/);
});
