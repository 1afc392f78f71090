/** The clock and the memory gauge. peers/bench.py holds the peers to the same rules. */
import { existsSync, readFileSync, writeFileSync } from "node:fs";

export interface Measured<Result> {
  /** The fastest run. */
  readonly seconds: number;
  /** How far resident memory rose during the first run. Linux only. */
  readonly megabytes?: number;
  /** The last run's. */
  readonly result: Result;
}

const STATUS = "/proc/self/status";

/**
 * Repeats `work` until `budget` seconds are spent, and at least twice so that one run is warm. Only a first run of over
 * three budgets stands alone: warming up is lost in it.
 */
export async function measure<Result>(
  work: () => Result | Promise<Result>,
  budget = 1,
): Promise<Measured<Awaited<Result>>> {
  const times: number[] = [];
  async function timedRun(): Promise<Awaited<Result>> {
    const start = performance.now();
    const result = await work();
    times.push((performance.now() - start) / 1000);
    return result;
  }

  const risen = watchMemory();
  const end = performance.now() + budget * 1000;
  let result = await timedRun();
  const megabytes = risen();
  if (times[0] <= 3 * budget) {
    do result = await timedRun();
    while (performance.now() < end);
  }
  return { seconds: times.reduce((best, time) => Math.min(best, time)), megabytes, result };
}

function watchMemory(): () => number | undefined {
  if (!existsSync(STATUS)) return () => undefined;
  const peak = (): number => Number(/VmHWM:\s*(\d+)/.exec(readFileSync(STATUS, "utf8"))?.[1]) * 1024;
  globalThis.gc?.();
  // Resets the process's peak to its present size.
  writeFileSync("/proc/self/clear_refs", "5");
  const before = peak();
  return () => (peak() - before) / 1e6;
}
