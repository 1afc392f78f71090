/** The control for one feature's value. */
import { formatValue, type FeatureValue, type Label } from "boostwood";
import type { Field } from "../engine/rows.js";
import { h } from "./dom.js";

export interface Control {
  readonly elements: readonly HTMLElement[];
  set(value: FeatureValue): void;
}

type OnChange = (value: FeatureValue) => void;

const MOST_LISTED_LABELS = 2000;
const SLIDER_STEPS = 100;

function listControl(id: string, labels: readonly Label[], onChange: OnChange): Control {
  const values = [...labels, null];
  const select = h("select", { id }, ...values.map((value) => h("option", {}, formatValue(value))));
  select.oninput = () => onChange(values[select.selectedIndex]);
  return { elements: [select], set: (value) => (select.selectedIndex = values.indexOf(value)) };
}

/** The model reads the text, and says what is wrong with it. */
function textControl(id: string, onChange: OnChange): Control {
  const input = h("input", { id, placeholder: "missing", autocomplete: "off" });
  input.oninput = () => onChange(input.value.trim() || null);
  return { elements: [input], set: (value) => (input.value = String(value ?? "")) };
}

function numberControl(id: string, { feature, range }: Field, onChange: OnChange): Control {
  const input = h("input", { id, type: "number", step: "any", placeholder: "missing" });
  const slider = h("input", { type: "range", "aria-label": `${feature.name} slider` });
  if (range) {
    const power = Math.floor(Math.log10((range.max - range.min) / SLIDER_STEPS));
    const step = Number(`1e${range.isWhole ? Math.max(power, 0) : power}`);
    const min = Number((Math.floor(range.min / step) * step).toPrecision(15));
    Object.assign(slider, { min, max: range.max, step });
  }
  const show = (value: FeatureValue): void => {
    slider.value = String(value ?? slider.min);
    slider.classList.toggle("unset", value === null);
  };
  const report = (): void => {
    const value = input.value === "" ? null : input.valueAsNumber;
    show(value);
    onChange(value);
  };
  input.oninput = report;
  slider.oninput = () => {
    input.value = slider.value;
    report();
  };
  const set = (value: FeatureValue): void => {
    input.value = String(value ?? "");
    show(value);
  };
  return { elements: range ? [slider, input] : [input], set };
}

export function controlFor(id: string, field: Field, onChange: OnChange): Control {
  const { feature } = field;
  if (feature.type === "category") {
    return feature.labels.length > MOST_LISTED_LABELS
      ? textControl(id, onChange)
      : listControl(id, feature.labels, onChange);
  }
  return feature.type === "number" && feature.unit ? textControl(id, onChange) : numberControl(id, field, onChange);
}
