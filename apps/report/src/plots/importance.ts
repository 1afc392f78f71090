import * as Plot from "@observablehq/plot";
import type { Ranking } from "../analysis/importance.js";
import { card } from "../elements.js";
import { formatAlike, metricTitle } from "../format.js";
import { draw, featureLines, nameAxis, seriesColour } from "./frame.js";

function wordingOf({ by, metric }: Ranking): [title: string, note: string] {
  switch (by) {
    case "gain":
      return ["Importance by gain", "Each feature's share of what the splits gained."];
    case "permutation":
      return [
        "Importance by shuffling",
        `What shuffling a column costs in ${metricTitle(metric!).replace("Log", "log")}.`,
      ];
    case "shap":
      return ["Importance by SHAP", "How far each feature moves the margin, on average."];
  }
}

export function importanceCard(document: Document, ranking: Ranking): HTMLElement {
  const names = ranking.features.map(({ feature }) => feature);
  const values = ranking.features.map(({ value }) => value);
  const figures = ranking.by === "gain" ? values.map((share) => `${(100 * share).toFixed(1)}%`) : formatAlike(values);
  const lengths = values.map((value) => Math.max(value, 0));
  const { axis, marginLeft } = nameAxis(names);
  const plot = draw(document, names.map((name, line) => `${name} ${figures[line]}`).join(", "), {
    ...featureLines(values.length, 0),
    marginLeft,
    marginRight: 56,
    x: { axis: null, domain: [0, lengths[0] || 1] },
    marks: [
      axis,
      Plot.ruleY(lengths, { x: Plot.identity, y: Plot.indexOf, stroke: seriesColour(0), strokeWidth: 14 }),
      Plot.text(figures, { x: lengths, y: Plot.indexOf, textAnchor: "start", dx: 6 }),
    ],
  });
  return card(document, ...wordingOf(ranking), plot);
}
