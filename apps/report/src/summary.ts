/** The cards that hold words and figures. */
import { formatValue, type Json } from "boostwood";
import type { Facts } from "./analysis/analyse.js";
import { card, elementsOf } from "./elements.js";
import { formatNumber, formatScore, metricTitle, plural } from "./format.js";

const MOST_CLASSES_NAMED = 8;

function formatSetting(value: Json): string {
  return typeof value === "number" ? formatNumber(value) : typeof value === "string" ? value : JSON.stringify(value);
}

function definitions(
  document: Document,
  kind: string,
  entries: readonly (readonly [string, string | undefined])[],
): HTMLElement {
  const h = elementsOf(document);
  return h("dl", kind, ...entries.map(([term, text]) => !!text && h("div", {}, h("dt", {}, term), h("dd", {}, text))));
}

export function modelCard(document: Document, facts: Facts): HTMLElement {
  const { targets, objective, classes, features, rounds, trees, settings = {} } = facts;
  const h = elementsOf(document);
  const kind = trees > 0 ? `${plural(trees, "tree")} from` : "Fitted in";
  const list = definitions(document, "facts", [
    ["Target", targets?.join(", ")],
    [
      "Classes",
      classes && (classes.length > MOST_CLASSES_NAMED ? String(classes.length) : classes.map(formatValue).join(", ")),
    ],
    ["Objective", objective],
    ["Features", formatNumber(features)],
  ]);
  const entries = Object.entries(settings).map(([name, value]) => [name, formatSetting(value)] as const);
  const details =
    entries.length > 0 && h("details", {}, h("summary", {}, "Settings"), definitions(document, "facts", entries));
  return card(document, "Model", `${kind} ${plural(rounds, "round")} of boosting.`, list, details);
}

/** `note` says which rows were scored. */
export function scoresCard(
  document: Document,
  scores: Readonly<Record<string, number>>,
  note: string,
  { estimate }: Facts,
): HTMLElement {
  const tiles = Object.entries(scores).map(
    ([metric, value]) => [metricTitle(metric), formatScore(metric, value)] as const,
  );
  const expected =
    estimate &&
    `${metricTitle(estimate.metric)} as training estimated it: ${formatScore(estimate.metric, estimate.value)}. ` +
      `The best constant gets ${formatScore(estimate.metric, estimate.constant)}.`;
  return card(
    document,
    "Scores",
    note,
    definitions(document, "scores", tiles),
    expected && elementsOf(document)("p", "note", expected),
  );
}
