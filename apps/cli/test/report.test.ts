import { existsSync, readFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { command, file } from "./command.js";

const lines = Array.from({ length: 200 }, (_, row) => `${row % 50},${row % 7},${row % 50 > 20 ? "high" : "low"}`);
const labelled = file("rows.csv", ["size,day,level", ...lines].join("\n"));
const unlabelled = file("new.csv", "size,day\n1,2\n40,3\n");
const model = file("level.bwm");
const titlesIn = (html) => Array.from(html.matchAll(/<h3>(.*?)<\/h3>/g), (match) => match[1]);

beforeAll(() => command("train", labelled, "--target", "level", "--rounds", "10", "--output", model));

test("writes one page with the scores and every plot", async () => {
  expect(await command("report", model, labelled, "--output", file("report.html"))).toEqual({
    code: 0,
    stdout: "",
    stderr: "",
  });
  const html = readFileSync(file("report.html"), "utf8");
  expect(titlesIn(html).join(", ")).toBe(
    "Model, Scores, Learning curve, ROC curve, Calibration, Confusion matrix, " +
      "Importance by gain, Importance by shuffling, SHAP summary, size",
  );
  expect(html).toContain("<dt>Accuracy</dt><dd>100.0%</dd>");
  expect(html).not.toMatch(/<script|\s(src|href)=/);
});

test("data without the answers is explained with --no-scores, which the error names", async () => {
  const refused = await command("report", model, unlabelled, "--output", file("none.html"));
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringMatching(/"level".*--no-scores/) });
  expect(existsSync(file("none.html"))).toBe(false);

  const { stdout } = await command("report", model, unlabelled, "--no-scores", "--output", "-");
  expect(titlesIn(stdout)).toEqual(["Model", "Importance by gain", "Importance by SHAP", "SHAP summary", "size"]);
});

test("never replaces an input", async () => {
  const { code, stderr } = await command("report", model, labelled, "--output", labelled);
  expect([code, stderr]).toEqual([1, expect.stringContaining("would replace an input")]);
});
