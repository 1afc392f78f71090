/** What all plots share. Colours are the style sheet's variables, so that they follow the light or dark theme. */
import * as Plot from "@observablehq/plot";
import { elementsOf } from "../elements.js";
import { formatTick } from "../format.js";

/** About a card's width on any screen, so that text keeps its size when a plot is scaled to fit. */
const WIDTH = 360;
const HEIGHT = 250;
const LINE_HEIGHT = 25;
const ROOMY_LINE_HEIGHT = 32;
const FEW_LINES = 7;
const FONT_SIZE = 11.5;
const CHARACTER_WIDTH = 0.58 * FONT_SIZE;
const WIDEST_NAME = 118;

export const seriesColour = (index: number): string => `var(--series-${(index % 6) + 1})`;

export const numberAxis = (label: string | null, more: Plot.ScaleOptions = {}): Plot.ScaleOptions => ({
  label,
  labelAnchor: "center",
  labelArrow: "none",
  tickFormat: formatTick,
  tickSize: 0,
  tickPadding: 7,
  ticks: 5,
  grid: true,
  ...more,
});

export const percent = (share: number): string => `${formatTick(100 * share)}%`;

/** Names down the left side, at the positions 0, 1, 2… A long one is cut, and shown whole on hover. */
export function nameAxis(names: readonly string[], widest = WIDEST_NAME): { marginLeft: number; axis: Plot.Markish } {
  const width = Math.min(widest, Math.max(2, ...names.map((name) => name.length + 1)) * CHARACTER_WIDTH);
  const axis = Plot.axisY([...names.keys()], {
    text: (position: number) => names[position].replace(/\s+/g, " "),
    tickSize: 0,
    tickPadding: 8,
    lineWidth: width / FONT_SIZE,
    textOverflow: "ellipsis",
    fill: "var(--text)",
    label: null,
  });
  return { marginLeft: width + 12, axis };
}

/** A line of equal height for each of `count` names, above room for an axis. */
export function featureLines(count: number, marginBottom: number): Plot.PlotOptions {
  const lineHeight = count > FEW_LINES ? LINE_HEIGHT : ROOMY_LINE_HEIGHT;
  return {
    height: count * lineHeight + marginBottom,
    marginTop: 0,
    marginBottom,
    y: { type: "linear", domain: [count - 0.5, -0.5] },
  };
}

export function draw(document: Document, description: string, options: Plot.PlotOptions): Element {
  const margins = { marginTop: 8, marginRight: 14, marginBottom: 40, marginLeft: 58 };
  const svg = Plot.plot({ document, className: "plot", width: WIDTH, height: HEIGHT, ...margins, ...options });
  svg.querySelector("style")?.remove();
  svg.setAttribute("font-size", String(FONT_SIZE));
  svg.setAttribute("role", "img");
  svg.setAttribute("aria-label", "Plot");
  // It holds names from the data, and linkedom leaves "&" in an attribute unescaped.
  svg.appendChild(document.createElementNS(svg.namespaceURI, "desc")).textContent = description;
  return svg;
}

/** A single line needs none. */
export function legend(document: Document, names: readonly string[]): HTMLElement | undefined {
  if (names.length < 2) return undefined;
  const h = elementsOf(document);
  const key = (name: string, index: number): HTMLElement =>
    h("li", {}, h("i", { style: `background: ${seriesColour(index)}` }), h("span", {}, name));
  return h("ul", "legend", ...names.map(key));
}
