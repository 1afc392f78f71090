import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { markdown, summarize } from "./report.js";
import type { Suite } from "./suite.js";

const SUITES = readdirSync(new URL("suites", import.meta.url)).flatMap(
  (file) => /^([\w-]+)\.[jt]s$/.exec(file)?.[1] ?? [],
);

const USAGE = `Usage: pnpm bench <suite> [--only a,b] [--threads 1,2] [--tables DIR] [--json] [--help]
Suites: ${SUITES.join(", ")}`;

async function main([name, ...args]: string[]): Promise<void> {
  if (name === undefined || name === "--help") return console.log(USAGE);
  if (!SUITES.includes(name)) throw new Error(`There is no suite "${name}".\n${USAGE}`);
  const suite = ((await import(`./suites/${name}.js`)) as { default: Suite }).default;
  const ownFlags = Object.entries(suite.flags ?? {});

  const { only, threads, tables, json, help, ...flags } = parseArgs({
    args,
    options: {
      ...Object.fromEntries(ownFlags.map(([flag]) => [flag, { type: "string" as const }])),
      only: { type: "string" },
      threads: { type: "string", default: "1,2" },
      tables: { type: "string" },
      json: { type: "boolean" },
      help: { type: "boolean" },
    },
  }).values;
  if (help) return console.log([suite.about, ...ownFlags.map(([flag, text]) => `  --${flag}  ${text}`)].join("\n"));
  if (!/^[1-9]\d*(,[1-9]\d*)*$/.test(threads)) throw new Error(`--threads takes counts such as 1,2, not "${threads}".`);

  const wanted = only?.split(",");
  const offered = new Set<string>();
  await suite.run({
    threads: threads.split(",").map(Number),
    tables: tables === undefined ? undefined : resolve(tables),
    flags,
    wants(caseName) {
      offered.add(caseName);
      return wanted?.includes(caseName) ?? true;
    },
    progress: (message) => console.error(message),
    report(report) {
      if (report.rows.length > 0) console.log(json ? JSON.stringify(summarize(report)) : markdown(report));
    },
  });

  const unknown = wanted?.find((caseName) => !offered.has(caseName));
  if (unknown !== undefined) throw new Error(`${name} has no case "${unknown}". It has: ${[...offered].join(", ")}.`);
}

await main(process.argv.slice(2)).catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
