import { formatNumber, pageHtml, plural, styles, type Findings } from "@boostwood/report";
import { proxy, wrap } from "comlink";
import type { Progress } from "boostwood";
import type { Engine, Opened, Result } from "./engine/engine.js";
import { byId, h, messageOf } from "./views/dom.js";
import { download, onFiles } from "./views/files.js";
import { LiveCurves } from "./views/live-curves.js";
import { clearResults, showFindings, showProgress } from "./views/results.js";
import { chosenRequest, chosenTarget, showActivity, showOpened, tell, type Activity } from "./views/setup.js";
import { whatIfSection } from "./views/what-if.js";

const worker = new Worker(new URL("./engine/worker.ts", import.meta.url), { type: "module" });
const engine = wrap<Engine>(worker);
let activity: Activity = "idle";
let opened: Opened = {};
let findings: Findings | undefined;

/** One thing at a time, with its failure shown on the page. */
async function perform(kind: Activity, work: () => Promise<void>): Promise<void> {
  if (activity !== "idle")
    return tell({ status: activity === "training" ? "Stop the training first." : "Still reading…" });
  showActivity((activity = kind));
  try {
    await work();
  } catch (error) {
    tell({ error: messageOf(error) });
  } finally {
    showActivity((activity = "idle"));
  }
}

function showResult(result: Result, status?: string): void {
  findings = result.findings;
  showFindings(findings, !opened.model, whatIfSection(engine, result));
  tell({ status, notes: result.notes });
}

async function inspect(): Promise<void> {
  clearResults(opened);
  tell({ status: "Looking at the model…" });
  showResult(await engine.inspect(chosenTarget()));
}

function setOpened(files: Opened): void {
  showOpened((opened = files));
  clearResults(opened);
  tell({});
  byId(opened.data ? "target" : opened.model ? "change" : "choose").focus();
}

async function open(files: readonly File[]): Promise<void> {
  for (const file of files) {
    tell({ status: `Reading ${file.name}…` });
    const described = await engine.open(file).catch((cause: unknown) => {
      throw new Error(`${file.name}: ${messageOf(cause)}`, { cause });
    });
    setOpened(described);
  }
  if (opened.model) await inspect();
}

async function train(): Promise<void> {
  const curves = new LiveCurves();
  let isOver = false;
  const onProgress = (rounds: Progress[]): void => {
    // Progress has a channel of its own, so it may arrive after the result.
    if (isOver) return;
    for (const progress of rounds) curves.add(progress);
    showProgress(rounds.at(-1)!, curves.learning);
  };
  clearResults(opened);
  tell({ status: "Training…" });
  const result = await engine.train(chosenRequest(), proxy(onProgress)).finally(() => {
    isOver = true;
    clearResults(opened);
  });
  const { wasStopped, seconds, rows, findings } = result;
  const outcome = `${plural(findings.facts.rounds, "round")} on ${plural(rows, "row")}`;
  showResult(result, `${wasStopped ? "Stopped. Kept" : "Trained"} ${outcome}, in ${formatNumber(seconds, 2)} s.`);
}

/** The open file's name without its endings. */
const stem = (): string => (opened.model ?? opened.data)!.name.replace(/(\.\w+)?(\.gz)?$/, "");

// First, so that the playground's own rules win.
document.head.prepend(h("style", {}, styles));
document.body.classList.add("ready");
worker.onerror = () => tell({ error: "The playground's worker failed. Reload the page." });
onFiles((files) => void perform("reading", () => open(files)));
byId("setup").onsubmit = (event) => {
  event.preventDefault();
  void (activity === "training" ? engine.stop() : perform("training", train));
};
byId("target").onchange = () => opened.model && perform("reading", inspect);
byId("close-model").onclick = () => perform("reading", async () => setOpened(await engine.closeModel()));
byId("download-model").onclick = () =>
  perform("reading", async () => download(`${stem()}.bwm`, await engine.modelFile()));
byId("download-report").onclick = () => {
  const sources = { model: opened.model?.name ?? `${stem()}.bwm`, data: opened.data?.name };
  download(`${stem()}-report.html`, pageHtml(document, findings!, sources));
};
