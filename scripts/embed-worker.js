// Bundles a package's worker/index.ts into a string, so that starting a worker needs no file and no bundler set-up.
import { mkdirSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

const [bundle] = buildSync({ entryPoints: ["worker/index.ts"], bundle: true, minify: true, write: false }).outputFiles;
mkdirSync("src/generated", { recursive: true });
writeFileSync(
  "src/generated/worker-source.ts",
  `// Generated from worker/ by scripts/embed-worker.js.\nexport const workerSource: string = ${JSON.stringify(bundle.text)};\n`,
);
