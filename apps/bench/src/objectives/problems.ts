/** The real tables, reshaped for objectives and boosters that need another form of them. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { sparseMatrix, type SparseMatrix } from "boostwood";
import { readData } from "boostwood/node";
import type { Matrix, Problem, Sample } from "../problem.js";
import { realTable, type TrainingCase } from "../training/case.js";

type Source = TrainingCase["problem"];

function reshaped(name: string, reshape: (problem: Problem) => Problem<Matrix>): Source {
  return async (tables) => {
    const problem = (await realTable(name)(tables)) as Problem | undefined;
    return problem && reshape(problem);
  };
}

function eachSample(problem: Problem, change: (sample: Sample) => Partial<Sample<Matrix>>): Problem<Matrix> {
  const { train, test } = problem;
  return { ...problem, train: { ...train, ...change(train) }, test: { ...test, ...change(test) } };
}

/** The label stands for a lifetime, which a third of the rows are followed for only part of. */
export function censored(name: string): Source {
  const censor = (time: number, row: number): number => (row % 3 ? time : (-time * (1 + (row % 7))) / 8);
  return reshaped(name, (problem) => eachSample(problem, ({ labels }) => ({ labels: labels.map(censor) })));
}

/** The label, its logarithm and its square root. */
export function threeTargets(name: string): Source {
  const triple = (label: number): number[] => [label, Math.log(label), Math.sqrt(label)];
  return reshaped(name, (problem) =>
    eachSample(problem, ({ labels }) => ({ labels: Float64Array.from([...labels].flatMap(triple)) })),
  );
}

/** Each 100 hours are a query, whose busiest hours should come first. */
export const busiestHours: Source = reshaped("bike_sharing", (problem) =>
  eachSample(problem, ({ labels }) => ({
    labels: labels.map((count) => Math.min(Math.floor(count / 120), 4)),
    groups: new Int32Array(Math.ceil(labels.length / 100)).map((_, group) =>
      Math.min(100, labels.length - 100 * group),
    ),
  })),
);

/** LightGBM's example data for ranking. */
export const webQueries: Source = async (tables) => {
  if (tables === undefined) return undefined;
  const read = async (part: string): Promise<Sample<SparseMatrix>> => {
    const path = join(tables, "lambdarank", `rank.${part}`);
    const { data, labels } = await readData(path);
    const groups = Int32Array.from(readFileSync(`${path}.query`, "utf8").trim().split(/\s+/), Number);
    return { data: { ...(data as SparseMatrix), columns: 301 }, labels: labels!, groups };
  };
  return { task: "regression", classes: 0, categorical: [], train: await read("train"), test: await read("test") };
};

/**
 * As XGBoost's linear booster needs a table: numbers standardised and, if it has categories, a sparse matrix with a
 * column for each.
 */
export function standardized(name: string): Source {
  return reshaped(name, (problem) => {
    const { columns } = problem.train.data;
    let width = 0;
    const encoders = Array.from({ length: columns }, (_, column) => {
      const valuesOf = ({ data }: Sample): Float32Array =>
        Float32Array.from({ length: data.rows }, (_, row) => data.values[row * columns + column]).filter(
          Number.isFinite,
        );
      const values = valuesOf(problem.train);
      const first = width;
      if (problem.categorical.includes(column)) {
        width += new Set([...values, ...valuesOf(problem.test)]).size;
        return (code: number) => [first + code, 1];
      }
      width++;
      const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
      const spread = Math.sqrt(values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / values.length) || 1;
      return (value: number) => [first, (value - mean) / spread];
    });
    return eachSample({ ...problem, categorical: [] }, ({ data }) => {
      if (problem.categorical.length === 0) {
        return { data: { ...data, values: data.values.map((value, cell) => encoders[cell % columns](value)[1]) } };
      }
      const [rowStarts, indices, values]: number[][] = [[0], [], []];
      data.values.forEach((cell, index) => {
        const [column, value] = encoders[index % columns](cell);
        if (!Number.isNaN(cell)) [indices[indices.length], values[values.length]] = [column, value];
        if ((index + 1) % columns === 0) rowStarts.push(indices.length);
      });
      return { data: sparseMatrix({ rowStarts, indices, values: Float32Array.from(values), columns: width }) };
    });
  });
}
