import { explain, loadModel, selectRows } from "boostwood";
import { measure } from "../measure.js";
import type { Problem } from "../problem.js";
import { inPython } from "../processes.js";
import type { Row } from "../report.js";
import { synthetic } from "../shapes.js";
import type { Suite } from "../suite.js";
import { listTables, loadTable, tableProblem } from "../tables.js";

interface PeerAnswer {
  readonly file: Uint8Array;
  readonly seconds: number;
  readonly oneRowSeconds: number;
  readonly values: Float64Array;
}

const ROUNDS = 100;
/** The peers take rows one by one, and would need minutes, so their time is scaled up from fewer. */
const ROWS = { boostwood: 10_000, xgboost: 1000, lightgbm: 100 };
const FEW_ROWS = 100;
const TREES = { depth6: { maxDepth: 6, maxLeaves: 64 }, leaves255: { maxDepth: 0, maxLeaves: 255 } };
const TABLES = ["adult", "california_housing"];

/** Each peer explains its own model, and boostwood explains that same model. */
async function compare(
  problem: Problem,
  tree: object,
  library: "xgboost" | "lightgbm",
  peerRows: number,
): Promise<Row> {
  const { task, categorical, train } = problem;
  const firstRows = (count: number): typeof train.data => selectRows(train.data, [...Array(count).keys()]);
  const job = { library, task, categorical, train, rounds: ROUNDS, ...tree, explained: firstRows(peerRows) };
  const peer = await inPython<PeerAnswer>("shap_values.py", job);
  const peerSeconds = (peer.seconds * ROWS.boostwood) / peerRows;
  const model = loadModel(peer.file);
  const [batch, few, one] = [ROWS.boostwood, FEW_ROWS, 1].map(firstRows);
  const { seconds, result } = await measure(() => explain(model, batch), 0.5);
  const gap = peer.values.reduce((most, value, index) => Math.max(most, Math.abs(value - result[index])), 0);
  const largest = peer.values.reduce((most, value) => Math.max(most, Math.abs(value)), 1);
  return {
    "boostwood s": seconds,
    "peer s": peerSeconds,
    speedup: peerSeconds / seconds,
    "speedup, 100 rows": (peer.seconds * FEW_ROWS) / peerRows / (await measure(() => explain(model, few), 0.2)).seconds,
    "one row, boostwood ms": (await measure(() => explain(model, one), 0.2)).seconds * 1000,
    "one row, peer ms": peer.oneRowSeconds * 1000,
    "largest relative gap": (gap / largest).toExponential(0),
  };
}

export default {
  about: "SHAP values for 10,000 rows, a hundred and one, at depth 6 and with 255-leaf trees, on one thread",
  flags: { peer: "Run only xgboost or only lightgbm", "peer-rows": "Time the peer on this many rows, up to 10000" },
  async run(bench) {
    const problems = new Map<string, () => Problem | Promise<Problem>>();
    problems.set("50000x28", () => synthetic({ rows: 50_000, columns: 28 }));
    for (const entry of listTables(bench.tables).filter(({ name }) => TABLES.includes(name))) {
      problems.set(entry.name, async () => tableProblem(await loadTable(entry)));
    }
    for (const library of ["xgboost", "lightgbm"] as const) {
      const peerRows = Number(bench.flags["peer-rows"] ?? ROWS[library]);
      const rows: Row[] = [];
      for (const [data, problem] of (bench.flags.peer ?? library) === library ? problems : []) {
        for (const [shape, tree] of Object.entries(TREES)) {
          const name = `${data}-${shape}`;
          if (!bench.wants(name)) continue;
          bench.progress(`${name}, ${library}`);
          rows.push({ case: name, ...(await compare(await problem(), tree, library, peerRows)) });
        }
      }
      bench.report({
        title: `SHAP beside ${library}: 10,000 rows, ${ROUNDS} trees`,
        rows,
        ratios: ["speedup", "speedup, 100 rows"],
      });
    }
  },
} satisfies Suite;
