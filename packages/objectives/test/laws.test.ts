import { describe, expect, test } from "vitest";
import * as api from "../src/index.js";
import { column, derivativesOf, largestGap, seededRandom, targetsOf } from "./support.js";

const { checkDerivatives, objectiveFactories, resolveMetric, resolveObjective } = api;

const specs = [
  ...Object.keys(objectiveFactories).map((name) => ({ name })),
  { name: "squared", sqrt: true },
  { name: "absolute", smooth: true },
  { name: "squaredLog", link: "identity" },
  { name: "logistic", sigmoid: 1.7, scalePosWeight: 3 },
  { name: "oneVsAll", sigmoid: 0.5, scalePosWeight: 2 },
  { name: "softmax", hessianFactor: "friedman" },
  { name: "quantile", alpha: [0.1, 0.5, 0.8] },
  { name: "expectile", alpha: [0.2, 0.9] },
  { name: "huber", delta: 0.4 },
  { name: "pseudoHuber", delta: 0.6, newton: true },
  { name: "fair", scale: 2, newton: true },
  { name: "tweedie", power: 1 },
  { name: "tweedie", power: 1.9 },
  { name: "aft", scale: 0.6 },
  { name: "aft", distribution: "logistic", scale: 1.4 },
  { name: "aft", distribution: "extreme", scale: 0.8 },
];

function sample(objective, rows, seed = 1) {
  const random = seededRandom(seed);
  const weights = column(rows, () => 0.2 + random());
  const groupStarts = Int32Array.from({ length: Math.ceil(rows / 13) + 1 }, (_, group) => Math.min(13 * group, rows));
  const [labelAt, more] = {
    regression: [() => 0.2 + 3 * random() ** 2],
    probability: [random],
    binary: [() => Number(random() < 0.3), { classes: [0, 1] }],
    multiclass: [() => Math.floor(3 * random() ** 2), { classes: [0, 1, 2] }],
    ranking: [() => Math.floor(4 * random()), { groupStarts }],
    survival: [() => Math.ceil(20 * random()) * (random() < 0.3 ? -1 : 1)],
  }[objective.task];
  const targets = targetsOf(column(rows, labelAt), { weights, ...more });
  return { targets, margins: column(rows * objective.outputs(targets), () => 2 * random() - 0.5) };
}

describe.each(specs.map((spec) => [JSON.stringify(spec), resolveObjective(spec)]))("%s", (_, objective) => {
  // The ranking objectives have no loss of their own; ranking.test.ts gives the checker one.
  test.runIf(objective.loss)("has the derivatives of its loss", async () => {
    expect((await checkDerivatives(objective)).gradient).toBeLessThan(1e-5);
  });

  test("comes back from its spec, and its metric from its name", () => {
    expect(resolveObjective(JSON.parse(JSON.stringify(objective.spec))).spec).toEqual(objective.spec);
    expect(resolveMetric(objective.metric.name).name).toBe(objective.metric.name);
  });

  test("gives the same bits on any number of threads", async () => {
    const { targets, margins } = sample(objective, 33_003);
    const [one, three] = await Promise.all(
      [1, 3].map((threads) => derivativesOf(objective, targets, margins, threads)),
    );
    expect(largestGap(three.gradients, one.gradients) + largestGap(three.hessians, one.hessians)).toBe(0);
  });

  test.each([1, 2, 3, 5, 259])("scales with the weights, on %i rows", async (rows) => {
    const { targets, margins } = sample(objective, rows);
    const plain = await derivativesOf(objective, { ...targets, weights: undefined }, margins);
    const weighted = await derivativesOf(objective, { ...targets, weights: column(rows, () => 4) }, margins);
    for (const kind of ["gradients", "hessians"]) {
      expect(
        largestGap(
          weighted[kind],
          plain[kind].map((value) => 4 * value),
        ),
      ).toBeLessThan(1e-9);
    }
  });

  test("stays finite at margins of ±1000", async () => {
    const { targets, margins } = sample(objective, 101);
    const extreme = margins.map((margin) => Math.sign(margin - 0.5) * 1000);
    const { gradients, hessians } = await derivativesOf(objective, targets, extreme);
    expect(gradients.every(Number.isFinite)).toBe(true);
    expect(hessians.every((hessian) => hessian >= 0 && hessian < Infinity)).toBe(true);
  });

  const { name, link } = objective.spec;
  const startsAtOptimum =
    !["hinge", "huber", "pseudoHuber", "fair", "aft", "cox"].includes(name) && link !== "identity";
  test.runIf(startsAtOptimum && objective.loss).each([false, true])(
    "starts at the best constant (offsets: %s)",
    (on) => {
      const { targets: plain, margins } = sample(objective, 400);
      const targets = { ...plain, offsets: on ? margins : undefined };
      const intercept = objective.intercept(targets);
      const lossAt = (constants) =>
        objective.loss(
          margins.map((offset, cell) => constants[Math.floor(cell / 400)] + (on ? offset : 0)),
          targets,
        );
      intercept.forEach((value, output) => {
        for (const step of [-0.05, 0.05])
          expect(lossAt(intercept.with(output, value + step))).toBeGreaterThan(lossAt(intercept));
      });
    },
  );

  test("refuses a setting that it does not have", () => {
    expect(() => resolveObjective({ ...objective.spec, alhpa: 1 })).toThrow(/Unknown option "alhpa"/);
  });
});

test.each([{ name: "poisson", maxDeltaStep: 0 }, { name: "gamma" }, { name: "tweedie" }])(
  "$name has its true hessians while steps are moderate",
  async (spec) => {
    const errors = await checkDerivatives({ ...resolveObjective(spec), approximateHessian: false });
    expect(errors.hessian).toBeLessThan(1e-5);
  },
);

test.each([
  [2, 2],
  ["friedman", 1.5],
])("softmax's hessianFactor %s scales only the hessians", async (hessianFactor, factor) => {
  const { targets, margins } = sample(api.softmax(), 50);
  const plain = await derivativesOf(api.softmax(), targets, margins);
  const scaled = await derivativesOf(api.softmax({ hessianFactor }), targets, margins);
  expect(scaled.gradients).toEqual(plain.gradients);
  expect(
    largestGap(
      scaled.hessians,
      plain.hessians.map((hessian) => factor * hessian),
    ),
  ).toBeLessThan(1e-7);
});

test("logistic gradients are right to float32 precision, however small", async () => {
  const margins = column(701, (index) => (index - 350) / 10);
  const { gradients } = await derivativesOf(api.logistic(), targetsOf(margins.map(() => 1)), margins);
  const ratios = gradients.map((gradient, row) => -gradient * (1 + Math.exp(margins[row])));
  expect(
    largestGap(
      ratios,
      margins.map(() => 1),
    ),
  ).toBeLessThan(5e-6);
});

describe.each(["normal", "logistic", "extreme"])("aft with %s noise", (distribution) => {
  const lower = [1, 0, 2, 0.5, 0, 3, 1.5, 0];
  const upper = [1, 2, Infinity, 4, 0.2, 3.1, Infinity, Infinity];
  const targets = targetsOf([...lower, ...upper], { labelColumns: 2 });

  test.each([-4, -1, 0.4, 3, 6])(
    "has the right derivatives for every kind of censoring at margin %d",
    async (margin) => {
      const errors = await checkDerivatives(api.aft({ distribution }), { targets, margins: lower.map(() => margin) });
      expect(errors.hessian).toBeLessThan(1e-4);
    },
  );

  test("gives intervals that cover the line a total probability of 1", () => {
    const edges = [0, 0.1, 0.9, 2, 30, Infinity];
    const probability = (index) =>
      Math.exp(
        -api
          .aft({ distribution })
          .loss(Float64Array.of(0.3), targetsOf(edges.slice(index, index + 2), { labelColumns: 2 })),
      );
    expect([0, 1, 2, 3, 4].map(probability).reduce((total, part) => total + part)).toBeCloseTo(1, 7);
  });

  test("still pulls a margin that is far off", async () => {
    const far = targetsOf([5, 0, 2, 2, Infinity, 5, 3, 3], { labelColumns: 2 });
    const { gradients } = await derivativesOf(api.aft({ distribution }), far, [-300, 300, -300, 300]);
    expect([...gradients].map(Math.sign)).toEqual([-1, 1, -1, 1]);
  });
});
