/** Hand-made and random models. */
import { createModel, LEAF } from "@boostwood/model";

/** A leaf is `{ value, cover, linear? }`; a split is `{ feature, threshold | categories, missingLeft?, left, right }`. */
export function treeFrom(root, output = 0) {
  const nodes = [root];
  const left = [];
  for (const node of nodes) left.push(node.left ? nodes.push(node.left, node.right) - 2 : -1);
  const cover = new Float64Array(nodes.length);
  for (let id = nodes.length - 1; id >= 0; id--) cover[id] = nodes[id].cover ?? cover[left[id]] + cover[left[id] + 1];
  const width = [nodes.at(-1).value].flat().length;
  const byNode = (key, convert) => new Map(nodes.flatMap((node, id) => (node[key] ? [[id, convert(node[key])]] : [])));
  return {
    output,
    width,
    feature: Int32Array.from(nodes, (node) => node.feature ?? LEAF),
    threshold: Float64Array.from(nodes, (node) => node.threshold ?? 0),
    missingLeft: Uint8Array.from(nodes, (node) => Number(node.missingLeft ?? false)),
    left: Int32Array.from(left),
    right: Int32Array.from(left, (id) => (id < 0 ? -1 : id + 1)),
    categories: byNode("categories", (codes) => Int32Array.from(codes)),
    linear: byNode("linear", ({ constant, features, coefficients }) => {
      return { constant, features: Int32Array.from(features), coefficients: Float64Array.from(coefficients) };
    }),
    value: Float64Array.from(nodes.flatMap((node) => node.value ?? Array(width).fill(0))),
    cover,
    gain: Float64Array.from(nodes, (node) => node.gain ?? 0),
  };
}

export const leaf = (value, cover = 1) => ({ value, cover });
export const numbers = (count) => Array.from({ length: count }, (_, i) => ({ name: `x${i}`, type: "number" }));

export function modelFrom(features, trees, { crosses, ...rest } = {}) {
  return createModel({
    schema: { features, crosses, named: true, absent: "zero" },
    intercept: Float64Array.of(0.5),
    transform: { type: "identity" },
    trees,
    roundEnds: trees.map((_, index) => index + 1),
    training: {},
    ...rest,
  });
}

/** Feature 0 is a code. Features repeat on paths, and some leaves have no cover. */
export function randomModel(random, { features, depth, trees = 2, width = 1 }) {
  const below = (count) => Math.floor(random() * count);
  const grow = (levels) => {
    if (levels === 0 || random() < 0.15) {
      return leaf(
        Array.from({ length: width }, () => random() * 4 - 2),
        random() < 0.15 ? 0 : 1 + below(50),
      );
    }
    const feature = below(features);
    const rule = feature === 0 ? { categories: [0, 1, 2, 3].filter(() => random() < 0.5) } : { threshold: below(4) };
    return { feature, ...rule, missingLeft: random() < 0.5, left: grow(levels - 1), right: grow(levels - 1) };
  };
  return modelFrom(
    numbers(features).with(0, { name: "x0", type: "code" }),
    Array.from({ length: trees }, () => treeFrom(grow(depth))),
    { intercept: Float64Array.from({ length: width }, random) },
  );
}

export function randomRows(random, rows, features) {
  const cell = () => (random() < 0.1 ? NaN : Math.floor(random() * 5));
  return Array.from({ length: rows }, () => Array.from({ length: features }, cell));
}

/** Splits on a number, a category, and the cross of two categories. */
export function shopModel() {
  const features = [
    { name: "age", type: "number" },
    { name: "city", type: "category", labels: ["<b>Oslo</b>", "Rome"] },
    { name: "plan", type: "category", labels: ["free", "paid"] },
    { name: "joined", type: "number", unit: "date" },
  ];
  const crosses = [{ features: [1, 2], combinations: Int32Array.of(0, 0, 1, 1, 1, -1) }];
  const byCity = { feature: 1, categories: [0], gain: 4, left: leaf(-1, 10), right: leaf(1, 30) };
  const trees = [
    treeFrom({ feature: 0, threshold: 30, missingLeft: true, gain: 10, left: byCity, right: leaf(3, 60) }),
    treeFrom({ feature: 4, categories: [1, 2], gain: 6, left: leaf(2, 50), right: leaf(0, 50) }),
  ];
  return modelFrom(features, trees, { crosses });
}

export const shopRows = [
  { age: 20, city: "<b>Oslo</b>", plan: "free", joined: new Date("2020-01-05") },
  { age: 40, city: "Rome", plan: "paid", joined: new Date("2021-02-03T04:05:06Z") },
  { age: 25, city: "Atlantis", plan: "paid", joined: null },
  { age: null, city: "Rome", plan: "free", joined: null },
];
