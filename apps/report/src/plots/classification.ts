import * as Plot from "@observablehq/plot";
import type { Confusion } from "../analysis/confusion.js";
import type { Line } from "../analysis/fit.js";
import { card, elementsOf } from "../elements.js";
import { formatNumber, formatTick } from "../format.js";
import { draw, legend, nameAxis, numberAxis, percent, seriesColour } from "./frame.js";

interface Comparison {
  readonly title: string;
  readonly note: string;
  readonly x: string;
  readonly y: string;
  /** Stands in for the plot where no line has points. */
  readonly lacking: string;
  readonly marker?: Plot.Marker;
}

/** Lines of one share against another, over the diagonal. */
function againstDiagonal(document: Document, lines: readonly Line[], about: Comparison): HTMLElement {
  const { title, note, x, y, lacking, marker } = about;
  const shares = lines.flatMap(({ points }) => points.flat());
  if (shares.length === 0) return card(document, title, note, elementsOf(document)("p", "placeholder", lacking));
  const highest = Math.min(1, 1.1 * Math.max(...shares));
  const scale = { domain: [0, highest], tickFormat: percent, inset: 3 };
  const plot = draw(document, `${y} against ${x.toLowerCase()}`, {
    x: numberAxis(x, scale),
    y: numberAxis(y, scale),
    marginRight: 18,
    marks: [
      Plot.line([0, highest], { x: Plot.identity, y: Plot.identity, strokeDasharray: "3 3", strokeWidth: 1 }),
      lines.map(({ points }, index) => Plot.line(points, { stroke: seriesColour(index), strokeWidth: 2, marker })),
    ],
  });
  return card(
    document,
    title,
    note,
    plot,
    legend(
      document,
      lines.map(({ name }) => name),
    ),
  );
}

const subjectOf = (lines: readonly Line[]): string => (lines.length === 1 ? `“${lines[0].name}”` : "a class");

export function rocCard(document: Document, lines: readonly Line[]): HTMLElement {
  return againstDiagonal(document, lines, {
    title: "ROC curve",
    note: `Finding ${subjectOf(lines)}. The diagonal is a guess.`,
    x: "False positive rate",
    y: "True positive rate",
    lacking: "The rows are all of one class.",
  });
}

export function calibrationCard(document: Document, lines: readonly Line[]): HTMLElement {
  return againstDiagonal(document, lines, {
    title: "Calibration",
    note: `The chance of ${subjectOf(lines)}. The diagonal is exact.`,
    x: "Predicted chance",
    y: "Observed share",
    lacking: "There are too few rows.",
    marker: "circle",
  });
}

/** Past this shade, the figure is written in the colour of the page. */
const DARK_SHARE = 0.75;
const WIDEST_CLASS_NAME = 70;
const GRID_EMS = 22;

export function confusionCard(document: Document, { names, counts, pooled }: Confusion): HTMLElement {
  const cells = counts.flatMap((line, actual) => {
    const total = line.reduce((a, b) => a + b);
    // The pooled classes' own cell holds right and wrong rows alike, so it gets no shade.
    const isMixed = (predicted: number): boolean => pooled > 0 && Math.min(actual, predicted) === names.length - 1;
    return line.map((count, predicted) => ({
      actual,
      predicted,
      count,
      share: count && !isMixed(predicted) ? count / total : 0,
    }));
  });
  type Cell = (typeof cells)[number];
  const place = { x: "predicted", y: "actual" };
  const { axis, marginLeft } = nameAxis(names, WIDEST_CLASS_NAME);
  const positions = { type: "band", domain: [...names.keys()], padding: 0.05 } as const;
  const plot = draw(document, "Rows by actual and predicted class", {
    marginLeft,
    marginRight: 0,
    marginTop: 2,
    x: positions,
    y: positions,
    opacity: { domain: [0, 1], range: [0.06, 1] },
    marks: [
      axis,
      Plot.axisX({
        text: (position: number) => names[position].replace(/\s+/g, " "),
        lineWidth: GRID_EMS / names.length,
        textOverflow: "ellipsis",
        tickSize: 0,
        fill: "var(--text)",
        label: "Predicted",
      }),
      Plot.cell(cells, {
        ...place,
        fill: seriesColour(0),
        fillOpacity: "share",
        rx: 4,
        title: (cell: Cell) =>
          `${names[cell.actual]}, predicted as ${names[cell.predicted]}: ${formatNumber(cell.count)}`,
      }),
      Plot.text(cells, {
        ...place,
        text: ({ count }: Cell) =>
          names.length > 4 ? formatTick(Number(count.toPrecision(count < 1e4 ? 4 : 2))) : formatNumber(count),
        fill: ({ share, count }: Cell) => (share > DARK_SHARE ? "var(--card)" : count ? "var(--text)" : "var(--muted)"),
        fontSize: names.length > 4 ? undefined : 15,
        pointerEvents: "none",
      }),
    ],
  });
  const note = pooled > 0 ? `A line for each actual class. “rest” pools ${pooled}.` : "A line for each actual class.";
  return card(document, "Confusion matrix", note, plot);
}
