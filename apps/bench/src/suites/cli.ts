import { join } from "node:path";
import { runCommand } from "../files/command.js";
import { ORDER_COUNTS, writeOrders } from "../files/orders.js";
import { measure } from "../measure.js";
import { inPython, withFolder } from "../processes.js";
import { speedup, type Row } from "../report.js";
import type { Bench, Suite } from "../suite.js";
import { listTables, loadTable, type TableEntry } from "../tables.js";
import { plainLightGBM, plainXGBoost } from "../training/contenders.js";

const TABLES = ["iris", "adult", "covertype", "flights"];
const NOTE = "Seconds for the whole process. The peers are a Python script that reads with pandas.";

async function scriptSeconds(job: object): Promise<number> {
  return (await measure(() => inPython("command_line.py", job))).seconds;
}

async function trainBesidePeers(entry: TableEntry, threads: number, folder: string): Promise<Row> {
  const { name, file, target, task } = entry;
  const problem = { task, classes: (await loadTable(entry)).classes };
  const model = join(folder, "model");
  const job = { command: "train", file, target, task, threads, model };
  const peers = {
    XGBoost: await scriptSeconds({ ...job, library: "xgboost", params: plainXGBoost(problem) }),
    LightGBM: await scriptSeconds({ ...job, library: "lightgbm", params: plainLightGBM(problem, false) }),
  };
  const flags = ["--target", target, "--rounds", "100", "--threads", String(threads), "--output", model];
  const objective = task === "regression" ? ["--objective", "squared"] : [];
  const { seconds } = await measure(() => runCommand("train", file, ...flags, ...objective));
  return { table: name, threads, boostwood: seconds, ...peers, speed: speedup(seconds, Object.values(peers)) };
}

async function training(bench: Bench, folder: string): Promise<void> {
  const rows: Row[] = [];
  for (const entry of listTables(bench.tables).filter(({ name }) => TABLES.includes(name) && bench.wants(name))) {
    for (const threads of bench.threads) {
      bench.progress(`${entry.name} on ${threads}`);
      rows.push(await trainBesidePeers(entry, threads, folder));
    }
  }
  bench.report({ title: "From a file to a saved model of 100 rounds", rows, ratios: ["speed"], note: NOTE });
}

async function predicting(bench: Bench, folder: string): Promise<void> {
  const [model, output] = [join(folder, "model"), join(folder, "out.csv")];
  const job = { library: "xgboost", task: "binary", target: "returned", threads: 1, model, output } as const;
  const rows: Row[] = [];
  for (const count of ORDER_COUNTS) {
    const file = await writeOrders(folder, count);
    if (rows.length === 0) {
      await runCommand("train", file, "--target", job.target, "--rounds", "100", "--output", model);
      await inPython("command_line.py", {
        ...job,
        command: "train",
        file,
        params: plainXGBoost({ task: job.task, classes: 2 }),
      });
    }
    const { seconds, result } = await measure(() => runCommand("predict", model, file, "--output", output));
    const peer = await scriptSeconds({ ...job, command: "predict", file });
    rows.push({
      rows: count,
      boostwood: seconds,
      XGBoost: peer,
      speed: speedup(seconds, [peer]),
      "our peak, MB": result,
    });
  }
  bench.report({ title: "From a CSV to a CSV of predictions, on one thread", rows, ratios: ["speed"], note: NOTE });
}

export default {
  about: "The command line as a cold process: training beside a Python script, and streaming predictions",
  async run(bench) {
    await withFolder((folder) => training(bench, folder));
    if (bench.wants("predict")) await withFolder((folder) => predicting(bench, folder));
  },
} satisfies Suite;
