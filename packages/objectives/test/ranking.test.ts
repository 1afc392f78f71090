import { expect, test } from "vitest";
import { checkDerivatives, lambdaRank, pairwise } from "../src/index.js";
import { column, derivativesOf, largestGap, seededRandom, targetsOf } from "./support.js";

/** Every pair that counts, group by group, with its weight. */
function pairsOf({ name, truncation, gain }, { labels, groupStarts }, margins) {
  const worth = (row) => (gain === "linear" ? labels[row] : 2 ** labels[row] - 1);
  const discount = (rank) => 1 / Math.log2(2 + rank);
  return [...groupStarts.slice(1)].map((end, group) => {
    const rows = Array.from({ length: end - groupStarts[group] }, (_, index) => groupStarts[group] + index);
    const best = rows
      .map(worth)
      .sort((a, b) => b - a)
      .slice(0, truncation);
    const ideal = best.reduce((total, value, rank) => total + value * discount(rank), 0);
    rows.sort((a, b) => margins[b] - margins[a]);
    return rows.slice(0, truncation).flatMap((top, rank) =>
      rows.flatMap((other, otherRank) => {
        if (otherRank <= rank || labels[top] === labels[other]) return [];
        const [better, worse] = labels[top] > labels[other] ? [top, other] : [other, top];
        const change = ((worth(better) - worth(worse)) * (discount(rank) - discount(otherRank))) / ideal;
        return {
          better,
          worse,
          weight: name === "pairwise" ? 1 : change,
          allTied: margins[rows[0]] === margins[rows.at(-1)],
        };
      }),
    );
  });
}

function plainDerivatives(spec, targets, margins) {
  const [gradients, hessians] = [0, 1].map(() => new Float64Array(targets.rows));
  for (const pairs of pairsOf(spec, targets, margins)) {
    const pushes = pairs.map(({ better, worse, weight, allTied }) => {
      const gap = margins[better] - margins[worse];
      const p = 1 / (1 + Math.exp(spec.sigmoid * gap));
      const push = (spec.sigmoid * p * weight) / (spec.normalizeGaps && !allTied ? 0.01 + Math.abs(gap) : 1);
      return { better, worse, push, curvature: push * (1 - p) * spec.sigmoid * spec.hessianFactor };
    });
    const total = 2 * pushes.reduce((sum, { push }) => sum + push, 0);
    const factor = spec.normalize ? Math.log2(1 + total) / total : 1;
    for (const { better, worse, push, curvature } of pushes) {
      gradients[better] -= factor * push;
      gradients[worse] += factor * push;
      hessians[better] += factor * curvature;
      hessians[worse] += factor * curvature;
    }
  }
  return { gradients, hessians };
}

test.each([
  lambdaRank(),
  lambdaRank({ truncation: 3, sigmoid: 2, hessianFactor: 2, gain: "linear" }),
  lambdaRank({ normalize: false, normalizeGaps: false }),
  pairwise(),
  pairwise({ truncation: 5, normalize: false }),
])("$spec.name agrees with a loop over pairs (%#)", async (objective) => {
  const random = seededRandom(3);
  const groupStarts = Int32Array.of(0, 1, 3, 7, 12, 21, 90, 107);
  const targets = targetsOf(
    column(107, () => Math.floor(5 * random() ** 2)),
    { groupStarts },
  );
  for (const levels of [1, 4, 1e6]) {
    const margins = column(107, () => (6 * Math.floor(levels * random())) / levels);
    const actual = await derivativesOf(objective, targets, margins);
    const expected = plainDerivatives(objective.spec, targets, margins);
    for (const kind of ["gradients", "hessians"]) {
      expect(largestGap(actual[kind], expected[kind])).toBeLessThan(2e-5 * Math.max(...expected[kind]));
    }
  }
});

test.each([lambdaRank, pairwise])(
  "without normalising, the lambdas are the derivatives of a loss (%#)",
  async (factory) => {
    const objective = factory({ normalize: false, normalizeGaps: false });
    const loss = (margins, targets) =>
      pairsOf(objective.spec, targets, margins)
        .flat()
        .reduce(
          (total, { better, worse, weight }) => total + weight * Math.log1p(Math.exp(margins[worse] - margins[better])),
          0,
        );
    expect((await checkDerivatives({ ...objective, loss })).hessian).toBeLessThan(1e-4);
  },
);

test.each([lambdaRank, pairwise])("groups of one row or of equal labels have no gradient (%#)", async (factory) => {
  const targets = targetsOf([3, 2, 2, 2, 0, 0], { groupStarts: Int32Array.of(0, 1, 4, 6) });
  const { gradients, hessians } = await derivativesOf(factory(), targets, [1, 2, 3, 4, 5, 6]);
  expect([...gradients, ...hessians].every((value) => value === 0)).toBe(true);
});
