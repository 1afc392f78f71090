import { inNode } from "../processes.js";
import type { Row } from "../report.js";
import type { Suite } from "../suite.js";
import type { EnduranceJob } from "../training/endurance.js";

const TITLES: Record<EnduranceJob["check"], string> = {
  cycles: "Train, predict and drop: resident MB after so many cycles",
  together: "Eight runs at once",
  abort: "From an abort to the rejection: milliseconds",
};

export default {
  about: "Memory over 1,000 cycles, eight runs at once, and how soon an abort takes effect",
  async run(bench) {
    for (const [check, title] of Object.entries(TITLES).filter(([name]) => bench.wants(name))) {
      const rows: Row[] = [];
      for (const threads of bench.threads) {
        bench.progress(`${check} on ${threads}`);
        rows.push(...(await inNode<Row[]>(new URL("../training/endurance.js", import.meta.url), { check, threads })));
      }
      bench.report({ title, rows });
    }
  },
} satisfies Suite;
