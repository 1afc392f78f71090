import { formatNumber, pageHtml, plural, styles } from "@boostwood/report";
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
let result: Result | undefined;
/** The column that the opened model was last scored against. */
let inspected: string | undefined;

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

function showResult(latest: Result | undefined, status?: string): void {
  result = latest;
  if (result) showFindings(result.findings, !opened.model, whatIfSection(engine, result));
  else clearResults(opened);
  tell({ status, notes: result?.notes });
}

async function inspect(): Promise<void> {
  showResult(undefined, "Looking at the model…");
  showResult(await engine.inspect((inspected = chosenTarget())));
}

/** Arrow keys change the column faster than the model can be scored, so only the last choice is waited for. */
async function followTarget(): Promise<void> {
  while (opened.model && activity === "idle" && inspected !== chosenTarget()) await perform("reading", inspect);
}

function setOpened(files: Opened): void {
  showOpened((opened = files));
  showResult(undefined);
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
  tell({ status: "Training…" });
  try {
    const trained = await engine.train(chosenRequest(), proxy(onProgress));
    const { wasStopped, seconds, rows, findings } = trained;
    const outcome = `${plural(findings.facts.rounds, "round")} on ${plural(rows, "row")}`;
    showResult(trained, `${wasStopped ? "Stopped. Kept" : "Trained"} ${outcome}, in ${formatNumber(seconds, 2)} s.`);
  } catch (error) {
    showResult(result);
    throw error;
  } finally {
    isOver = true;
  }
}

async function stop(): Promise<void> {
  tell({ status: "Stopping…" });
  await engine.stop();
}

/** The open file's name without its endings. */
const stem = (): string => (opened.model ?? opened.data)!.name.replace(/(\.\w+)?(\.gz)?$/, "");

// First, so that the playground's own rules win.
document.head.prepend(h("style", {}, styles));
document.body.classList.add("ready");
window.onunhandledrejection = ({ reason }) => tell({ error: messageOf(reason) });
worker.onerror = () => tell({ error: "The playground's worker failed. Reload the page." });
onFiles((files) => void perform("reading", () => open(files)));
byId("setup").onsubmit = (event) => {
  event.preventDefault();
  void (activity === "training" ? stop() : perform("training", train));
};
byId("target").onchange = followTarget;
byId("close-model").onclick = () => perform("reading", async () => setOpened(await engine.closeModel()));
byId("download-model").onclick = async () => download(`${stem()}.bwm`, await engine.modelFile());
byId("download-report").onclick = () => {
  const sources = { model: opened.model?.name ?? `${stem()}.bwm`, data: opened.data?.name };
  download(`${stem()}-report.html`, pageHtml(document, result!.findings, sources));
};
