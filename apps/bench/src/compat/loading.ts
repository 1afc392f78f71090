import { readModel, writeModel } from "boostwood/node";
import { existsSync, mkdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { measure } from "../measure.js";
import { inNode, inPython, withFolder } from "../processes.js";
import type { Row } from "../report.js";
import type { Bench } from "../suite.js";

const FILES = ["xgboost.json", "xgboost.ubj", "lightgbm.txt"];

interface LoadTimes {
  readonly first: number;
  readonly best: number;
}

/** Runs in a process of its own. */
export default async function timeReadModel(path: string): Promise<LoadTimes> {
  const start = performance.now();
  await readModel(path);
  const first = (performance.now() - start) / 1000;
  return { first, best: (await measure(() => readModel(path))).seconds };
}

async function timeFolder(bench: Bench, folder: string): Promise<void> {
  if (!FILES.every((file) => existsSync(join(folder, file)))) {
    bench.progress("Training models of 1,000 trees");
    mkdirSync(folder, { recursive: true });
    await inPython("compat.py", { action: "write_large_models", folder });
  }
  const rows: Row[] = [];
  for (const file of FILES) {
    const path = join(folder, file);
    await writeModel(`${path}.bwm`, await readModel(path));
    const library = await inPython<number>("compat.py", { action: "time_load", path });
    const imported = await inNode<LoadTimes>(new URL(import.meta.url), path);
    const native = await inNode<LoadTimes>(new URL(import.meta.url), `${path}.bwm`);
    rows.push({
      file,
      MB: statSync(path).size / 1e6,
      "library ms": library * 1000,
      "import ms": imported.best * 1000,
      "first import ms": imported.first * 1000,
      "native ms": native.best * 1000,
      "import speedup": library / imported.best,
      "native speedup": library / native.best,
    });
  }
  bench.report({
    title: "Loading 1,000 trees of depth 8 from a file",
    rows,
    ratios: ["import speedup", "native speedup"],
    note: "The libraries use all cores, and boostwood one.",
  });
}

export const timeLoading = (bench: Bench): Promise<void> =>
  bench.flags.models ? timeFolder(bench, bench.flags.models) : withFolder((folder) => timeFolder(bench, folder));
