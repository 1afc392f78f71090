import type { OutputTransform } from "./model-data.js";
import { exp, expm1, log1p } from "./portable-math.js";

export const TRANSFORM_TYPES: readonly OutputTransform["type"][] = [
  "identity",
  "sigmoid",
  "softmax",
  "exp",
  "expm1",
  "softplus",
  "step",
  "signedSquare",
  "sorted",
  "cumulativeSoftplus",
];

/** Keeps neighbouring expectiles apart. */
const SMALLEST_GAP = 1e-6;

function softplus(margin: number): number {
  return Math.max(margin, 0) + log1p(exp(-Math.abs(margin)));
}

function softmax(values: Float64Array, start: number, end: number): void {
  let largest = values[start];
  for (let i = start + 1; i < end; i++) largest = Math.max(largest, values[i]);
  let total = 0;
  for (let i = start; i < end; i++) total += values[i] = values[i] === largest ? 1 : exp(values[i] - largest);
  for (let i = start; i < end; i++) values[i] /= total;
}

function insertionSort(values: Float64Array, start: number, end: number): void {
  for (let next = start + 1; next < end; next++) {
    const value = values[next];
    let i = next;
    for (; i > start && values[i - 1] > value; i--) values[i] = values[i - 1];
    values[i] = value;
  }
}

/** Turns margins (rows × outputs) into predictions, in place. */
export function applyTransform(transform: OutputTransform, values: Float64Array, outputs: number): Float64Array {
  const { length } = values;
  switch (transform.type) {
    case "identity":
      break;
    case "sigmoid":
      for (let i = 0; i < length; i++) values[i] = 1 / (1 + exp(-transform.scale * values[i]));
      break;
    case "exp":
      for (let i = 0; i < length; i++) values[i] = exp(values[i]);
      break;
    case "expm1":
      for (let i = 0; i < length; i++) values[i] = expm1(values[i]);
      break;
    case "softplus":
      for (let i = 0; i < length; i++) values[i] = softplus(values[i]);
      break;
    case "step":
      for (let i = 0; i < length; i++) values[i] = values[i] > 0 ? 1 : 0;
      break;
    case "signedSquare":
      for (let i = 0; i < length; i++) values[i] *= Math.abs(values[i]);
      break;
    case "softmax":
      for (let start = 0; start < length; start += outputs) softmax(values, start, start + outputs);
      break;
    case "sorted":
      for (let start = 0; start < length; start += outputs) insertionSort(values, start, start + outputs);
      break;
    case "cumulativeSoftplus":
      for (let i = 0; i < length; i++)
        if (i % outputs > 0) values[i] = values[i - 1] + softplus(values[i]) + SMALLEST_GAP;
      break;
  }
  return values;
}
