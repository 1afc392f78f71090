import { loadModel, predictOnThreads } from "boostwood";
import { measure } from "../measure.js";
import { CASES } from "../prediction/cases.js";
import { BUDGET_SECONDS, checkAgreement, runPeer } from "../prediction/peer.js";
import type { Row } from "../report.js";
import type { Suite } from "../suite.js";
import { FORMS } from "../training/boostwood.js";

export default {
  about: "Batch prediction from a peer's own model, beside XGBoost's inplace_predict or LightGBM's predict",
  async run(bench) {
    const rows: Row[] = [];
    for (const settings of CASES.filter(({ name }) => bench.wants(name))) {
      const problem = await settings.problem(bench.tables);
      if (!problem) continue;
      bench.progress(settings.name);
      const peer = await runPeer(settings, problem, bench.threads, settings.inputs);
      const model = loadModel(peer.file);
      const { data } = problem.test;
      for (const input of settings.inputs ?? ["matrix"]) {
        const given = data.kind === "dense" ? FORMS[input](data) : data;
        const conversion = peer.conversionSeconds[input];
        for (const [index, threads] of bench.threads.entries()) {
          const predict = (): Float64Array | Promise<Float64Array> =>
            threads === 1 ? model.predict(given) : predictOnThreads(model, given, { threads });
          const { seconds, result } = await measure(predict, BUDGET_SECONDS);
          checkAgreement(result, peer.predictions);
          rows.push({
            case: settings.name,
            input: data.kind === "dense" ? input : "sparse",
            threads,
            "boostwood ns/row": (seconds / data.rows) * 1e9,
            [`${settings.library ?? "XGBoost"} ns/row`]: (peer.seconds[index] / data.rows) * 1e9,
            speedup: peer.seconds[index] / seconds,
            "from the same form": conversion && (peer.seconds[index] + conversion) / seconds,
          });
        }
      }
    }
    const note =
      "100 trees of depth 6 unless the case says otherwise. The peers get a ready float32 or sparse matrix; " +
      '"from the same form" adds their time to make one from Python lists or dicts.';
    for (const threads of bench.threads) {
      const own = rows.filter((row) => row.threads === threads);
      bench.report({
        title: `Batch prediction, threads: ${threads}`,
        rows: own,
        ratios: ["speedup", "from the same form"],
        note,
      });
    }
  },
} satisfies Suite;
