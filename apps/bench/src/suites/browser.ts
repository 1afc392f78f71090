import { build } from "esbuild";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { ISOLATION, launchChromium, serveFolder } from "../browser/chromium.js";
import type { PageJob, PageOutcome } from "../browser/page.js";
import { runPeer as predictInPeer } from "../prediction/peer.js";
import { inNode, withFolder } from "../processes.js";
import { speedup, type Row } from "../report.js";
import { synthetic } from "../shapes.js";
import type { Suite } from "../suite.js";
import { PEERS, runPeer } from "../training/contenders.js";

const PAGE = new URL("../browser/page.js", import.meta.url);
const BUDGET_SECONDS = 0.5;
/** A new browser's other processes keep a core busy for about this long. */
const SETTLING_MILLISECONDS = 1000;
const testRows = 20_000;

const CASES = [
  { name: "1000x20", shape: { rows: 1000, columns: 20, testRows }, asRecords: false },
  { name: "200000x28", shape: { rows: 200_000, columns: 28, testRows }, asRecords: false },
  { name: "records-100000x20", shape: { rows: 100_000, columns: 20, testRows }, asRecords: true },
];

/** In a new browser. One thread gets a page without isolation, as most pages are. */
function inChromium(job: PageJob): Promise<PageOutcome> {
  return withFolder(async (folder) => {
    await build({ entryPoints: [fileURLToPath(PAGE)], bundle: true, format: "esm", outdir: folder });
    writeFileSync(join(folder, "index.html"), "<!doctype html>");
    const browser = await launchChromium();
    const site = await serveFolder(folder, job.threads > 1 ? ISOLATION : {});
    try {
      const page = await browser.newPage();
      await page.goto(site.url);
      await page.waitForTimeout(SETTLING_MILLISECONDS);
      return await page.evaluate<PageOutcome>(
        `import("./page.js").then((page) => page.default(${JSON.stringify(job)}))`,
      );
    } finally {
      site.close();
      await browser.close();
    }
  });
}

export default {
  about: "Training and prediction on a page's main thread in Chromium, beside Node and the fastest native peer",
  async run(bench) {
    const training: Row[] = [];
    const prediction: Row[] = [];
    for (const { name, shape, asRecords } of CASES.filter(({ name }) => bench.wants(name))) {
      const problem = synthetic(shape);
      const xgboost = await predictInPeer({}, problem, bench.threads);
      for (const [index, threads] of bench.threads.entries()) {
        bench.progress(`${name} on ${threads}`);
        const job: PageJob = { shape, asRecords, threads, budget: BUDGET_SECONDS };
        const [page, node] = [await inChromium(job), await inNode<PageOutcome>(PAGE, job)];
        if (page.loss !== node.loss) throw new Error(`The loss is ${page.loss} in Chromium, but ${node.loss} in Node.`);
        const peers: number[] = [];
        for (const peer of PEERS) {
          peers.push(
            (await runPeer(peer, { problem, settings: {}, threads, budget: BUDGET_SECONDS }))?.seconds ?? Infinity,
          );
        }
        training.push({
          case: name,
          threads,
          Chromium: page.trainingSeconds,
          Node: node.trainingSeconds,
          "fastest peer": Math.min(...peers),
          faster: speedup(page.trainingSeconds, peers),
          "longest pause": page.pauseSeconds,
        });
        const perRow = (seconds: number): number => (1e9 * seconds) / testRows;
        prediction.push({
          case: name,
          threads,
          Chromium: perRow(page.predictionSeconds),
          Node: perRow(node.predictionSeconds),
          XGBoost: perRow(xgboost.seconds[index]),
          faster: xgboost.seconds[index] / page.predictionSeconds,
        });
      }
    }
    bench.report({ title: "Training in the browser: seconds", rows: training, ratios: ["faster"] });
    bench.report({ title: "Prediction in the browser: ns a row", rows: prediction, ratios: ["faster"] });
  },
} satisfies Suite;
