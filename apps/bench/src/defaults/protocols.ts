/** Training with no settings under two other protocols. */
import type { Column } from "boostwood";
import { inPython } from "../processes.js";
import type { Row } from "../report.js";
import { seededRandom } from "../shapes.js";
import type { Bench } from "../suite.js";
import { listTables, loadTable, scoredSplits, type LabelledTable, type Split } from "../tables.js";
import { averageOver } from "./boostwood.js";

/** The best figure that booste-rs's "Classification Objective Research" reports for each table. */
const STUDY_BEST: Readonly<Record<string, number>> = { iris: 0.145, breast_cancer: 0.0856, covertype: 0.4073 };
const STUDY = { seeds: [42, 1379, 2716, 4053, 5390], mostRows: 50_000 };

const SHUFFLED_TABLES = ["iris", "sonar", "breast_cancer", "amazon_access", "bike_sharing"];
const NOISE_CATEGORIES = 3000;

export async function studyProtocol(bench: Bench, threads: number): Promise<void> {
  const rows: Row[] = [];
  for (const entry of listTables(bench.tables).filter(({ name }) => name in STUDY_BEST)) {
    bench.progress(`${entry.name}, by the study's protocol`);
    const table = await loadTable(entry);
    const splits = await inPython<Split[]>("study_splits.py", { ...STUDY, rows: table.labels.length });
    const { loss } = await averageOver(table, splits, { threads });
    rows.push({ table: entry.name, boostwood: loss, "the study's best": STUDY_BEST[entry.name] });
  }
  bench.report({ title: "Log loss by the original study's protocol", rows });
}

/** With the labels in random order, and one more column of random categories. */
function toNoise(table: LabelledTable): LabelledTable {
  const { features, labels } = table;
  const { uniform } = seededRandom(1);
  const keys = labels.map(uniform);
  const order = Int32Array.from(keys.keys()).sort((a, b) => keys[a] - keys[b]);
  const count = Math.min(NOISE_CATEGORIES, Math.ceil(features.rows / 3));
  const noise: Column = {
    name: "noise",
    type: "category",
    codes: order.map(() => Math.floor(uniform() * count)),
    labels: Array.from({ length: count }, (_, code) => `n${code}`),
  };
  return {
    ...table,
    features: { ...features, columns: [...features.columns, noise] },
    labels: Float64Array.from(order, (row) => labels[row]),
  };
}

export async function shuffledLabels(bench: Bench, threads: number): Promise<void> {
  const rows: Row[] = [];
  for (const entry of listTables(bench.tables).filter(({ name }) => SHUFFLED_TABLES.includes(name))) {
    bench.progress(`${entry.name}, shuffled`);
    const table = toNoise(await loadTable(entry));
    const splits = scoredSplits(table);
    const { loss } = await averageOver(table, splits, { threads });
    const constant = await averageOver(table, splits, { threads, rounds: 0 });
    rows.push({ table: entry.name, boostwood: loss, constant: constant.loss, ratio: loss / constant.loss });
  }
  bench.report({ title: "Test loss on shuffled labels", rows });
}
