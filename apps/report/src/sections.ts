import type { Findings } from "./analysis/analyse.js";
import { elementsOf } from "./elements.js";
import { calibrationCard, confusionCard, rocCard } from "./plots/classification.js";
import { dependenceCards } from "./plots/dependence.js";
import { importanceCard } from "./plots/importance.js";
import { residualCards } from "./plots/regression.js";
import { shapCard } from "./plots/shap.js";

const CARDS_A_LINE = 3;

/** The plots below the summary. A section with nothing to show is left out. */
export function findingSections(document: Document, findings: Findings): HTMLElement[] {
  const { facts, fit = {}, rankings, shap, dependence, outputs } = findings;
  const h = elementsOf(document);
  const section = (title: string, cards: readonly (HTMLElement | undefined)[]): HTMLElement[] =>
    cards.some(Boolean) ? [h("section", {}, h("h2", {}, title), h("div", "cards", ...cards))] : [];

  const shownRankings = shap.length === 1 ? rankings.slice(0, CARDS_A_LINE - 1) : rankings;
  const names = outputs.map(({ name }) => name);
  return [
    ...section("How well it predicts", [
      fit.roc && rocCard(document, fit.roc),
      fit.calibration && calibrationCard(document, fit.calibration),
      fit.confusion && confusionCard(document, fit.confusion),
      ...(fit.residuals ?? []).flatMap((residuals) => residualCards(document, residuals)),
    ]),
    ...section("What it relies on", [
      ...shownRankings.map((ranking) => importanceCard(document, ranking)),
      ...shap.map((summary) => shapCard(document, summary, facts.outputs > 1)),
    ]),
    ...section("Partial dependence", dependenceCards(document, dependence, names, facts.givesChances)),
  ];
}
