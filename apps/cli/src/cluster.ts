/** The optional cluster package, which is loaded only for `--redis`. */
import type { Executor } from "boostwood";
import type { Command } from "commander";
import { parseNumber, pickFlags, type Flags } from "./flags.js";
import { note } from "./terminal.js";

export const REDIS_FLAG = "--redis <url>";
export const URL_FORM = "redis://[user:password@]host[:port][/database], or rediss://… for TLS";

export async function loadCluster(): Promise<typeof import("@boostwood/cluster")> {
  try {
    return await import("@boostwood/cluster");
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    if (code !== "ERR_MODULE_NOT_FOUND") throw cause;
    // Installed from the repository, boostwood has the cluster's code, but not the packages that it needs.
    const absent = message.includes("'@boostwood/cluster'") ? "@boostwood/cluster" : "bullmq ioredis msgpackr";
    throw new Error(`Redis support is optional. Add it with: npm install ${absent}`, { cause });
  }
}

export function addClusterFlags(command: Command): void {
  command
    .optionsGroup("Cluster:")
    .option(REDIS_FLAG, `Run on the workers of this server: ${URL_FORM}`)
    .option("--queue <name>", 'The queue that those workers take from. Default: "jobs"')
    .option("--shared <folder>", "Send data through this folder, which the workers see too, and not through Redis")
    .option("--patience <seconds>", "How long to go on without a worker or without Redis. Default: 30", parseNumber);
}

/** `undefined` is a local run. */
export async function executorOf(flags: Flags): Promise<Executor | undefined> {
  const options = pickFlags(flags, ["queue", "shared", "patience"]);
  if (typeof flags.redis === "string") {
    return (await loadCluster()).redisExecutor(flags.redis, { ...options, onNote: note });
  }
  const [stray] = Object.keys(options);
  if (stray !== undefined) throw new Error(`The option --${stray} needs --redis.`);
  return undefined;
}
