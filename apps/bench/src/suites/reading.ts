import { join } from "node:path";
import { ORDER_COUNTS, writeOrders } from "../files/orders.js";
import type { Reading } from "../files/read.js";
import type { Measured } from "../measure.js";
import { inNode, inPython, withFolder } from "../processes.js";
import { speedup, type Row } from "../report.js";
import type { Bench, Suite } from "../suite.js";
import { listTables } from "../tables.js";

const TABLES = ["adult", "covertype", "flights"];
const FORMATS = ["csv", "parquet", "feather", "jsonl"];

function read(path: string): Promise<Reading> {
  return inNode(new URL("../files/read.js", import.meta.url), path);
}

/** With `source`, pandas first saves that CSV to `path`, in the format of its ending. */
async function besidePandas(name: string, path: string, source?: string): Promise<Row> {
  const pandas = await inPython<Measured<null>>("reading.py", { path, source });
  const { seconds, peakMegabytes, columnMegabytes } = await read(path);
  return {
    file: name,
    seconds,
    "pandas, seconds": pandas.seconds,
    speed: speedup(seconds, [pandas.seconds]),
    "columns, MB": columnMegabytes,
    "peak of the process, MB": peakMegabytes,
  };
}

async function realTables(bench: Bench): Promise<void> {
  const rows: Row[] = [];
  for (const { name, file } of listTables(bench.tables)) {
    if (TABLES.includes(name) && bench.wants(name)) rows.push(await besidePandas(name, file));
  }
  bench.report({ title: "Gzipped CSV to a table", rows, ratios: ["speed"] });
}

async function formats(bench: Bench, folder: string): Promise<void> {
  const source = await writeOrders(folder, ORDER_COUNTS[0]);
  const rows: Row[] = [];
  for (const format of FORMATS) rows.push(await besidePandas(format, join(folder, `orders.${format}`), source));
  bench.report({ title: "300,000 rows of 9 columns, as pandas saves them", rows, ratios: ["speed"] });
}

async function tenfold(bench: Bench, folder: string): Promise<void> {
  const rows: Row[] = [];
  let first: Reading | undefined;
  for (const count of ORDER_COUNTS) {
    const reading = await read(await writeOrders(folder, count));
    const { seconds, megabytes, peakMegabytes, columnMegabytes } = reading;
    rows.push({
      rows: count,
      seconds,
      "columns, MB": columnMegabytes,
      "peak of the process, MB": peakMegabytes,
      time: first && seconds / first.seconds,
      "memory added": first?.megabytes && megabytes && megabytes / first.megabytes,
    });
    first ??= reading;
  }
  bench.report({ title: "Ten times the rows of a CSV", rows, ratios: ["time", "memory added"] });
}

export default {
  about: "readTable beside pandas: real tables, each format, and ten times the rows",
  async run(bench) {
    await realTables(bench);
    if (bench.wants("formats")) await withFolder((folder) => formats(bench, folder));
    if (bench.wants("rows")) await withFolder((folder) => tenfold(bench, folder));
  },
} satisfies Suite;
