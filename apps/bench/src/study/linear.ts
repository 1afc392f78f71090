/** What an L2 penalty does to GBLinear. */
import { testLoss, type Problem } from "../problem.js";
import type { Row } from "../report.js";
import { mean, percentChange } from "./paired.js";
import { BASELINE, fit } from "./trees.js";

/** The penalty stands beside the mean loss, so 1 ÷ rows is as strong as a tree's L2 of 1. */
const PENALTIES: Readonly<Record<string, (rows: number) => number>> = {
  "L2 of 1 ÷ rows": (rows) => 1 / rows,
  "L2 of 1": () => 1,
};

export async function comparePenalties(table: string, problems: readonly Problem[]): Promise<Row> {
  async function losses(penalty: (rows: number) => number): Promise<number[]> {
    const results: number[] = [];
    for (const problem of problems) {
      const { task, train, test } = problem;
      const model = await fit(problem, { booster: "gblinear", rounds: BASELINE.rounds, l2: penalty(train.data.rows) });
      results.push(testLoss(task, test.labels, model.predict(test.data)));
    }
    return results;
  }
  const baseline = await losses(() => 0);
  const changes: Record<string, string> = {};
  for (const [name, penalty] of Object.entries(PENALTIES)) {
    const changed = await losses(penalty);
    changes[name] = `${mean(changed).toFixed(4)} (${percentChange(changed, baseline)})`;
  }
  return { table, splits: problems.length, "no penalty": mean(baseline).toFixed(4), ...changes };
}
