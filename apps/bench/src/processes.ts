/** Runs a contender in a process of its own. Jobs and answers are JSON values that may hold typed arrays. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { readValue, writeValue } from "./exchange.js";

/** Runs peers/`script`, which calls `bench.serve`, with the Python that the environment variable names. */
export function inPython<Answer>(script: string, job: unknown, variable = "BOOSTWOOD_PYTHON"): Promise<Answer> {
  const python = process.env[variable];
  if (!python) throw new Error(`Set ${variable} to a Python that has the peers: see docs/benchmarks.md.`);
  // These two would hold numpy to an older processor's kernels.
  const env = { ...process.env, OPENBLAS_CORETYPE: undefined, OPENBLAS_L2_SIZE: undefined };
  return exchangeWith(python, [fileURLToPath(new URL(`../peers/${script}`, import.meta.url))], env, job);
}

/** Calls the default export of `module` in a new Node process, where `gc` is exposed. */
export function inNode<Answer>(module: URL, job: unknown): Promise<Answer> {
  const child = fileURLToPath(new URL("child.js", import.meta.url));
  return exchangeWith(process.execPath, [...process.execArgv, "--expose-gc", child, module.href], process.env, job);
}

/** Lends a temporary folder for the length of `work`. */
export async function withFolder<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), "boostwood-bench-"));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function exchangeWith<Answer>(command: string, args: string[], env: NodeJS.ProcessEnv, job: unknown): Promise<Answer> {
  return withFolder(async (folder) => {
    const [jobPath, answerPath] = [join(folder, "job"), join(folder, "answer")];
    writeValue(jobPath, job);
    // Whatever a library prints goes to stderr, clear of the results.
    const child = spawn(command, [...args, jobPath, answerPath], { env, stdio: ["ignore", 2, 2] });
    const [code, signal] = (await once(child, "exit")) as [number | null, string | null];
    if (code !== 0) throw new Error(`${args.at(-1)} ended with ${signal ?? `exit code ${code}`}.`);
    return readValue(answerPath) as Answer;
  });
}
