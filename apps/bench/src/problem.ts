import type { DenseMatrix, SparseMatrix } from "boostwood";

export type Task = "regression" | "binary" | "multiclass";
export type Matrix = DenseMatrix | SparseMatrix;

export interface Sample<Data extends Matrix = DenseMatrix> {
  readonly data: Data;
  /** Rows × targets. A class is its index. */
  readonly labels: Float64Array;
  readonly weights?: Float64Array;
  /** For ranking: the sizes of the runs of rows that belong to one query. */
  readonly groups?: Int32Array;
}

/** Rows to train and to test on, as arrays that every contender takes as they are. */
export interface Problem<Data extends Matrix = DenseMatrix> {
  readonly task: Task;
  /** 0 for regression. */
  readonly classes: number;
  /** The columns that hold category codes, counted from 0. */
  readonly categorical: readonly number[];
  readonly train: Sample<Data>;
  readonly test: Sample<Data>;
}

export const OBJECTIVE_OF = { regression: "squared", binary: "logistic", multiclass: "softmax" } as const;

/** RMSE or log loss of `predictions` (rows × outputs). One scorer for all contenders, and none of theirs. */
export function testLoss(task: Task, labels: Float64Array, predictions: ArrayLike<number>): number {
  const outputs = predictions.length / labels.length;
  let sum = 0;
  labels.forEach((label, row) => {
    if (task === "regression") sum += (predictions[row] - label) ** 2;
    else {
      const chance = outputs > 1 ? predictions[row * outputs + label] : label ? predictions[row] : 1 - predictions[row];
      sum -= Math.log(Math.max(chance, 1e-15));
    }
  });
  return task === "regression" ? Math.sqrt(sum / labels.length) : sum / labels.length;
}

export function toArrays({ rows, columns, values }: DenseMatrix): number[][] {
  return Array.from({ length: rows }, (_, row) => Array.from(values.subarray(row * columns, (row + 1) * columns)));
}

/** Records with the keys f0, f1 and so on. */
export function toRecords(data: DenseMatrix): Record<string, number>[] {
  const names = Array.from({ length: data.columns }, (_, column) => `f${column}`);
  return toArrays(data).map((row) => Object.fromEntries(row.map((value, column) => [names[column], value])));
}
