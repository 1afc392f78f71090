import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const MAIN = fileURLToPath(import.meta.resolve("@boostwood/cli/dist/main.js"));
/** Makes the process print its own peak memory last. It is known on Linux only. */
const PRINT_PEAK = `data:text/javascript,import fs from "node:fs";
  process.on("exit", () => fs.existsSync("/proc/self") && console.error(fs.readFileSync("/proc/self/status", "utf8")));`;

/** Runs `boostwood` as a process of its own, and returns its peak memory in megabytes. */
export async function runCommand(...args: string[]): Promise<number | undefined> {
  const { stderr } = await promisify(execFile)(process.execPath, ["--import", PRINT_PEAK, MAIN, ...args]);
  return (Number(/VmHWM:\s*(\d+)/.exec(stderr)?.[1]) * 1024) / 1e6 || undefined;
}
