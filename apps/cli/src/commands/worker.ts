import { once } from "node:events";
import { pathToFileURL } from "node:url";
import type { PluginModule } from "@boostwood/cluster";
import * as builtIns from "boostwood";
import type { Command } from "commander";
import { loadCluster, REDIS_FLAG, URL_FORM } from "../cluster.js";
import { parseNumber } from "../flags.js";
import { tell } from "../terminal.js";

interface WorkerFlags {
  readonly redis: string;
  readonly queue?: string;
  readonly shared?: string;
  readonly threads?: number;
  readonly plugin?: readonly string[];
}

async function loadPlugins(path: string): Promise<PluginModule> {
  try {
    return (await import(pathToFileURL(path).href)) as PluginModule;
  } catch (cause) {
    throw new Error(`Cannot load the plugins in ${path}: ${(cause as Error).message}`, { cause });
  }
}

/** After the first signal, the next one ends the process as usual. */
async function stopRequest(): Promise<void> {
  const listening = new AbortController();
  await Promise.race(["SIGINT", "SIGTERM"].map((name) => once(process, name, { signal: listening.signal })));
  listening.abort();
}

export function define(command: Command): void {
  command
    .requiredOption(REDIS_FLAG, URL_FORM)
    .option("--queue <name>", 'Keeps groups of workers on one server apart. Default: "jobs"')
    .option("--shared <folder>", "Where the shared folder is on this machine. Default: where the sender has it")
    .option("--threads <integer>", "For each job. Default: all cores", parseNumber)
    .option(
      "--plugin <file>",
      "A JavaScript module that exports objectives, metrics or boosters. Give it once for each",
      (path, earlier: string[] = []) => [...earlier, path],
    )
    .action(async ({ redis, plugin = [], ...options }: WorkerFlags) => {
      const { startWorker } = await loadCluster();
      const plugins = await Promise.all(plugin.map(loadPlugins));
      const worker = await startWorker(redis, { ...options, builtIns, plugins, onNote: tell });
      await stopRequest();
      tell("Stopping after the job in hand. Interrupt again to leave it to another worker.");
      await worker.close();
    });
}
