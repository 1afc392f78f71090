/** A row's prediction and its reasons. */
import { card, formatAlike, formatNumber } from "@boostwood/report";
import { formatValue } from "boostwood";
import type { Verdict } from "../engine/rows.js";
import { h } from "./dom.js";

const MOST_OUTPUTS = 4;

const percent = (chance: number): string => `${(100 * chance).toFixed(1)}%`;

/** A bar from `from` to `to`, as shares of its track. */
interface Bar {
  readonly name: string;
  readonly detail?: string;
  readonly figure: string;
  readonly from: number;
  readonly to: number;
}

/** The lines are kept and changed, not replaced, so that their bars glide. */
function showBars(list: HTMLElement, bars: readonly Bar[]): void {
  while (list.children.length > bars.length) list.lastChild!.remove();
  bars.forEach(({ name, detail = "", figure, from, to }, index) => {
    const line = list.children[index] ?? list.appendChild(h("li", {}, h("span"), h("div", "track", h("i")), h("b")));
    line.querySelector("span")!.replaceChildren(name, " ", h("small", {}, detail));
    line.querySelector("span")!.title = `${name} ${detail}`;
    line.querySelector("b")!.textContent = figure;
    const fill = line.querySelector("i")!;
    fill.className = to < from ? "lowers" : "";
    Object.assign(fill.style, { left: percent(Math.min(from, to)), width: percent(Math.abs(to - from)) });
  });
}

export class VerdictView {
  private readonly headline = h("output", "headline");
  private readonly outputs = h("ul", "bars");
  private readonly reasons = h("ul", { class: "bars signed", "aria-label": "Reasons" });
  private readonly prediction = card(document, "Prediction", "", this.headline, this.outputs);
  private readonly why = card(document, "Reasons", "", this.reasons);
  readonly cards = [this.prediction, this.why];

  /** `chancesOf` holds the classes, where the outputs are their chances. */
  constructor(private readonly chancesOf: readonly string[] | undefined) {}

  show({ label, outputs, explained, reasons }: Verdict, note: string): void {
    this.prediction.querySelector(".note")!.textContent = note;
    this.headline.textContent = label === undefined ? formatNumber(outputs[0].value) : formatValue(label);
    showBars(this.outputs, this.outputBars(outputs).slice(0, MOST_OUTPUTS));

    this.why.querySelector(".note")!.textContent =
      reasons.length > 0 ? `SHAP values. Right raises “${explained}”.` : "No feature moves this prediction.";
    const strongest = Math.abs(reasons[0]?.contribution);
    const figures = formatAlike(reasons.map(({ contribution }) => contribution));
    const bars = reasons.map(({ feature, value, contribution }, line) => ({
      name: feature,
      detail: formatValue(value),
      figure: (contribution > 0 ? "+" : "") + figures[line],
      from: 0.5,
      to: 0.5 + contribution / (2 * strongest),
    }));
    showBars(this.reasons, bars);
  }

  private outputBars(outputs: Verdict["outputs"]): Bar[] {
    if (!this.chancesOf) {
      const largest = Math.max(...outputs.map(({ value }) => Math.abs(value))) || 1;
      const bars = outputs.map(({ name, value }) => ({
        name,
        figure: formatNumber(value),
        from: 0,
        to: Math.abs(value) / largest,
      }));
      return bars.length > 1 ? bars : [];
    }
    const chances =
      outputs.length > 1 ? outputs : [{ name: this.chancesOf[0], value: 1 - outputs[0].value }, ...outputs];
    return chances
      .toSorted((a, b) => b.value - a.value)
      .map(({ name, value }) => ({ name, figure: percent(value), from: 0, to: value }));
  }
}
