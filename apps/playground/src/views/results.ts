/** The cards beside the set-up, and the sections below it. */
import {
  card,
  findingSections,
  formatNumber,
  formatScore,
  learningCard,
  metricTitle,
  modelCard,
  plural,
  scoresCard,
} from "@boostwood/report";
import type { Findings, Learning } from "@boostwood/report";
import type { Progress } from "boostwood";
import type { Opened } from "../engine/engine.js";
import { byId, h } from "./dom.js";
import { previewSection } from "./preview.js";

const waiting = (title: string, text: string): HTMLElement => card(document, title, "", h("p", "placeholder", text));
const curveCard = (learning: Learning | undefined): HTMLElement =>
  learning ? learningCard(document, learning) : waiting("Learning curve", "Drawn live as the model trains.");

/** Until there are results, their place shows the start of the data. */
export function clearResults({ data }: Opened): void {
  byId("summary").replaceChildren(
    curveCard(undefined),
    waiting("Scores", "A fifth of the rows is held out to test it on."),
  );
  byId("results").replaceChildren(data ? previewSection(data.columns, data.firstRows) : "");
  byId("downloads").hidden = true;
}

export function showProgress({ round, rounds, stage, scores }: Progress, learning: Learning | undefined): void {
  const figure = (term: string, text: string): HTMLElement => h("div", {}, h("dt", {}, term), h("dd", {}, text));
  const figures = scores.map(({ set, metric, value }) =>
    figure(`${metricTitle(metric)}, ${set}`, formatScore(metric, value)),
  );
  const bar = h("progress", { value: round, max: rounds, "aria-label": "Rounds" });
  const progress = card(
    document,
    "Training",
    stage ? `Now: ${stage}.` : "Stopping keeps what it has learned.",
    h("dl", "scores", figure("Round", formatNumber(round)), ...figures),
    bar,
  );
  byId("summary").replaceChildren(curveCard(learning), progress);
}

export function showFindings(findings: Findings, isHeldOut: boolean, whatIf: HTMLElement): void {
  const { facts, rows, scores, learning } = findings;
  const scored = `On ${plural(rows, "row")}${isHeldOut ? " that the model was not fitted to" : ""}.`;
  const cards = [
    learning && learningCard(document, learning),
    scores && scoresCard(document, scores, scored, facts),
    modelCard(document, facts),
  ];
  byId("summary").replaceChildren(...cards.filter((element) => element !== undefined).slice(0, 2));
  byId("results").replaceChildren(whatIf, ...findingSections(document, findings));
  byId("downloads").hidden = false;
}
