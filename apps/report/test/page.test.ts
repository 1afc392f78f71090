import { train } from "boostwood";
import { parseHTML } from "linkedom";
import { expect, test, vi } from "vitest";
import { analyse } from "../src/index.js";
import { reportHtml } from "../src/node.js";
import { relabelled } from "./rows.js";

const CHANCES = ["ROC curve", "Calibration"];
const CLASSES = [...CHANCES, "Confusion matrix"];
const VALUES = ["Actual and predicted", "Residuals", "Size of the errors"];
const few = (answerOf) => relabelled(answerOf, 120);
const withColumn = (valueOf) => few(Number).map((row, index) => ({ ...row, size: valueOf(row.size, index) }));
const isLarge = (amount) => amount > 4;

/** The rows, the options for training, the plots of the fit that are due, and the rows to report on if they differ. */
const CASES = {
  "two classes": [few(isLarge), {}, CLASSES],
  "several classes": [few((amount) => `c${Math.floor(amount / 2)}`), {}, CLASSES],
  "rows of one class": [few(isLarge), {}, CLASSES, few(() => true)],
  "one row": [few(Number), {}, VALUES, few(Number).slice(0, 1)],
  hinge: [few(isLarge), { objective: "hinge" }, ["ROC curve", "Confusion matrix"]],
  "soft labels": [few((amount) => amount / 8), { objective: "logistic" }, CHANCES],
  linear: [few(Number), { booster: "gblinear" }, VALUES],
  quantiles: [few(Number), { objective: { name: "quantile", alpha: [0.1, 0.5, 0.9] } }, VALUES],
  "two targets": [few(Number), { target: ["answer", "noise"] }, [...VALUES, ...VALUES]],
  ranking: [few(Math.floor), { objective: "lambdaRank", groups: "shop" }, []],
  survival: [few(Number), { objective: "cox" }, []],
  "a constant": [few(() => 3), { objective: "squared" }, VALUES],
  "no rounds": [few(isLarge), { rounds: 0 }, CLASSES],
  "labels near 1e30": [few((amount) => amount * 1e30), {}, VALUES],
  "labels near 1e-9": [few((amount) => amount * 1e-9), {}, VALUES],
  "missing and infinite values": [withColumn((size, row) => [size, null, Infinity][row % 3]), {}, VALUES],
  "one value or none": [withColumn((size) => (size > 0.5 ? 1 : null)), {}, VALUES],
  dates: [withColumn((size) => new Date(1.7e12 + 1e10 * size)), {}, VALUES],
};

test.each(Object.entries(CASES))("a whole page is drawn for %s", async (_, [data, options, due, reported = data]) => {
  const warn = vi.spyOn(console, "warn");
  const model = await train(data, { target: "answer", rounds: 5, threads: 1, ...options });
  const html = reportHtml(analyse(model, reported, { groups: options.groups }), { model: "m.bwm", data: "rows.csv" });
  const titles = Array.from(parseHTML(html).document.querySelectorAll("h3"), (title) => title.textContent);
  expect(titles.filter((title) => [...CLASSES, ...VALUES].includes(title))).toEqual(due);
  expect(titles).toContain("Scores");
  expect(html.match(/.{0,40}(NaN|Infinity|null|\[object).{0,40}/)?.[0]).toBeUndefined();
  expect(warn).not.toHaveBeenCalled();
});
