import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { inPython, withFolder } from "../processes.js";
import type { Bench } from "../suite.js";

export const ROOT = fileURLToPath(new URL("../../../..", import.meta.url));

/** Runs the importers' own test on models that the libraries have just made. */
export function checkFreshCases(bench: Bench): Promise<void> {
  return withFolder(async (folder) => {
    const seed = Number(bench.flags.seed ?? 2);
    bench.progress(`Making models with seed ${seed}`);
    await inPython("compat.py", { action: "write_cases", folder, seed });
    execFileSync(process.execPath, ["node_modules/vitest/vitest.mjs", "run", "packages/compat/test/interop.test.ts"], {
      cwd: ROOT,
      env: { ...process.env, BOOSTWOOD_INTEROP: folder },
      stdio: ["ignore", 2, 2],
    });
    bench.report({
      title: "Imports of fresh models",
      rows: [{ seed, "models that match": readdirSync(folder).length }],
    });
  });
}
