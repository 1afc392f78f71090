import { train } from "@boostwood/core";
import { LEAF } from "@boostwood/model";
import { squared } from "@boostwood/objectives";
import { gbtree } from "../src/index.js";

export function seeded(seed) {
  let state = seed;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    const remixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((remixed ^ (remixed >>> 16)) >>> 0) / 2 ** 32;
  };
}

export function fit(data, labels, options = {}) {
  return train(data, { booster: gbtree, objective: squared(), threads: 1, labels, ...options });
}

/** Options under which one tree reproduces its training labels. */
export const MEMORIZE = { rounds: 1, learningRate: 1, l2: 0, minChildWeight: 0, maxDepth: 0 };

export const range = (count, make = (index) => index) => Array.from({ length: count }, (_, index) => make(index));
export const column = (values) => values.map((value) => [value]);

export function rmse(predictions, labels) {
  return Math.sqrt(labels.reduce((total, label, row) => total + (label - predictions[row]) ** 2, 0) / labels.length);
}

export function leavesOf(tree) {
  return range(tree.feature.length).filter((node) => tree.feature[node] === LEAF);
}

/** The features on the way to each leaf. */
export function branchesOf(tree, node = 0, above = []) {
  if (tree.feature[node] === LEAF) return [above];
  const path = [...above, tree.feature[node]];
  return [...branchesOf(tree, tree.left[node], path), ...branchesOf(tree, tree.right[node], path)];
}

/** An objective whose gradients and hessians are given. */
export function fixedDerivatives(gradients, hessians) {
  return {
    ...squared(),
    intercept: () => new Float64Array(1),
    start: (buffers) => () => {
      buffers.gradients.values.set(gradients);
      buffers.hessians.values.set(hessians);
    },
  };
}

/** Rows with continuous, gappy, mostly zero, one-hot and categorical columns, and a label that needs them all. */
export function mixedRows(count, seed = 1) {
  const random = seeded(seed);
  const rows = range(count, () => {
    const hot = Math.floor(random() * 4);
    const rare = range(12, () => (random() < 0.05 ? random() : 0));
    const categories = [Math.floor(random() * 3), Math.floor(random() ** 2 * 600)];
    return [
      ...categories,
      random(),
      random(),
      random() < 0.2 ? NaN : random(),
      ...range(4, (k) => +(k === hot)),
      ...rare,
    ];
  });
  const labels = rows.map(
    (x) =>
      x[0] + (x[1] % 2) + 3 * x[2] + Math.sin(6 * x[3]) + (Number.isNaN(x[4]) ? 1 : x[4]) + x[6] + 4 * x[10] + random(),
  );
  return { rows, labels, categorical: [0, 1] };
}

/** Trains with a metric that keeps the last margins of each set, the validation rows first. */
export async function fitAndWatch(data, labels, validation, options) {
  const seen = [];
  const evaluate = ({ margins }) => seen.push(margins.slice());
  const metrics = [{ name: "watch", direction: "minimize", evaluate }];
  const model = await fit(data, labels, { validation, metrics, trainingMetrics: true, ...options });
  return { model, validationMargins: seen.at(-2), trainingMargins: seen.at(-1) };
}
