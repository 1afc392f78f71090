/** Every library at its defaults, on the same splits of each table. */
import { testLoss } from "../problem.js";
import { inPython } from "../processes.js";
import type { Row } from "../report.js";
import type { Bench } from "../suite.js";
import { listTables, loadTable, scoredSplits, tableProblem, type LabelledTable, type Split } from "../tables.js";
import { average, averageOver, labelsAt, type Outcome } from "./boostwood.js";

export const PEERS = ["xgboost", "lightgbm", "catboost"] as const;
export type Peer = (typeof PEERS)[number];

type Result = { readonly table: string; readonly boostwood: Outcome } & Partial<Record<Peer, Outcome>>;

async function runPeer(
  library: Peer,
  table: LabelledTable,
  splits: readonly Split[],
  threads: number,
): Promise<Outcome> {
  const job = { library, threads, problems: splits.map((split) => tableProblem(table, split)) };
  const variable = library === "catboost" ? "BOOSTWOOD_CATBOOST_PYTHON" : undefined;
  const answers = await inPython<{ seconds: number; predictions: Float64Array }[]>("defaults.py", job, variable);
  return average(
    answers.map(({ seconds, predictions }, index) => {
      return { seconds, loss: testLoss(table.entry.task, labelsAt(table, splits[index].test), predictions) };
    }),
  );
}

function toRow({ table, boostwood, xgboost, lightgbm, catboost }: Result): Row {
  return {
    table,
    boostwood: boostwood.loss,
    XGBoost: xgboost?.loss,
    LightGBM: lightgbm?.loss,
    CatBoost: catboost?.loss,
    "÷ CatBoost": catboost && boostwood.loss / catboost.loss,
    "boostwood, s": boostwood.seconds,
    "CatBoost, s": catboost?.seconds,
  };
}

function verdict(results: readonly Result[], peers: readonly Peer[]): string {
  const beats = (rivals: readonly Peer[]): string => {
    const wins = results.filter((result) => rivals.every((rival) => result.boostwood.loss < result[rival]!.loss));
    return `Below ${rivals.join(" and ")} on ${wins.length} of ${results.length} tables.`;
  };
  const total = (library: Peer | "boostwood"): string =>
    results.reduce((sum, result) => sum + result[library]!.seconds, 0).toFixed(1);
  const others = peers.filter((peer) => peer !== "catboost");
  const sentences = [`boostwood took ${total("boostwood")} s in all.`, ...(others.length > 0 ? [beats(others)] : [])];
  if (peers.includes("catboost")) {
    const ratios = Float64Array.from(results, ({ boostwood, catboost }) => boostwood.loss / catboost!.loss).sort();
    const median = (ratios[(ratios.length - 1) >> 1] + ratios[ratios.length >> 1]) / 2;
    const spread = `The median ratio is ${median.toFixed(3)}, and the worst ${ratios.at(-1)!.toFixed(3)}.`;
    sentences.push(beats(["catboost"]), spread, `catboost took ${total("catboost")} s.`);
  }
  return sentences.join(" ");
}

export async function compareDefaults(bench: Bench, peers: readonly Peer[], threads: number): Promise<void> {
  const results: Result[] = [];
  for (const entry of listTables(bench.tables).filter(({ name }) => bench.wants(name))) {
    bench.progress(entry.name);
    const table = await loadTable(entry);
    const splits = scoredSplits(table);
    const result: Result = { table: entry.name, boostwood: await averageOver(table, splits, { threads }) };
    for (const peer of peers) result[peer] = await runPeer(peer, table, splits, threads);
    results.push(result);
  }
  if (results.length === 0) return;
  const title = `Test loss with no settings, threads: ${threads}`;
  bench.report({ title, rows: results.map(toRow), note: verdict(results, peers) });
}
