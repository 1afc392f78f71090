import type { Findings } from "./analysis/analyse.js";
import { elementsOf } from "./elements.js";
import { plural } from "./format.js";
import { learningCard } from "./plots/learning.js";
import { findingSections } from "./sections.js";
import { styles } from "./styles.js";
import { modelCard, scoresCard } from "./summary.js";

/** What the page calls the model and the data, such as their files' names. */
export interface Sources {
  readonly model: string;
  readonly data?: string;
}

const HEAD = `<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>${styles}</style>`;

/** Plots place their marks to 15 digits, which would make the page nearly twice as large. */
function roundPositions(page: Element): void {
  for (const dot of page.querySelectorAll("circle")) {
    for (const name of ["cx", "cy"]) dot.setAttribute(name, Number(dot.getAttribute(name)).toFixed(1));
  }
}

/** The whole report as one page that needs no script and no other file. `document` only lends its elements. */
export function pageHtml(document: Document, findings: Findings, sources: Sources): string {
  const { facts, rows, scores, learning } = findings;
  const h = elementsOf(document);
  const heading = h("h1", {}, sources.model);
  const main = h(
    "main",
    {},
    h(
      "header",
      "masthead",
      h("p", "eyebrow", "boostwood model report"),
      heading,
      sources.data && h("p", "note", `On ${plural(rows, "row")} of ${sources.data}`),
    ),
    h(
      "section",
      { class: "cards", "aria-label": "Summary" },
      modelCard(document, facts),
      scores && scoresCard(document, scores, "Optimistic if the model was trained on these rows.", facts),
      learning && learningCard(document, learning),
    ),
    ...findingSections(document, findings),
  );
  roundPositions(main);
  return `<!doctype html>\n<html lang="en">\n${HEAD}\n<title>${heading.innerHTML} · model report</title>\n${main.outerHTML}\n</html>\n`;
}
