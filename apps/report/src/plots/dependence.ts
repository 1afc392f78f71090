import * as Plot from "@observablehq/plot";
import { formatValue, type FeatureValue } from "boostwood";
import type { Dependence } from "../analysis/dependence.js";
import { card } from "../elements.js";
import { formatTick } from "../format.js";
import { draw, legend, nameAxis, numberAxis, percent, seriesColour } from "./frame.js";

const HEIGHT = 190;

function byCategory({ values, lines }: Dependence, prediction: Plot.ScaleOptions): Plot.PlotOptions {
  const order = [...values.keys()].sort((a, b) => lines[0][b] - lines[0][a]);
  const { axis, marginLeft } = nameAxis(order.map((point) => formatValue(values[point])));
  return {
    marginLeft,
    marginTop: 0,
    x: prediction,
    y: { type: "linear", domain: [values.length - 0.5, -0.5] },
    marks: [
      axis,
      Plot.gridY([...values.keys()]),
      lines.map((line, index) =>
        Plot.dot(order, { x: (point: number) => line[point], y: Plot.indexOf, r: 4.5, fill: seriesColour(index) }),
      ),
    ],
  };
}

function byNumber({ kind, values, lines }: Dependence, prediction: Plot.ScaleOptions): Plot.PlotOptions {
  const position = (value: FeatureValue): number | Date | null => {
    if (typeof value !== "string") return value as number | null;
    return new Date(kind === "time" ? `1970-01-01T${value}Z` : value);
  };
  const x = values.map(position);
  const missing = values.indexOf(null);
  const moments = { type: "utc", ticks: 4, tickFormat: kind === "time" ? "%H:%M" : undefined } as const;
  return {
    marginLeft: 48,
    x: numberAxis(null, { grid: false, ...(kind !== "number" && moments) }),
    y: prediction,
    marks: lines.map((y, index) => {
      const stroke = seriesColour(index);
      return [
        missing < 0 ? null : Plot.ruleY([y[missing]], { stroke, strokeDasharray: "3 3" }),
        Plot.line(values, { x, y, stroke, strokeWidth: 2, marker: values.length < 4 }),
      ];
    }),
  };
}

export function dependenceCards(
  document: Document,
  all: readonly Dependence[],
  outputs: readonly string[],
  areChances: boolean,
): HTMLElement[] {
  const prediction = numberAxis(null, { nice: 4, ticks: 4, tickFormat: areChances ? percent : formatTick });
  const which = outputs.length > 1 || outputs[0] === "prediction" ? "" : ` of “${outputs[0]}”`;
  const subject = `Mean ${areChances ? "chance" : "prediction"}${which}`;
  return all.map((dependence) => {
    const { feature, kind, values } = dependence;
    const plot = draw(document, `${subject} by ${feature}`, {
      height: HEIGHT,
      marginBottom: 30,
      marginRight: 20,
      ...(kind === "category" ? byCategory : byNumber)(dependence, prediction),
    });
    const note = kind !== "category" && values.includes(null) ? `${subject}. Dashed: when missing.` : `${subject}.`;
    return card(document, feature, note, plot, legend(document, outputs));
  });
}
