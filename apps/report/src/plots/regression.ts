import * as Plot from "@observablehq/plot";
import type { Residuals } from "../analysis/residuals.js";
import { card } from "../elements.js";
import { draw, numberAxis, percent, seriesColour } from "./frame.js";

type Dot = Residuals["dots"][number];

const DOTS = { x: "predicted", r: 2.2, fill: seriesColour(0), fillOpacity: 0.45 };
const GUIDE = { strokeDasharray: "3 3", strokeWidth: 1, stroke: "var(--text)" };

export function residualCards(document: Document, { output, dots, bars }: Residuals): HTMLElement[] {
  const values = dots.flatMap(({ actual, predicted }) => [actual, predicted]);
  const domain = [Math.min(...values), Math.max(...values)];
  const comparison = draw(document, "Actual against predicted values", {
    x: numberAxis("Predicted", { domain, nice: true }),
    y: numberAxis("Actual", { domain, nice: true }),
    marks: [
      Plot.dot(dots, { ...DOTS, y: "actual" }),
      Plot.line(domain, { x: Plot.identity, y: Plot.identity, ...GUIDE }),
    ],
  });
  const scatter = draw(document, "Residuals against predicted values", {
    x: numberAxis("Predicted", { nice: true }),
    y: numberAxis("Actual − predicted", { nice: true }),
    marks: [Plot.dot(dots, { ...DOTS, y: (dot: Dot) => dot.actual - dot.predicted }), Plot.ruleY([0], GUIDE)],
  });
  const histogram = draw(document, "Share of rows by residual", {
    x: numberAxis("Actual − predicted", { grid: false }),
    y: numberAxis("Share of rows", { tickFormat: percent, nice: true }),
    marks: [Plot.rectY(bars, { x1: "from", x2: "to", y: "share", fill: seriesColour(0), insetLeft: 1 })],
  });
  return [
    card(document, "Actual and predicted", `Of “${output}”. The diagonal is exact.`, comparison),
    card(document, "Residuals", "A bend or a funnel shows where the model is off.", scatter),
    card(document, "Size of the errors", "The outermost bars hold all that lies beyond.", histogram),
  ];
}
