import type { Row } from "../report.js";
import { compareTreatments } from "../study/imbalance.js";
import { comparePenalties } from "../study/linear.js";
import { MIN_SPLITS, randomSplit } from "../study/paired.js";
import { reportExperiments, runExperiments, type Curves } from "../study/trees.js";
import type { Suite } from "../suite.js";
import { listTables, loadTable, tableProblem } from "../tables.js";

const PARTS = ["trees", "linear", "imbalance"] as const;

interface Plan {
  readonly splits: number;
  readonly parts: readonly (typeof PARTS)[number][];
  readonly mostRows?: number;
}

/** Small tables are cheap and noisy, and get the most splits. */
const TABLES: Readonly<Record<string, Plan>> = {
  iris: { splits: 50, parts: ["trees", "linear"] },
  wine: { splits: 50, parts: ["trees", "linear"] },
  sonar: { splits: 50, parts: ["trees", "linear"] },
  breast_cancer: { splits: 50, parts: ["trees", "linear"] },
  mammography: { splits: 20, parts: PARTS },
  amazon_access: { splits: 10, parts: ["trees", "imbalance"] },
  bank_marketing: { splits: 10, parts: PARTS },
  covertype: { splits: 5, parts: ["trees"], mostRows: 50_000 },
  california_housing: { splits: 10, parts: ["linear"] },
};

export default {
  about: "What the hessian factor, leaf limits, L2, row sampling and class weights do to a classifier's test loss",
  flags: { splits: "This many splits of every table", part: `Run only one of ${PARTS.join(", ")}` },
  async run(bench) {
    const { part, splits } = bench.flags;
    if (bench.tables === undefined) throw new Error("The study needs real tables: give their folder as --tables.");
    if (splits !== undefined && !(Number.isInteger(Number(splits)) && Number(splits) >= MIN_SPLITS)) {
      throw new Error(`--splits must be a whole number of at least ${MIN_SPLITS}.`);
    }
    if (part !== undefined && !PARTS.some((name) => name === part)) {
      throw new Error(`--part must be one of ${PARTS.join(", ")}.`);
    }
    const entries = listTables(bench.tables);
    const trees = new Map<string, Curves>();
    const [linear, imbalance]: Row[][] = [[], []];
    for (const [name, plan] of Object.entries(TABLES)) {
      const entry = entries.find((other) => other.name === name);
      const parts = plan.parts.filter((own) => own === (part ?? own));
      if (!bench.wants(name) || entry === undefined || parts.length === 0) continue;
      bench.progress(name);
      const table = await loadTable(entry);
      const problems = Array.from({ length: Number(splits ?? plan.splits) }, (_, seed) =>
        tableProblem(table, randomSplit(table.labels.length, seed, plan.mostRows)),
      );
      if (parts.includes("trees")) trees.set(name, await runExperiments(problems));
      if (parts.includes("linear")) linear.push(await comparePenalties(name, problems));
      if (parts.includes("imbalance")) imbalance.push(...(await compareTreatments(name, problems)));
    }
    for (const report of reportExperiments(trees)) bench.report(report);
    bench.report({ title: "GBLinear: test log loss or RMSE, and changes in percent", rows: linear });
    bench.report({ title: "A rare class: untreated figures, and changes in percent", rows: imbalance });
  },
} satisfies Suite;
