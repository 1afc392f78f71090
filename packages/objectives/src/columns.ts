/** Small sums over the columns of `Targets`. */

/** One column of an array that holds whole columns one after another. */
export function columnOf(values: Float64Array, rows: number, column: number): Float64Array {
  return values.subarray(column * rows, (column + 1) * rows);
}

/** 1 for the rows of one class, 0 for the rest. */
export function indicator(labels: Float64Array, label: number): Float64Array {
  const matches = new Float64Array(labels.length);
  for (let row = 0; row < labels.length; row++) matches[row] = Number(labels[row] === label);
  return matches;
}

export function sum(values: Float64Array): number {
  let total = 0;
  for (let index = 0; index < values.length; index++) total += values[index];
  return total;
}

export function totalWeight(rows: number, weights: Float64Array | undefined): number {
  return weights ? sum(weights) : rows;
}

/** Summed around the first value, so that a constant comes back exactly and 1e9 + {0, 1} keeps its fraction. */
export function mean(values: Float64Array, weights: Float64Array | undefined): number {
  const origin = values[0];
  let total = 0;
  for (let row = 0; row < values.length; row++) total += (values[row] - origin) * (weights ? weights[row] : 1);
  return origin + total / totalWeight(values.length, weights);
}

export function weightedSum(rows: number, weights: Float64Array | undefined, valueAt: (row: number) => number): number {
  let total = 0;
  for (let row = 0; row < rows; row++) total += valueAt(row) * (weights ? weights[row] : 1);
  return total;
}
