/** One row whose values can be changed, beside what the model says of it. */
import { formatNumber } from "@boostwood/report";
import type { Remote } from "comlink";
import type { Engine, Result } from "../engine/engine.js";
import type { Row } from "../engine/rows.js";
import { h, messageOf } from "./dom.js";
import { controlFor } from "./field.js";
import { VerdictView } from "./verdict.js";

export function whatIfSection(engine: Remote<Engine>, { findings, fields }: Result): HTMLElement {
  const { rows, facts } = findings;
  const verdict = new VerdictView(facts.givesChances ? facts.classes?.map(String) : undefined);
  const title = h("h3");
  const problem = h("p", { class: "error", role: "alert" });
  let index = 0;
  let row: Row;
  let isChanged = false;

  async function judge(): Promise<void> {
    const answer = row.answer === undefined ? "" : `The actual answer is ${row.answer}.`;
    try {
      verdict.show(await engine.judge(row.values), isChanged ? "For your values." : answer);
      problem.textContent = "";
    } catch (error) {
      problem.textContent = messageOf(error);
    }
  }

  const controls = fields.map((field) => {
    const id = `field-${field.position}`;
    const control = controlFor(id, field, (value) => {
      row.values[field.position] = value;
      isChanged = true;
      void judge();
    });
    const label = h("label", { for: id, title: field.feature.name }, field.feature.name);
    return { ...field, control, line: h("div", "field", label, ...control.elements) };
  });

  async function goTo(wanted: number): Promise<void> {
    index = rows && (wanted + rows) % rows;
    title.textContent = rows ? `Row ${formatNumber(index + 1)} of ${formatNumber(rows)}` : "Your own row";
    row = await engine.row(index);
    isChanged = false;
    for (const { control, position } of controls) control.set(row.values[position]);
    await judge();
  }

  function stepButton(text: string, label: string, step: number): HTMLElement {
    const button = h("button", { "aria-label": label, title: label }, text);
    button.onclick = () => goTo(index + step);
    return button;
  }

  const steps = rows > 1 ? [stepButton("‹", "Previous row", -1), stepButton("›", "Next row", 1)] : [];
  const some = fields.length < facts.features ? `The first ${fields.length} features.` : "Change any value.";
  const head = h(
    "div",
    "file",
    h("div", {}, title, h("p", "note", some)),
    stepButton("Reset", "Reset the row", 0),
    ...steps,
  );
  const values = h("div", "card", head, h("div", "fields", ...controls.map(({ line }) => line)), problem);
  void goTo(0);
  return h("section", { id: "what-if" }, h("h2", {}, "What if"), h("div", "cards", values, ...verdict.cards));
}
