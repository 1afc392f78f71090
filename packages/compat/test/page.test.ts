// Writes the tables at the end of docs/compat.md. `pnpm docs:compat` updates the page.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { format } from "prettier";
import { expect, test } from "vitest";
import { lightgbmObjectives } from "../src/lightgbm/objectives.js";
import {
  LIGHTGBM_OBJECTIVE_ALIASES,
  LIGHTGBM_OBJECTIVE_NOTES,
  UNSUPPORTED_LIGHTGBM_OBJECTIVES,
} from "../src/params/from-lightgbm.js";
import { UNSUPPORTED_XGBOOST_OBJECTIVES, XGBOOST_OBJECTIVE_NOTES } from "../src/params/from-xgboost.js";
import { lightgbmTable } from "../src/params/lightgbm-table.js";
import { xgboostTable } from "../src/params/xgboost-table.js";
import { xgboostObjectives } from "../src/xgboost/objectives.js";

const PAGE = fileURLToPath(new URL("../../../docs/compat.md", import.meta.url));
const MARKER = "<!-- The rest is generated from the translators by `pnpm docs:compat`. -->";

const table = (header, rows) =>
  [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
const code = (...names) => names.flatMap((name) => (name === undefined ? [] : [`\`${name}\``])).join(", ");
const sentence = (text = "") => text.replace(/^(?!predict\b)./, (first) => first.toUpperCase());

function parameterTables({ parameters }) {
  const entries = Object.entries(parameters);
  const relevant = entries.filter(([, { status }]) => status !== "irrelevant");
  const rows = relevant.map(([name, each]) => [
    code(name, ...each.aliases),
    code(each.default),
    each.status,
    code(each.option),
    sentence(each.note),
  ]);
  const reasons = new Map();
  for (const [name, { status, note }] of entries) {
    if (status === "irrelevant") reasons.set(note, [...(reasons.get(note) ?? []), name]);
  }
  const irrelevant = [...reasons].map(([reason, names]) => `- ${reason}: ${code(...names)}`);
  return `${table(["Parameter", "Default", "Status", "Option", "Note"], rows)}\n\nIrrelevant:\n\n${irrelevant.join("\n")}`;
}

function objectiveTable(objectives, read, { unsupported, aliases = {}, notes = {} }) {
  const rows = Object.entries(objectives).map(([name, { spec }]) => [
    code(name, ...(aliases[name] ?? [])),
    unsupported[name] ? "unsupported" : code(spec(read).name),
    sentence(unsupported[name] ?? notes[name]),
  ]);
  return table(["Objective", "Here", "Note"], rows);
}

const generated = `
### XGBoost's parameters

${parameterTables(xgboostTable)}

### XGBoost's objectives

${objectiveTable(xgboostObjectives, () => undefined, { unsupported: UNSUPPORTED_XGBOOST_OBJECTIVES, notes: XGBOOST_OBJECTIVE_NOTES })}

### LightGBM's parameters

${parameterTables(lightgbmTable)}

### LightGBM's objectives

${objectiveTable(lightgbmObjectives, (_, usual) => usual, { unsupported: UNSUPPORTED_LIGHTGBM_OBJECTIVES, aliases: LIGHTGBM_OBJECTIVE_ALIASES, notes: LIGHTGBM_OBJECTIVE_NOTES })}
`;

test("docs/compat.md is current (`pnpm docs:compat` updates it)", async () => {
  const [written] = readFileSync(PAGE, "utf8").split(MARKER);
  await expect(await format(`${written}${MARKER}\n${generated}`, { parser: "markdown" })).toMatchFileSnapshot(PAGE);
});
