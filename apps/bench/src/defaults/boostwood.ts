import { selectRows, train } from "boostwood";
import { testLoss } from "../problem.js";
import type { LabelledTable, Split } from "../tables.js";

export interface Outcome {
  readonly loss: number;
  readonly seconds: number;
}

export function labelsAt({ labels }: LabelledTable, rows: Int32Array): Float64Array {
  return Float64Array.from(rows, (row) => labels[row]);
}

/** Trains with nothing set but the threads, unless `rounds` is given. Classes go in as text, as a file has them. */
async function trainUntuned(
  table: LabelledTable,
  split: Split,
  options: { readonly threads: number; readonly rounds?: number },
): Promise<Outcome> {
  const { entry, features, classes } = table;
  const data = selectRows(features, split.train);
  const numbers = labelsAt(table, split.train);
  // Padded, they sort as their numbers do.
  const labels = classes > 0 ? Array.from(numbers, (label) => `class ${String(label).padStart(6, "0")}`) : numbers;
  const start = performance.now();
  const model = await train(data, { labels, categorical: entry.categorical, ...options });
  const seconds = (performance.now() - start) / 1000;
  const loss = testLoss(entry.task, labelsAt(table, split.test), model.predict(selectRows(features, split.test)));
  return { loss, seconds };
}

export function average(outcomes: readonly Outcome[]): Outcome {
  const mean = (key: keyof Outcome): number =>
    outcomes.reduce((sum, outcome) => sum + outcome[key], 0) / outcomes.length;
  return { loss: mean("loss"), seconds: mean("seconds") };
}

export async function averageOver(
  table: LabelledTable,
  splits: readonly Split[],
  options: Parameters<typeof trainUntuned>[2],
): Promise<Outcome> {
  const outcomes: Outcome[] = [];
  for (const split of splits) outcomes.push(await trainUntuned(table, split, options));
  return average(outcomes);
}
