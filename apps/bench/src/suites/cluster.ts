import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { createServer, type AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import { isDeepStrictEqual } from "node:util";
import { redisExecutor } from "@boostwood/cluster";
import { tune, type Executor, type Trial } from "boostwood";
import { readTable } from "boostwood/node";
import { measure, type Measured } from "../measure.js";
import type { Row } from "../report.js";
import type { Suite } from "../suite.js";
import { listTables } from "../tables.js";

const CLI = fileURLToPath(import.meta.resolve("@boostwood/cli/dist/main.js"));

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Lends an executor with a new Redis on loopback and new one-thread workers. */
async function withCluster<Result>(workers: number, work: (executor: Executor) => Promise<Result>): Promise<Result> {
  const children: ChildProcess[] = [];
  function start(command: string, args: string[], ready: string): Promise<void> {
    const child = spawn(command, args);
    children.push(child);
    let output = "";
    return new Promise((resolve, reject) => {
      child.on("error", reject).on("exit", () => reject(new Error(`${command} ended: ${output}`)));
      for (const stream of [child.stdout, child.stderr]) {
        stream.on("data", (text) => (output += String(text)).includes(ready) && resolve());
      }
    });
  }

  const port = await freePort();
  const url = `redis://127.0.0.1:${port}`;
  try {
    await start("redis-server", ["--bind", "127.0.0.1", "--port", `${port}`, "--save", ""], "Ready to accept");
    for (let worker = 0; worker < workers; worker++) {
      await start(process.execPath, [CLI, "worker", "--redis", url, "--threads", "1"], "waiting for jobs");
    }
    return await work(redisExecutor(url));
  } finally {
    for (const child of children) child.kill("SIGKILL");
  }
}

export default {
  about: "A 40-trial search on adult: on one worker and on two. It starts redis-server itself",
  async run(bench) {
    const entry = listTables(bench.tables).find(({ name }) => name === "adult");
    if (entry === undefined) throw new Error("The cluster suite needs the table adult from --tables.");
    const table = await readTable(entry.file);
    // The time includes sending the data, and the final fit on all rows, which runs here.
    const search = (executor: Executor): Promise<Measured<readonly Trial[]>> =>
      measure(async () => (await tune(table, { target: entry.target, trials: 40, threads: 1, executor })).trials, 0);

    const runs = [];
    for (const [name, workers] of Object.entries({ "one-worker": 1, "two-workers": 2 })) {
      if (!bench.wants(name)) continue;
      bench.progress(name);
      runs.push({ name, ...(await withCluster(workers, search)) });
    }
    const [first] = runs;
    const rows = runs.map(({ name, seconds, result }): Row => ({
      case: name,
      seconds,
      "times the first's speed": first.seconds / seconds,
      "same trials": isDeepStrictEqual(result, first.result) ? "yes" : "NO",
    }));
    bench.report({ title: "A 40-trial search on adult, one thread a process", rows });
  },
} satisfies Suite;
