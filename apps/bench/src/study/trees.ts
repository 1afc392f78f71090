/** One setting changed at a time, on boosted trees. */
import { softmax, train, type Model, type TrainOptions } from "boostwood";
import { OBJECTIVE_OF, type Problem } from "../problem.js";
import type { Report } from "../report.js";
import { mean, percentChange } from "./paired.js";

/** The protocol of booste-rs's "Classification Objective Research". */
export const BASELINE = {
  rounds: 100,
  learningRate: 0.1,
  growth: "leafwise",
  maxLeaves: 31,
  minSamplesLeaf: 1,
  minChildWeight: 1,
  l2: 0,
} as const;

/** The options that differ from the baseline, or nothing where the experiment does not apply. */
type Experiment = (classes: number) => TrainOptions | undefined;

function hessianFactor(factorFor: (classes: number) => number, isRescaled = false): Experiment {
  return (classes) => {
    if (classes === 2) return undefined;
    const factor = factorFor(classes);
    const rescaled = { learningRate: factor * BASELINE.learningRate, minChildWeight: factor * BASELINE.minChildWeight };
    return { objective: softmax({ hessianFactor: factor }), ...(isRescaled && rescaled) };
  };
}

const friedman = (classes: number): number => classes / (classes - 1);

const EXPERIMENTS: Readonly<Record<string, Experiment>> = {
  baseline: () => ({}),
  "factor K/(K−1)": hessianFactor(friedman),
  "K/(K−1), rescaled": hessianFactor(friedman, true),
  "factor 2": hessianFactor(() => 2),
  "2, rescaled": hessianFactor(() => 2, true),
  "20 rows a leaf": () => ({ minSamplesLeaf: 20 }),
  "least hessian 0.001": () => ({ minChildWeight: 1e-3 }),
  "20 rows and 0.001": () => ({ minSamplesLeaf: 20, minChildWeight: 1e-3 }),
  "L2 of 1": () => ({ l2: 1 }),
  "subsample 0.8": () => ({ subsample: 0.8 }),
  "subsample 0.8, given L2": () => ({ subsample: 0.8, l2: 1 }),
  "16 bins": () => ({ maxBins: 16 }),
};

/** The experiments that are measured from another one instead of the baseline. */
const MEASURED_FROM: Readonly<Record<string, string>> = { "subsample 0.8, given L2": "L2 of 1" };

export function fit(problem: Problem, options: TrainOptions): Promise<Model> {
  const { task, classes, categorical, train: sample } = problem;
  return train(sample.data, {
    labels: sample.labels,
    categorical,
    objective: OBJECTIVE_OF[task],
    ...(classes > 0 && { classes: [...Array(classes).keys()] }),
    threads: 1,
    ...options,
  });
}

/** By experiment, split and round: the test loss. */
export type Curves = Map<string, (readonly number[])[]>;

export async function runExperiments(problems: readonly Problem[]): Promise<Curves> {
  const curves: Curves = new Map();
  for (const [name, experiment] of Object.entries(EXPERIMENTS)) {
    const changes = experiment(problems[0].classes);
    if (changes === undefined) continue;
    curves.set(name, []);
    for (const [seed, problem] of problems.entries()) {
      const model = await fit(problem, { ...BASELINE, ...changes, seed, validation: problem.test });
      curves.get(name)!.push(model.data.training.history!.at(-1)!.values);
    }
  }
  return curves;
}

/** The one round, counted from 0, at which the mean over the splits is lowest. */
function bestRound(curves: readonly (readonly number[])[]): number {
  const means = curves[0].map((_, round) => mean(curves.map((curve) => curve[round])));
  return means.indexOf(Math.min(...means));
}

function columnOf(curves: Curves, roundOf: typeof bestRound): Record<string, string | number> {
  function losses(name: string): number[] {
    const round = roundOf(curves.get(name)!);
    return curves.get(name)!.map((curve) => curve[round]);
  }
  const changes = Object.keys(EXPERIMENTS).map((name): [string, string] => {
    if (name === "baseline") return [name, mean(losses(name)).toFixed(4)];
    return [name, curves.has(name) ? percentChange(losses(name), losses(MEASURED_FROM[name] ?? "baseline")) : ""];
  });
  const baseline = curves.get("baseline")!;
  return { splits: baseline.length, "baseline's round": roundOf(baseline) + 1, ...Object.fromEntries(changes) };
}

export function reportExperiments(tables: ReadonlyMap<string, Curves>): Report[] {
  function report(when: string, roundOf: typeof bestRound): Report {
    const columns = [...tables].map(([table, curves]) => [table, columnOf(curves, roundOf)] as const);
    const rows = Object.keys(columns[0]?.[1] ?? {}).map((setting) => {
      return { setting, ...Object.fromEntries(columns.map(([table, column]) => [table, column[setting]])) };
    });
    return { title: `Trees: the baseline's test log loss ${when}, and changes in percent`, rows };
  }
  return [report("after the last round", () => BASELINE.rounds - 1), report("at each setting's best round", bestRound)];
}
