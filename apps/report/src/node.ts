import { parseHTML } from "linkedom";
import type { Findings } from "./analysis/analyse.js";
import { pageHtml, type Sources } from "./page.js";

/** The report, drawn where there is no browser. */
export function reportHtml(findings: Findings, sources: Sources): string {
  return pageHtml(parseHTML("<html></html>").document, findings, sources);
}
