/** The endurance checks. Each runs in a process of its own. */
import { isDeepStrictEqual } from "node:util";
import { type Model, saveModel, train, type TrainOptions } from "boostwood";
import { measure } from "../measure.js";
import type { Problem } from "../problem.js";
import type { Row } from "../report.js";
import { synthetic } from "../shapes.js";

export interface EnduranceJob {
  readonly check: keyof typeof CHECKS;
  readonly threads: number;
}

const CHECKS = { cycles, together, abort };

export default function runCheck({ check, threads }: EnduranceJob): Promise<Row[]> {
  return CHECKS[check](threads);
}

function fit({ train: { data, labels } }: Problem, options: TrainOptions): Promise<Model> {
  return train(data, { labels, ...options });
}

/** Never calls the garbage collector: a user would not. */
async function cycles(threads: number): Promise<Row[]> {
  const problem = synthetic({ rows: 20_000, columns: 20, testRows: 2000 });
  const resident: Record<string, number> = {};
  for (let cycle = 1; cycle <= 1000; cycle++) {
    (await fit(problem, { rounds: 3, threads, seed: cycle })).predict(problem.test.data);
    if (cycle % 200 === 0) resident[`after ${cycle}`] = process.memoryUsage.rss() / 1e6;
  }
  return [{ threads, ...resident }];
}

async function together(threads: number): Promise<Row[]> {
  const problems = Array.from({ length: 8 }, (_, seed) => synthetic({ rows: 30_000, columns: 20, testRows: 0, seed }));
  const saved = async (problem: Problem): Promise<unknown> =>
    saveModel(await fit(problem, { rounds: 50, subsample: 0.8, threads }));
  const inTurn = await measure(async () => {
    const models = [];
    for (const problem of problems) models.push(await saved(problem));
    return models;
  });
  const atOnce = await measure(() => Promise.all(problems.map(saved)));
  const same = isDeepStrictEqual(inTurn.result, atOnce.result) ? "yes" : "NO";
  return [{ threads, "seconds in turn": inTurn.seconds, "seconds at once": atOnce.seconds, "same bytes": same }];
}

/** Counts from when the abort was due, so that a blocked event loop counts too. */
async function abort(threads: number): Promise<Row[]> {
  const shapes = [
    { rows: 2_000_000, columns: 20 },
    { rows: 2000, columns: 5000 },
    { rows: 50_000, columns: 50, classes: 100 },
  ];
  const rows: Row[] = [];
  for (const shape of shapes) {
    const problem = synthetic({ ...shape, testRows: 0 });
    const delays: Record<string, number> = {};
    for (const due of [10, 100, 300, 1000]) {
      const signal = AbortSignal.timeout(due);
      const start = performance.now();
      await fit(problem, { rounds: 100_000, threads, signal }).catch((error: unknown) => {
        if (!signal.aborted) throw error;
      });
      delays[`at ${due} ms`] = Math.round(performance.now() - start - due);
    }
    rows.push({ case: `${shape.rows}x${shape.columns}, ${problem.classes} classes`, threads, ...delays });
  }
  return rows;
}
