import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import type { Row } from "../report.js";
import { synthetic } from "../shapes.js";
import type { Bench, Suite } from "../suite.js";
import { runBoostwood } from "../training/contenders.js";

const cores = availableParallelism();

async function threadScaling(bench: Bench): Promise<void> {
  const problem = synthetic({ rows: 500_000, columns: 28 });
  const rows: Row[] = [];
  let alone: number | undefined;
  for (const threads of new Set([1, ...bench.threads, cores, 4 * cores])) {
    bench.progress(`500000x28 on ${threads}`);
    const { seconds } = await runBoostwood({ problem, settings: {}, threads });
    alone ??= seconds;
    rows.push({ threads, seconds, "times one thread's speed": alone / seconds });
  }
  bench.report({ title: `Threads: 500,000 × 28 on ${cores} cores`, rows });
}

async function busyMachine(bench: Bench): Promise<void> {
  const problem = synthetic({ rows: 100_000, columns: 28 });
  const rows: Row[] = [];
  for (const busy of new Set([0, 1, cores])) {
    const hogs = Array.from({ length: busy }, () => new Worker("for (;;);", { eval: true }));
    const seconds: Record<string, number> = {};
    try {
      for (const threads of bench.threads) {
        seconds[`seconds on ${threads}`] = (await runBoostwood({ problem, settings: {}, threads })).seconds;
      }
    } finally {
      await Promise.all(hogs.map((hog) => hog.terminate()));
    }
    rows.push({ "cores kept busy": busy, ...seconds });
  }
  bench.report({ title: `A busy machine: 100,000 × 28 on ${cores} cores`, rows });
}

async function rowScaling(bench: Bench): Promise<void> {
  const [few, many] = [100_000, 1_000_000].map((rows) => synthetic({ rows, columns: 28 }));
  const rows: Row[] = [];
  for (const threads of bench.threads) {
    bench.progress(`Ten times the rows on ${threads}`);
    const small = await runBoostwood({ problem: few, settings: {}, threads });
    const large = await runBoostwood({ problem: many, settings: {}, threads });
    rows.push({
      threads,
      seconds: small.seconds,
      "seconds, tenfold": large.seconds,
      time: large.seconds / small.seconds,
      MB: small.megabytes,
      "MB, tenfold": large.megabytes,
      memory: large.megabytes && small.megabytes && large.megabytes / small.megabytes,
    });
  }
  bench.report({ title: "Ten times the rows: from 100,000 × 28", rows, ratios: ["time", "memory"] });
}

export default {
  about: "How training time changes with threads, with other work on the machine, and with rows",
  async run(bench) {
    if (bench.wants("threads")) await threadScaling(bench);
    if (bench.wants("busy")) await busyMachine(bench);
    if (bench.wants("rows")) await rowScaling(bench);
  },
} satisfies Suite;
