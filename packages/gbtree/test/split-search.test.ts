import { goesLeft, LEAF } from "@boostwood/model";
import fc from "fast-check";
import { expect, test } from "vitest";
import { fit, fixedDerivatives, range, seeded } from "./helpers.js";

/** The textbook search, straight from the rows. */
function bruteForce({ rows, gradients, hessians, categorical }, options) {
  const { l1, l2, maxDeltaStep, minChildWeight, minSamplesLeaf, maxOneHot, maxSplitCategories, categorySmoothing } =
    options;
  const sum = (members, values) => members.reduce((total, row) => total + values[row], 0);
  const valueOf = (members) => {
    const gradient = sum(members, gradients);
    const step = (-Math.sign(gradient) * Math.max(Math.abs(gradient) - l1, 0)) / (sum(members, hessians) + l2);
    return maxDeltaStep ? Math.max(-maxDeltaStep, Math.min(maxDeltaStep, step)) : step;
  };
  const scoreOf = (members) => {
    const value = valueOf(members);
    return -(
      2 * sum(members, gradients) * value +
      (sum(members, hessians) + l2) * value ** 2 +
      2 * l1 * Math.abs(value)
    );
  };
  const gainOf = (members, isLeft) => {
    const sides = [members.filter(isLeft), members.filter((row) => !isLeft(row))];
    if (sides.some((side) => side.length < minSamplesLeaf || sum(side, hessians) < minChildWeight)) return -Infinity;
    return scoreOf(sides[0]) + scoreOf(sides[1]) - scoreOf(members);
  };
  const distinct = (members, feature) =>
    [...new Set(members.map((row) => rows[row][feature]))].filter((x) => !Number.isNaN(x));

  function tests(members, feature) {
    const values = distinct(members, feature);
    if (!categorical.includes(feature)) return values.map((limit) => (x) => x <= limit);
    if (distinct(range(rows.length), feature).length <= maxOneHot) return values.map((value) => (x) => x === value);
    const stepOf = (value) => {
      const having = members.filter((row) => rows[row][feature] === value);
      return sum(having, gradients) / (sum(having, hessians) + categorySmoothing);
    };
    const isCommon = (value) =>
      members.filter((row) => rows[row][feature] === value).length >= options.minSamplesCategory;
    const order = values.filter(isCommon).sort((a, b) => stepOf(a) - stepOf(b));
    const sets = range(maxSplitCategories).flatMap((last) => [order.slice(0, last + 1), order.slice(-last - 1)]);
    return sets.filter((set) => set.length > 0).map((set) => (x) => set.includes(x));
  }

  function bestGain(members) {
    const gains = range(rows[0].length).flatMap((feature) =>
      tests(members, feature).flatMap((passes) =>
        [false, true].map((missingLeft) =>
          gainOf(members, (row) => (Number.isNaN(rows[row][feature]) ? missingLeft : passes(rows[row][feature]))),
        ),
      ),
    );
    return Math.max(-Infinity, ...gains);
  }
  return { valueOf, gainOf, bestGain };
}

function randomProblem(seed, size) {
  const random = seeded(seed);
  const hot = () => Math.floor(random() * 6);
  const columns = [
    () => Math.floor(random() * 3),
    () => (random() < 0.1 ? NaN : Math.floor(random() * 25)),
    () => Math.floor(random() * 250) / 250,
    () => (random() < 0.3 ? NaN : Math.floor(random() * 120)),
    () => Math.floor(random() * 7),
    () => (random() < 0.9 ? 0 : Math.floor(random() * 50) - 25),
  ];
  const rows = range(size, () => {
    const chosen = hot();
    return [...columns.map((draw) => draw()), ...range(5, (k) => +(k === chosen))];
  });
  const gradients = rows.map((x) => 2 * random() - 1 + (x[2] > 0.3 ? random() : 0) - x[6]);
  return { rows, gradients, hessians: rows.map(() => 0.05 + random()), categorical: [0, 1] };
}

const OPTIONS = fc.record({
  l1: fc.constantFrom(0, 0, 0.7),
  l2: fc.constantFrom(0, 1, 20),
  maxDeltaStep: fc.constantFrom(0, 0, 0.4),
  minChildWeight: fc.constantFrom(0, 1, 6),
  minSamplesLeaf: fc.constantFrom(1, 1, 9),
  minGain: fc.constantFrom(1e-6, 0.5),
  maxOneHot: fc.constantFrom(0, 3, 50),
  maxSplitCategories: fc.constantFrom(2, 30),
  minSamplesCategory: fc.constantFrom(1, 4),
  categorySmoothing: fc.constantFrom(0, 10),
  growth: fc.constantFrom("depthwise", "leafwise"),
});

const SCENES = [
  { name: "small nodes", size: fc.integer({ min: 20, max: 240 }), maxDepth: 4, numRuns: 80 },
  {
    name: "large nodes on shards and joint columns",
    size: fc.integer({ min: 4500, max: 7000 }),
    maxDepth: 2,
    numRuns: 3,
  },
  // One row then holds nearly all of the hessian, and the coarse sums of the others are next to nothing.
  { name: "an outlier", size: fc.integer({ min: 100, max: 240 }), maxDepth: 4, numRuns: 30, outlier: 1e9 },
];

test.each(SCENES)(
  "with $name, splits are the best that brute force finds, and leaves have their Newton step",
  async (scene) => {
    const { maxDepth, numRuns, outlier } = scene;
    const property = fc.asyncProperty(fc.integer(), scene.size, OPTIONS, async (seed, size, options) => {
      const problem = randomProblem(seed, size);
      const { rows, gradients, hessians, categorical } = problem;
      if (outlier) {
        // These stay exact on the coarser grid.
        hessians.forEach((value, row) => (hessians[row] = Math.ceil(2 ** 16 * value) / 2 ** 16));
        hessians[0] = outlier;
        // A penalty of 0 is really half a step of that grid.
        options = { ...options, l2: options.l2 || 2 ** -10, categorySmoothing: options.categorySmoothing || 2 ** -10 };
      }
      const objective = fixedDerivatives(gradients, hessians);
      const model = await fit(rows, gradients, {
        ...options,
        objective,
        categorical,
        rounds: 1,
        learningRate: 1,
        maxDepth,
        threads: 2,
      });
      const [tree] = model.data.trees;
      const reference = bruteForce(problem, options);
      const encoded = (row, feature) => {
        const [value, { labels }] = [rows[row][feature], model.data.schema.features[feature]];
        return labels && !Number.isNaN(value) ? labels.indexOf(value) : value;
      };

      (function check(node, members, depth) {
        if (tree.feature[node] === LEAF) {
          expect(tree.value[node]).toBeCloseTo(reference.valueOf(members), 8);
          if (depth < maxDepth) expect(reference.bestGain(members)).toBeLessThanOrEqual(options.minGain + 1e-8);
          return;
        }
        const isLeft = (row) => goesLeft(tree, node, encoded(row, tree.feature[node]));
        expect(tree.gain[node]).toBeCloseTo(reference.gainOf(members, isLeft), 7);
        expect(tree.gain[node]).toBeCloseTo(reference.bestGain(members), 7);
        check(tree.left[node], members.filter(isLeft), depth + 1);
        check(
          tree.right[node],
          members.filter((row) => !isLeft(row)),
          depth + 1,
        );
      })(0, range(rows.length), 0);
    });
    await fc.assert(property, { seed: 1, numRuns });
  },
);

test("leaf-wise growth takes the splits that gain most", async () => {
  const { rows, gradients, categorical } = randomProblem(5, 200);
  const grow = async (options) => (await fit(rows, gradients, { categorical, rounds: 1, ...options })).data.trees[0];
  const full = await grow({ maxDepth: 0 });
  const frontier = [0];
  const expected = range(6, () => {
    frontier.sort((a, b) => full.gain[a] - full.gain[b]);
    const node = frontier.pop();
    frontier.push(full.left[node], full.right[node]);
    return full.gain[node];
  });
  const { gain } = await grow({ growth: "leafwise", maxLeaves: 7 });
  expect([...gain].filter(Boolean).sort()).toEqual(expected.sort());
});
