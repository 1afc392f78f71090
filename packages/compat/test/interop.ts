/** The cases in a folder that make_interop_cases.py wrote. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const FIXTURES = fileURLToPath(new URL("fixtures/interop", import.meta.url));
const NOT_FINITE = new Set(["Infinity", "-Infinity", "NaN"]);

export function readCase(name, folder = FIXTURES) {
  const text = readFileSync(join(folder, name, "case.json"), "utf8");
  const record = JSON.parse(text, (_, value) => (NOT_FINITE.has(value) ? Number(value) : value));
  const toRecord = (row) => Object.fromEntries(record.featureNames.map((feature, index) => [feature, row[index]]));
  const bytes = readFileSync(join(folder, name, record.model));
  return { ...record, name, bytes, toRecord, records: record.rows.map(toRecord) };
}

export const readCases = (folder = FIXTURES) => readdirSync(folder).map((name) => readCase(name, folder));

/** The largest difference, relative to max(1, |expected|). */
export function distance(actual, expected) {
  const wanted = Array.from(expected).flat();
  if (actual.length !== wanted.length) throw new Error(`${actual.length} values where ${wanted.length} were expected`);
  return wanted.reduce((worst, value, index) => {
    const gap = Object.is(actual[index], value) ? 0 : Math.abs(actual[index] - value) / Math.max(1, Math.abs(value));
    return Math.max(worst, gap);
  }, 0);
}
