/** Shapley values and interaction indices straight from their definitions, over every subset of the features. */
import { goesLeft, LEAF } from "@boostwood/model";

const factorial = (n) => (n <= 1 ? 1 : n * factorial(n - 1));
const sizeOf = (set) => (set === 0 ? 0 : (set & 1) + sizeOf(set >> 1));

function expectation(tree, row, known, component, node = 0) {
  const feature = tree.feature[node];
  if (feature === LEAF) return tree.value[node * tree.width + component];
  const [left, right] = [tree.left[node], tree.right[node]];
  const below = (child) => expectation(tree, row, known, component, child);
  if (known & (1 << feature)) return below(goesLeft(tree, node, row[feature]) ? left : right);
  const share = tree.cover[node] === 0 ? 0.5 : tree.cover[left] / tree.cover[node];
  return share * below(left) + (1 - share) * below(right);
}

/** The expected margin given each subset of the row's features. */
function game({ trees, intercept }, row, output) {
  return Array.from({ length: 2 ** row.length }, (_, known) =>
    trees.reduce((sum, tree) => sum + expectation(tree, row, known, output), intercept[output]),
  );
}

export function shapley(model, row, output) {
  const worth = game(model.data, row, output);
  const n = row.length;
  const values = row.map((_, feature) => {
    const bit = 1 << feature;
    const weight = (set) => (factorial(sizeOf(set)) * factorial(n - sizeOf(set) - 1)) / factorial(n);
    return worth.reduce((sum, value, set) => (set & bit ? sum : sum + weight(set) * (worth[set | bit] - value)), 0);
  });
  return [...values, worth[0]];
}

export function shapleyInteractions(model, row, output) {
  const worth = game(model.data, row, output);
  const n = row.length;
  const weight = (set) => (factorial(sizeOf(set)) * factorial(n - sizeOf(set) - 2)) / (2 * factorial(n - 1));
  const pair = (a, b) =>
    worth.reduce((sum, value, set) => {
      return set & (a | b) ? sum : sum + weight(set) * (worth[set | a | b] - worth[set | a] - worth[set | b] + value);
    }, 0);
  return shapley(model, row, output).flatMap((value, i) => {
    const line = Array.from({ length: n + 1 }, (_, j) => (i === j || i === n || j === n ? 0 : pair(1 << i, 1 << j)));
    return line.with(i, value - line.reduce((sum, cell) => sum + cell));
  });
}
