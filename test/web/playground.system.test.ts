// The built playground, used as a visitor would, and the report that the command writes.
import { explain, loadModel, readTable } from "boostwood";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { preview } from "vite";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { launchChromium, serveFolder } from "../../apps/bench/src/browser/chromium.js";
import { root } from "../../scripts/workspace.js";

const PLAYGROUND = join(root, "apps/playground");
const INTEROP = join(root, "packages/compat/test/fixtures/interop");
const PATIENCE = { timeout: 120_000 };
let browser;
let server;
let scratch;

beforeAll(async () => {
  scratch = mkdtempSync(join(tmpdir(), "boostwood-playground-"));
  browser = await launchChromium();
  server = await preview({ root: PLAYGROUND, logLevel: "error", preview: { host: "127.0.0.1", port: 0 } });
});

afterAll(async () => {
  await Promise.all([browser?.close(), server?.close()]);
  rmSync(scratch, { recursive: true });
});

/** A page that has to end its test with no error, and with no request but for its own files. */
async function visit(url = server.resolvedUrls.local[0], width = 1280) {
  const page = await browser.newPage({ viewport: { width, height: 800 } });
  page.setDefaultTimeout(PATIENCE.timeout);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => {
    if (request.method() !== "GET" || !request.url().includes(url) || request.url().includes("?"))
      faults.push(request.url());
  });
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  return page;
}

async function drop(page, name, content) {
  const dataTransfer = await page.evaluateHandle(
    ([name, bytes]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(bytes)], name));
      return transfer;
    },
    [name, [...Buffer.from(content)]],
  );
  await page.dispatchEvent("body", "drop", { dataTransfer });
  await page.waitForSelector("body:not(.busy)");
}

async function trainManually(page, rounds) {
  await page.selectOption("#mode", "manual");
  await page.fill("#rounds", String(rounds));
  await page.click("#run");
}

async function downloaded(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(button)]);
  return readFileSync(await download.path());
}

const finished = (page) => page.waitForSelector(".headline:not(:empty)");
const titles = (page) => page.locator(".card figcaption h3").allTextContents();
const overflow = (page) => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);

/** The price is 10 for each unit of size, and 100 more in the north. */
const HOUSES = ["size,region,price"]
  .concat(
    Array.from(
      { length: 600 },
      (_, row) => `${row % 40},${row % 3 ? "south" : "north"},${10 * (row % 40) + (row % 3 ? 0 : 100)}`,
    ),
  )
  .join("\n");

test("the sample trains by keyboard alone, on a narrow screen", async () => {
  const page = await visit(undefined, 340);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press("Tab", "Tab", "Enter");
  await page.waitForSelector("#target:focus");
  expect(await overflow(page)).toBe(0);
  await press("Tab", "Tab", "Tab", "Tab", "Enter");
  await finished(page);
  expect(await titles(page)).toEqual(
    expect.arrayContaining([
      "Learning curve",
      "Scores",
      "ROC curve",
      "Confusion matrix",
      "SHAP summary: rain",
      "precipitation",
    ]),
  );
  expect(await overflow(page)).toBe(0);

  const chances = () => page.textContent(".bars");
  const before = await chances();
  await press("Tab", "Tab", "Tab", "Tab", "End");
  await expect.poll(chances, PATIENCE).not.toBe(before);
});

test("a changed row gets the prediction and reasons of the model that is downloaded", async () => {
  const page = await visit();
  await drop(page, "houses.csv", HOUSES);
  await trainManually(page, 100);
  await finished(page);
  const model = loadModel(await downloaded(page, "#download-model"));
  const row = { size: 30, region: "north" };
  expect(model.predictOne(row)).toBeCloseTo(400, -1);

  await page.getByRole("spinbutton", { name: "size" }).fill("30");
  await page.selectOption("#what-if select", "north");
  const figures = async (selector) => (await page.locator(selector).allTextContents()).map(Number);
  await expect.poll(() => figures(".headline"), PATIENCE).toEqual([expect.closeTo(model.predictOne(row), 0)]);
  expect(await figures(".signed b")).toEqual(
    [...explain(model, [row])].slice(0, 2).map((value) => expect.closeTo(value, -0.5)),
  );
  expect(String(await downloaded(page, "#download-report"))).toContain("<h3>Residuals</h3>");
});

test("a column that is unticked is left out of the model", async () => {
  const page = await visit();
  await drop(page, "houses.csv", HOUSES);
  await page.getByText("Learns from 2 columns").click();
  await page.getByRole("checkbox", { name: "region" }).uncheck();
  await trainManually(page, 5);
  await finished(page);
  const { features } = loadModel(await downloaded(page, "#download-model")).data.schema;
  expect(features.map(({ name }) => name)).toEqual(["size"]);
});

test("a host that sets no headers gives the same model", async () => {
  const plain = await serveFolder(join(PLAYGROUND, "dist"));
  onTestFinished(plain.close);
  const models = new Map();
  for (const url of [undefined, plain.url]) {
    const page = await visit(url);
    await drop(page, "houses.csv", HOUSES);
    await trainManually(page, 20);
    await finished(page);
    models.set(await page.evaluate(() => crossOriginIsolated), await downloaded(page, "#download-model"));
  }
  expect(models.get(false)).toEqual(models.get(true));
});

test("the curve is drawn while it trains, and Stop keeps the model", async () => {
  const page = await visit();
  await page.click("#sample");
  await trainManually(page, 1_000_000);
  await page.waitForSelector("#summary svg path");
  await page.getByRole("button", { name: "Stop" }).click();
  await finished(page);
  expect(await page.textContent("#status")).toMatch(/^Stopped\. Kept [\d,]+ rounds? on 2,338 rows/);
});

test.each([
  ["xgboost-3.4.2-binary-logistic", "model.json"],
  ["lightgbm-4.7.0-multiclass", "model.txt"],
])("%s opens, alone and then with data", async (folder, name) => {
  const content = readFileSync(join(INTEROP, folder, name));
  const model = loadModel(content);
  const page = await visit();
  await drop(page, name, content);
  await finished(page);
  expect(await titles(page)).toContain("Importance by gain");

  const names = model.data.schema.features.map((feature) => feature.name);
  const lines = Array.from({ length: 50 }, (_, row) => [
    ...names.map((_, column) => ((row * (column + 3)) % 11) / 5 - 1),
    row % 2,
  ]);
  const csv = [[...names, "answer"], ...lines].join("\n");
  await drop(page, "rows.csv", csv);
  await finished(page);
  const labels = model.classify(await readTable(Buffer.from(csv), { ignore: ["answer"] }));
  const right = labels.filter((label, row) => label === row % 2).length;
  expect(await page.textContent(".scores")).toContain(`Accuracy${(2 * right).toFixed(1)}%`);
  expect(await page.textContent(".headline")).toBe(String(labels[0]));
});

test("errors show in place, and lose nothing", async () => {
  const page = await visit();
  const shownError = () => page.locator(".error:not(:empty):visible").textContent();
  await drop(page, "sheet.xlsx", "PK\x03\x04");
  expect(await shownError()).toMatch(/^sheet\.xlsx: .*Excel/);

  await drop(page, "houses.csv", `${HOUSES}\n5,south,`);
  await trainManually(page, -1);
  expect(await shownError()).toContain("rounds");
  await trainManually(page, 5);
  await finished(page);
  expect(await page.textContent("#notes")).toBe("Left out 1 row with no value for “price”.");

  await trainManually(page, 0.5);
  expect(await shownError()).toContain("rounds");
  await drop(page, "model.txt", "tree\nversion=v4\n");
  expect(await shownError()).toMatch(/^model\.txt: .*LightGBM/);
  expect(await titles(page)).toContain("Scores");
});

const MARKUP = {
  column: `</title><u class='a'>&amp;`,
  category: `</svg></style><u>`,
  target: `<u>"target"</u>`,
  label: `<!--<u>&lt;`,
  file: `<u>&amp;.csv`,
};
const quoted = (cells) => cells.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(",");
const MARKED_UP = [[MARKUP.column, MARKUP.target]]
  .concat(Array.from({ length: 200 }, (_, row) => (row % 2 ? [MARKUP.category, MARKUP.label] : ["plain", "0 plain"])))
  .map(quoted)
  .join("\n");

async function expectOnlyText(page) {
  const text = await page.textContent("main");
  for (const markup of Object.values(MARKUP)) expect(text).toContain(markup);
  expect(await page.locator("u").count()).toBe(0);
  expect(await page.locator("desc").allTextContents()).toContain(`${MARKUP.column} 100.0%`);
}

test("names and labels stay text in the playground", async () => {
  const page = await visit();
  await drop(page, MARKUP.file, MARKED_UP);
  await trainManually(page, 5);
  await finished(page);
  await expectOnlyText(page);
});

test("names and labels stay text in the command's report, which fits a narrow screen", async () => {
  const boostwood = (...args) =>
    execFileSync(process.execPath, [join(root, "apps/cli/dist/main.js"), ...args], { cwd: scratch });
  writeFileSync(join(scratch, MARKUP.file), MARKED_UP);
  boostwood("train", MARKUP.file, "--target", MARKUP.target, "--rounds", "5", "--output", "<u>&amp;.bwm");
  boostwood("report", "<u>&amp;.bwm", MARKUP.file, "--output", "report.html");
  const page = await visit(pathToFileURL(join(scratch, "report.html")).href, 340);
  await expectOnlyText(page);
  expect(await page.title()).toBe("<u>&amp;.bwm · model report");
  expect(await overflow(page)).toBe(0);
});
