/** boostwood's side of the browser suite, bundled into a page. Everything is called from the main thread. */
import { predictOnThreads, train, type Data, type Model } from "boostwood";
import { OBJECTIVE_OF, testLoss, toRecords } from "../problem.js";
import { synthetic, type Shape } from "../shapes.js";

export interface PageJob {
  readonly shape: Shape;
  readonly asRecords: boolean;
  readonly threads: number;
  /** Seconds to spend on repeats. */
  readonly budget: number;
}

export interface PageOutcome {
  readonly trainingSeconds: number;
  readonly predictionSeconds: number;
  /** The longest that a timer had to wait, in the first training. */
  readonly pauseSeconds: number;
  readonly loss: number;
}

/** A page's clock is coarse unless it is isolated, so quick work is timed in bunches. */
const SHORTEST_TIMING_MILLISECONDS = 20;

async function fastest(work: () => unknown, budget: number): Promise<number> {
  const end = performance.now() + 1000 * budget;
  let best = Infinity;
  do {
    const start = performance.now();
    let runs = 0;
    for (; performance.now() - start < SHORTEST_TIMING_MILLISECONDS; runs++) await work();
    best = Math.min(best, (performance.now() - start) / runs);
  } while (performance.now() < end);
  return best / 1000;
}

async function longestPause(work: () => Promise<unknown>): Promise<number> {
  let [last, longest] = [performance.now(), 0];
  const tick = (): void => {
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
  };
  const timer = setInterval(tick, 1);
  await work().finally(() => clearInterval(timer));
  tick();
  return longest / 1000;
}

/** Runs in Node as well, so that both are timed by the same code. */
export default async function timeInPage({ shape, asRecords, threads, budget }: PageJob): Promise<PageOutcome> {
  const { task, train: rows, test } = synthetic(shape);
  const [data, testData]: Data[] = [rows.data, test.data].map((matrix) => (asRecords ? toRecords(matrix) : matrix));
  let model!: Model;
  const fit = async (): Promise<Model> => {
    return (model = await train(data, { labels: rows.labels, objective: OBJECTIVE_OF[task], rounds: 100, threads }));
  };
  const pauseSeconds = await longestPause(fit);
  const trainingSeconds = await fastest(fit, budget);
  const predict = (): unknown =>
    threads === 1 ? model.predict(testData) : predictOnThreads(model, testData, { threads });
  const predictionSeconds = await fastest(predict, budget / 2);
  return {
    trainingSeconds,
    predictionSeconds,
    pauseSeconds,
    loss: testLoss(task, test.labels, model.predict(testData)),
  };
}
