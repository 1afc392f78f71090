import * as Plot from "@observablehq/plot";
import type { Ranking } from "../analysis/importance.js";
import { card } from "../elements.js";
import { formatNumber, metricTitle } from "../format.js";
import { draw, featureLines, nameAxis, seriesColour } from "./frame.js";

function wordingOf({ by, metric }: Ranking): { title: string; note: string; format: (value: number) => string } {
  const format = (value: number): string => formatNumber(value, 3);
  switch (by) {
    case "gain":
      return {
        title: "Importance by gain",
        note: "Each feature's share of what the splits gained.",
        format: (share) => `${(100 * share).toFixed(1)}%`,
      };
    case "permutation":
      return {
        title: "Importance by shuffling",
        note: `${metricTitle(metric!)} is this much worse with the column shuffled.`,
        format,
      };
    case "shap":
      return { title: "Importance by SHAP", note: "How far it moves the margin, on average.", format };
  }
}

export function importanceCard(document: Document, ranking: Ranking): HTMLElement {
  const { title, note, format } = wordingOf(ranking);
  const values = ranking.features.map(({ value }) => value);
  const lengths = values.map((value) => Math.max(value, 0));
  const { axis, marginLeft } = nameAxis(ranking.features.map(({ feature }) => feature));
  const description = ranking.features.map(({ feature, value }) => `${feature} ${format(value)}`).join(", ");
  const plot = draw(document, description, {
    ...featureLines(values.length, 0),
    marginLeft,
    marginRight: 62,
    x: { axis: null, domain: [0, lengths[0] || 1] },
    marks: [
      axis,
      Plot.ruleY(lengths, { x: Plot.identity, y: Plot.indexOf, stroke: seriesColour(0), strokeWidth: 14 }),
      Plot.text(values, { x: lengths, y: Plot.indexOf, text: format, textAnchor: "start", dx: 6 }),
    ],
  });
  return card(document, title, note, plot);
}
