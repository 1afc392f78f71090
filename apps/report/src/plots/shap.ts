import * as Plot from "@observablehq/plot";
import type { ShapSummary, Swarm } from "../analysis/shap.js";
import { card, elementsOf } from "../elements.js";
import { draw, featureLines, nameAxis, numberAxis } from "./frame.js";

const STACKS = 60;
/** In lines. */
const TALLEST_STACK = 0.7;
const WIDEST_GAP = 0.07;
const RANK_COLOURS = ["#2f7ed8", "#9a6bc4", "#e8553e"];
const UNRANKED_COLOUR = "#939ca3";

/** Dots of like value stack up on both sides of their line, so that a swarm is thick where rows are many. */
function swarmDots(
  { contributions, ranks }: Swarm,
  line: number,
  stackWidth: number,
): { x: number; y: number; rank: number }[] {
  const heights = new Map<number, number>();
  const places = contributions.map((contribution) => {
    const stack = Math.round(contribution / stackWidth);
    const place = heights.get(stack) ?? 0;
    heights.set(stack, place + 1);
    return place % 2 ? (place + 1) / 2 : -place / 2;
  });
  const gap = Math.min(WIDEST_GAP, TALLEST_STACK / Math.max(...heights.values()));
  return contributions.map((x, row) => ({ x, y: line + places[row] * gap, rank: ranks[row] }));
}

export function shapCard(document: Document, { output, swarms }: ShapSummary, isOneOfSeveral: boolean): HTMLElement {
  const all = swarms.flatMap(({ contributions }) => contributions);
  const stackWidth = (Math.max(0, ...all) - Math.min(0, ...all)) / STACKS;
  const dots = swarms.flatMap((swarm, line) => swarmDots(swarm, line, stackWidth));
  const { axis, marginLeft } = nameAxis(swarms.map(({ feature }) => feature));
  const style = { x: "x", y: "y", r: 1.9, fillOpacity: 0.75 };
  const plot = draw(document, `SHAP values for ${output}`, {
    ...featureLines(swarms.length, 22),
    marginLeft,
    x: numberAxis(null, { inset: 4 }),
    color: { type: "linear", domain: [0, 0.5, 1], range: RANK_COLOURS },
    marks: [
      axis,
      Plot.ruleX([0], { strokeOpacity: 0.5 }),
      Plot.dot(
        dots.filter(({ rank }) => Number.isNaN(rank)),
        { ...style, fill: UNRANKED_COLOUR },
      ),
      Plot.dot(
        dots.filter(({ rank }) => !Number.isNaN(rank)),
        { ...style, fill: "rank" },
      ),
    ],
  });
  const h = elementsOf(document);
  const key = h(
    "ul",
    "legend",
    h(
      "li",
      {},
      "low value",
      h("i", { class: "ramp", style: `background: linear-gradient(90deg, ${RANK_COLOURS.join(", ")})` }),
      "high",
    ),
    h("li", {}, h("i", { style: `background: ${UNRANKED_COLOUR}` }), "category or missing"),
  );
  const title = isOneOfSeveral ? `SHAP summary: ${output}` : "SHAP summary";
  return card(document, title, `A dot for each row. Right raises “${output}”.`, plot, key);
}
