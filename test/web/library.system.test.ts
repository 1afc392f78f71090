// The built library in Chromium, through each bundler as it comes, checked against the same files in Node.
import * as esbuild from "esbuild";
import { cpSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import * as vite from "vite";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { ISOLATION, launchChromium, serveFolder } from "../../apps/bench/src/browser/chromium.js";
import { CASES } from "./app/jobs.js";
import { createProject } from "./project.js";

const BINARY_TABLES = ["pandas.parquet", "polars.parquet", "pandas.feather", "polars-zstd.arrow"].map((name) =>
  readFileSync(new URL(`../../packages/data/test/fixtures/${name}`, import.meta.url)),
);

let project;
let browser;
let inNode;
const complaints = [];

beforeAll(async () => {
  project = createProject("app");
  inNode = createRequire(import.meta.url)(join(project, "jobs.js"));
  browser = await launchChromium();
  const customLogger = { ...vite.createLogger("error"), warn: complain, warnOnce: complain };
  await vite.build({ root: project, logLevel: "warn", customLogger, build: { outDir: "by-vite" } });
  const entryPoints = ["main.js", "worker.js"];
  const { warnings } = await esbuild.build({
    absWorkingDir: project,
    entryPoints,
    bundle: true,
    format: "esm",
    outdir: "by-esbuild",
  });
  for (const { text } of warnings) complain(text);
  cpSync(join(project, "index.html"), join(project, "by-esbuild/index.html"));
});

afterAll(async () => {
  await browser?.close();
  rmSync(project, { recursive: true });
});

function complain(message) {
  // Vite also remarks on its own speed, and on the size of this app, which holds nearly all of the library.
  if (!/PLUGIN_TIMINGS|chunks are larger/.test(message)) complaints.push(message);
}

const SERVERS = {
  "Vite's dev server": async (headers) => {
    const server = await vite.createServer({
      root: project,
      logLevel: "error",
      server: { headers, host: "127.0.0.1", port: 0 },
    });
    await server.listen();
    return { url: server.resolvedUrls.local[0], close: () => server.close() };
  },
  "Vite's build": (headers) => serveFolder(join(project, "by-vite"), headers),
  esbuild: (headers) => serveFolder(join(project, "by-esbuild"), headers),
};

async function open(site) {
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  onTestFinished(async () => {
    await page.close();
    expect(errors).toEqual([]);
  });
  await page.goto(site.url);
  return page;
}

const call = (page, name, argument) =>
  page.evaluate(([name, argument]) => globalThis.app[name](argument), [name, argument]);

function expectSameModel(actual, expected) {
  // The JSON says where two models differ.
  expect(JSON.parse(actual.json)).toEqual(JSON.parse(expected.json));
  expect(actual.bytes).toBe(expected.bytes);
}

test("the bundlers find nothing that a browser lacks", () => {
  expect(complaints).toEqual([]);
});

const SETUPS = Object.keys(SERVERS).flatMap((name) => [true, false].map((isIsolated) => [name, isIsolated]));

describe.each(SETUPS)("through %s, isolated: %s", (name, isIsolated) => {
  let site;
  beforeAll(async () => void (site = await SERVERS[name](isIsolated ? ISOLATION : {})));
  afterAll(() => site.close());

  test.each(["trained", "inWorker"])("the model is Node's, with threads only where isolated (%s)", async (way) => {
    const page = await open(site);
    let threads = 0;
    page.on("worker", (worker) => (threads += worker.url().startsWith("blob:")));
    expectSameModel(await call(page, way, "threads"), await inNode.trained("threads"));
    await expect.poll(() => threads).toBe(isIsolated ? CASES.threads.threads - 1 : 0);
  });

  test("the page paints and takes a click while its main thread trains", async () => {
    const page = await open(site);
    const training = call(page, "trainUntilClicked");
    await page.waitForFunction(() => Number(document.title) >= 5);
    await page.click("button");
    expect(await training).toBeGreaterThan(1);
  });

  test("files are read as in Node", async () => {
    const page = await open(site);
    const csv = Buffer.from("size;kind\n1,5;été\n2,25;b\n");
    for (const file of [csv, gzipSync(csv), Buffer.from('[{"a":1},{"a":2}]'), ...BINARY_TABLES]) {
      expect(await call(page, "read", [...file])).toEqual(await inNode.read(file));
    }
  });
});

describe("every kind of model", () => {
  let site;
  beforeAll(async () => void (site = await SERVERS.esbuild(ISOLATION)));
  afterAll(() => site.close());

  test.each(Object.keys(CASES))("is Node's, byte for byte: %s", async (name) => {
    expectSameModel(await call(await open(site), "trained", name), await inNode.trained(name));
  });
});

describe("under a content security policy", () => {
  async function openUnder(policy, headers = {}) {
    const site = await SERVERS.esbuild({ ...headers, "Content-Security-Policy": policy });
    onTestFinished(site.close);
    return open(site);
  }

  test.each(["logistic", "softmax", "linear"])(
    "with no eval and no WebAssembly, %s predicts and explains",
    async (name) => {
      const page = await openUnder("script-src 'self'");
      const { json } = await inNode.trained(name);
      const { shap, ...predictions } = await call(page, "served", json);
      const { shap: expectedShap, ...expected } = await inNode.served(json);
      expect(predictions).toEqual(expected);
      expect(shap).toEqual(expectedShap.map((value) => expect.closeTo(value, 10)));
    },
  );

  test("with no WebAssembly, training says what it needs", async () => {
    const page = await openUnder("script-src 'self'");
    await expect(call(page, "trained", "logistic")).rejects.toThrow(/Training needs WebAssembly.*'wasm-unsafe-eval'/);
  });

  test("with no workers, training goes on without them", async () => {
    const page = await openUnder("script-src 'self' 'wasm-unsafe-eval'; worker-src 'none'", ISOLATION);
    expectSameModel(await call(page, "trained", "threads"), await inNode.trained("threads"));
  });
});
