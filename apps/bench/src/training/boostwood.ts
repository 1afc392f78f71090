/** boostwood's side of a training case. It runs in a process of its own. */
import { type Data, type DenseMatrix, type Table, train, type TrainOptions } from "boostwood";
import { measure, type Measured } from "../measure.js";
import { type Matrix, OBJECTIVE_OF, type Problem, type Sample, toArrays, toRecords } from "../problem.js";
import type { InputForm } from "./case.js";

export interface BoostwoodJob {
  readonly problem: Problem<Matrix>;
  readonly input: InputForm;
  readonly options: TrainOptions;
  readonly validate: boolean;
  readonly budget: number;
}

export const FORMS: Record<InputForm, (data: DenseMatrix) => Data> = {
  matrix: (data) => data,
  float64: (data) => ({ ...data, values: Float64Array.from(data.values) }),
  table: toTable,
  arrays: toArrays,
  records: toRecords,
};

export default async function timeTraining(job: BoostwoodJob): Promise<Measured<Float64Array>> {
  const { problem, input, validate, budget } = job;
  const inForm = (data: Matrix): Data => (data.kind === "dense" ? FORMS[input](data) : data);
  const [data, testData] = [inForm(problem.train.data), inForm(problem.test.data)];
  const options: TrainOptions = {
    labels: labelsOf(problem.train),
    weights: problem.train.weights,
    groups: problem.train.groups,
    objective: OBJECTIVE_OF[problem.task],
    ...(problem.categorical.length > 0 && { categorical: problem.categorical }),
    ...(validate && { validation: { data: testData, labels: problem.test.labels, groups: problem.test.groups } }),
    ...job.options,
  };
  const measured = await measure(() => train(data, options), budget);
  return { ...measured, result: measured.result.predict(testData) };
}

/** Several targets go in as a list of columns. */
function labelsOf({ data, labels }: Sample<Matrix>): Float64Array | Float64Array[] {
  const targets = labels.length / data.rows;
  if (targets === 1) return labels;
  return Array.from({ length: targets }, (_, target) => labels.filter((_, cell) => cell % targets === target));
}

function toTable({ rows, columns, values }: DenseMatrix): Table {
  return {
    kind: "table",
    rows,
    columns: Array.from({ length: columns }, (_, column) => ({
      name: `f${column}`,
      type: "number",
      values: Float64Array.from({ length: rows }, (_, row) => values[row * columns + column]),
    })),
  };
}
