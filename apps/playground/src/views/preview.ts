import { formatValue, type FeatureValue } from "boostwood";
import { h } from "./dom.js";

/** The first rows as they were read, so that a wrong reading shows before training does. */
export function previewSection(columns: readonly string[], rows: readonly (readonly FeatureValue[])[]): HTMLElement {
  const isNumeric = (column: number): boolean => rows.some((row) => typeof row[column] === "number");
  const cell = (tag: "th" | "td", value: FeatureValue, column: number): HTMLElement =>
    h(tag, isNumeric(column) ? "numeric" : {}, value === null ? h("span", "note", "missing") : formatValue(value));
  const line = (tag: "th" | "td", values: readonly FeatureValue[]): HTMLElement =>
    h("tr", {}, ...values.map((value, column) => cell(tag, value, column)));
  const head = h("thead", {}, line("th", columns.slice(0, rows[0]?.length)));
  const table = h("table", {}, head, h("tbody", {}, ...rows.map((row) => line("td", row))));
  const scroller = h(
    "div",
    { class: "card preview", tabindex: 0, role: "group", "aria-label": "The first rows" },
    table,
  );
  return h("section", {}, h("h2", {}, "The first rows"), scroller);
}
