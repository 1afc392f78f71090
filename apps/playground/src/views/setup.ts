/** The card that shows the open files and takes the choices for training. */
import { plural } from "@boostwood/report";
import type { Opened, Request } from "../engine/engine.js";
import { byId, h } from "./dom.js";

const target = byId<HTMLSelectElement>("target");
const mode = byId<HTMLSelectElement>("mode");
const run = byId<HTMLButtonElement>("run");
const NO_COLUMN = "";

function showManualSettings(): void {
  byId("manual").hidden = byId("mode-field").hidden || mode.value !== "manual";
}
mode.onchange = showManualSettings;

const featureBoxes = (): HTMLInputElement[] => [...byId("features").querySelectorAll("input")];
const ignoredColumns = (): string[] =>
  featureBoxes().flatMap((box) => (box.checked || box.value === target.value ? [] : [box.value]));

function showFeatureCount(): void {
  const boxes = featureBoxes();
  for (const box of boxes) box.parentElement!.hidden = box.value === target.value;
  byId("feature-count").textContent = `Learns from ${plural(boxes.length - 1 - ignoredColumns().length, "column")}`;
}
byId("choices").addEventListener("change", showFeatureCount);

/** Tables mostly end with their target. A model's answers are in a column that it does not read. */
function likelyTarget({ data, model }: Opened): string | undefined {
  const columns = data?.columns ?? [];
  if (!model) return columns.at(-1);
  if (model.target !== undefined) return columns.find((name) => name === model.target);
  return columns.length > model.features.length
    ? columns.findLast((name) => !model.features.includes(name))
    : undefined;
}

export function showOpened(opened: Opened): void {
  const { data, model } = opened;
  byId("welcome").hidden = Boolean(data ?? model);
  byId("workbench").hidden = !(data ?? model);
  byId("data-name").textContent = data?.name ?? "No data yet";
  byId("data-size").textContent = data
    ? `${plural(data.rows, "row")}, ${plural(data.columns.length, "column")}`
    : "Open a table to score and explain the model.";
  byId("model-name").textContent = model?.name ?? "";
  byId("opened-model").hidden = !model;
  byId("choices").hidden = !data;
  for (const element of [byId("task-field"), byId("mode-field"), byId("features-field"), run])
    element.hidden = Boolean(model);
  showManualSettings();

  byId("target-label").textContent = model ? "Column with the answers" : "Column to predict";
  target.replaceChildren(h("option", { value: NO_COLUMN }, "None"));
  if (!model) target.replaceChildren();
  byId("features").replaceChildren();
  for (const name of data?.columns ?? []) {
    target.append(h("option", { value: name }, name));
    byId("features").append(h("label", {}, h("input", { type: "checkbox", value: name, checked: "" }), name));
  }
  target.value = likelyTarget(opened) ?? NO_COLUMN;
  showFeatureCount();
}

export function chosenTarget(): string | undefined {
  return target.value === NO_COLUMN ? undefined : target.value;
}

export function chosenRequest(): Request {
  const numberIn = (id: string): number => byId<HTMLInputElement>(id).valueAsNumber;
  const settings = {
    rounds: numberIn("rounds"),
    learningRate: numberIn("learning-rate"),
    maxDepth: numberIn("max-depth"),
  };
  return {
    target: target.value,
    ignore: ignoredColumns(),
    task: (byId<HTMLSelectElement>("task").value || undefined) as Request["task"],
    settings: mode.value === "manual" ? settings : undefined,
  };
}

export type Activity = "idle" | "reading" | "training";

/** Train and Stop are one button, so that the keyboard's focus stays on it. */
export function showActivity(activity: Activity): void {
  run.textContent = activity === "training" ? "Stop" : "Train";
  run.classList.toggle("primary", activity !== "training");
  document.body.classList.toggle("busy", activity !== "idle");
  byId("results").inert = byId("downloads").inert = activity !== "idle";
}

/** Each message goes to whichever of the two screens is showing. */
export function tell({ status = "", error = "", notes = [] as readonly string[] }): void {
  byId("status").textContent = byId("welcome-status").textContent = status;
  byId("error").textContent = byId("welcome-error").textContent = error;
  byId("notes").replaceChildren(...notes.map((note) => h("li", {}, note)));
}
