import * as Plot from "@observablehq/plot";
import type { Curve, Learning } from "../analysis/learning.js";
import { card } from "../elements.js";
import { metricTitle } from "../format.js";
import { draw, legend, numberAxis, seriesColour } from "./frame.js";

/** More than a plot has pixels for. */
const MOST_POINTS = 400;

function line({ rounds, values }: Curve, style: Plot.LineOptions): Plot.Markish {
  const step = Math.ceil(rounds.length / MOST_POINTS);
  const points = [...rounds.keys()].filter((point) => point % step === 0 || point === rounds.length - 1);
  return Plot.line(points, { x: (point: number) => rounds[point], y: (point: number) => values[point], ...style });
}

export function learningCard(document: Document, { metric, curves, kept, isTrial }: Learning): HTMLElement {
  const present = curves.filter(({ past }) => !past);
  const names = present.map(({ name }) => name);
  const cut = kept === undefined ? [] : [kept];
  const plot = draw(document, `${metric} by round`, {
    height: 220,
    x: numberAxis("Round", {
      zero: true,
      grid: false,
      tickFormat: (round: number) => (round % 1 ? "" : String(round)),
    }),
    y: numberAxis(metricTitle(metric), { nice: 5 }),
    marks: [
      curves.filter(({ past }) => past).map((curve) => line(curve, { stroke: "var(--faint)", strokeWidth: 1.25 })),
      Plot.ruleX(cut, { strokeDasharray: "3 3" }),
      Plot.text(cut, {
        x: Plot.identity,
        text: () => `keeps ${kept}`,
        frameAnchor: "top",
        textAnchor: "end",
        dx: -6,
        dy: 6,
      }),
      present.map((curve, index) => line(curve, { stroke: seriesColour(index), strokeWidth: 2 })),
    ],
  });
  const where = isTrial ? ", in a trial of the settings" : names.length === 1 ? `: ${names[0]}` : "";
  const note = `${metricTitle(metric)} by round${where}.`;
  return card(document, "Learning curve", note, plot, legend(document, names));
}
