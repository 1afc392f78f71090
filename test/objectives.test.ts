// The objectives in whole training runs.
import {
  checkDerivatives,
  defineObjective,
  evaluate,
  loadModel,
  objectiveFactories,
  saveModel,
  train,
} from "boostwood";
import { seededRandom } from "@boostwood/core";
import { describe, expect, test } from "vitest";

const random = seededRandom(4);
const rows = Array.from({ length: 240 }, () => [random(), random()]);
const fit = (options) => train(rows, { rounds: 20, threads: 1, ...options });
const amounts = rows.map(([a, b]) => Math.exp(2 * a - b + random() / 2));
const bits = amounts.map((amount) => Number(amount > 3));
const grades = amounts.map((amount) => Math.min(Math.floor(amount / 2), 2));
const groups = rows.map((_, row) => row >> 4);

const TARGETS_OF_TASK = {
  regression: { labels: amounts },
  survival: { labels: amounts.map((time, row) => (row % 4 ? time : -time)) },
  binary: { labels: bits },
  probability: { labels: bits },
  multiclass: { labels: grades },
  ranking: { labels: grades, groups },
};

describe.each(["gbtree", "gblinear"])("%s", (booster) => {
  test.each(Object.keys(objectiveFactories))("learns %s, and the model survives saving", async (objective) => {
    const { task, metric } = objectiveFactories[objective]();
    const targets = TARGETS_OF_TASK[task];
    const [before, after] = await Promise.all([0, 20].map((rounds) => fit({ ...targets, booster, objective, rounds })));
    const [start, end] = [before, after].map((model) => evaluate(model, rows, targets)[metric.name]);
    expect(metric.direction === "minimize" ? start - end : end - start).toBeGreaterThan(0.05);
    expect(loadModel(saveModel(after)).predict(rows)).toEqual(after.predict(rows));
  });

  test("gives one model for the labels {0, 1} and {-1, +1}", async () => {
    const signed = await fit({ booster, labels: bits.map((bit) => 2 * bit - 1) });
    expect(signed.predict(rows)).toEqual((await fit({ booster, labels: bits })).predict(rows));
    expect(signed.classes).toEqual([-1, 1]);
  });

  test("fits several targets as it fits each", async () => {
    const options = { booster, objective: "squared", rounds: 3 };
    const both = (await fit({ ...options, labels: [bits, amounts] })).predict(rows);
    const second = (await fit({ ...options, labels: amounts })).predict(rows);
    second.forEach((value, row) => expect(both[2 * row + 1]).toBeCloseTo(value, 9));
  });

  test("predicts quantiles that never cross and that hold their share of the labels", async () => {
    const alpha = [0.2, 0.5, 0.52, 0.9];
    const model = await fit({ booster, labels: amounts, objective: { name: "quantile", alpha }, rounds: 60 });
    const predictions = rows.map((row) => model.predictOne(row));
    for (const levels of predictions) expect(levels).toEqual(levels.toSorted());
    alpha.forEach((level, output) => {
      const below = amounts.filter((amount, row) => amount < predictions[row][output]).length;
      expect(Math.abs(below / rows.length - level)).toBeLessThan(0.1);
    });
  });

  test.each([
    ["all counts 0", "poisson", rows.map(() => 0)],
    ["one huge count", "poisson", rows.map((_, row) => (row === 7 ? 1e12 : row % 3))],
    ["a constant", "gamma", rows.map(() => 3)],
    ["a constant", "absolute", rows.map(() => 3)],
    ["a single positive", "logistic", rows.map((_, row) => Number(row === 7))],
    ["no event", "cox", amounts.map((time) => -time)],
  ])("stays finite on %s with %s", async (_, objective, labels) => {
    expect((await fit({ booster, objective, labels, rounds: 200 })).predict(rows).every(Number.isFinite)).toBe(true);
  });
});

describe("a label outside the objective's range", () => {
  test.each([
    ["poisson", -1, "0 or more"],
    ["tweedie", -0.5, "0 or more"],
    ["gamma", 0, "above 0"],
    ["squaredLog", -1, "above -1"],
    ["lambdaRank", 32, "from 0 to 31"],
    ["pairwise", -1, "0 or more"],
    ["aft", 0, "times above 0"],
  ])("is refused by %s, with its row", async (objective, label, range) => {
    const labels = rows.map(([a], row) => (row === 5 ? label : a));
    const { message } = await fit({ objective, labels, groups }).catch((error) => error);
    for (const part of [objective, range, "row 5", `has ${label}`]) expect(message).toContain(part);
  });

  test.each([
    ["aft", [amounts, amounts.with(5, 0.01)], /aft objective needs .* row 5/],
    ["cox", [amounts, bits.with(5, 2)], /cox objective needs .* event flag/],
    ["logistic", rows.map(([a], row) => (row === 5 ? 2 : a)), /from 0 to 1, but .*row 5/],
    ["hinge", grades, /hinge|two classes/],
    ["lambdaRank", grades, /"groups"/],
    [{ name: "quantile", alpha: [0.1, 0.9] }, [amounts, amounts], /quantile objective takes one target column/],
  ])("is refused by %j", async (objective, labels, message) => {
    await expect(fit({ objective, labels })).rejects.toThrow(message);
  });

  test("is refused among the validation rows too", async () => {
    const validation = { data: rows, labels: amounts.with(3, -1) };
    await expect(fit({ objective: "poisson", labels: amounts, validation })).rejects.toThrow(/poisson .* row 3/);
  });
});

test.each([
  [null, /Unknown objective null/],
  ["poison", /Unknown objective "poison"/],
  [objectiveFactories.poisson, /Call it: poisson\(\)/],
  [{ name: "tweedie", power: 3 }, /"power"/],
  [{ name: "quantile", alpha: [0.9, 0.1] }, /rising order/],
])("the objective %s is refused", async (objective, message) => {
  await expect(fit({ objective, labels: amounts })).rejects.toThrow(message);
});

describe("a user's objective", () => {
  const own = { name: "own", loss: (margin, label) => (margin - label) ** 2 / 2 };

  test.each(["gbtree", "gblinear"])("gives %s the model of the built-in one that it copies", async (booster) => {
    const objective = defineObjective({ ...own, derivatives: (margin, label) => [margin - label, 1] });
    const options = { booster, labels: amounts, weights: rows.map(([a]) => 1 + a), threads: 2 };
    const expected = (await fit(options)).predict(rows);
    (await fit({ ...options, objective }))
      .predict(rows)
      .forEach((value, row) => expect(value).toBeCloseTo(expected[row], 6));
  });

  test.each([
    ["gradient", (margin, label) => [label - margin, 1]],
    ["hessian", (margin, label) => [margin - label, 2]],
  ])("fails the check with a wrong %s", async (kind, derivatives) => {
    await expect(checkDerivatives(defineObjective({ ...own, derivatives }))).rejects.toThrow(
      `own objective's ${kind} is`,
    );
  });

  test("is stopped when it returns NaN", async () => {
    const objective = defineObjective({ ...own, derivatives: () => [NaN, 1] });
    await expect(fit({ objective, labels: amounts })).rejects.toThrow(/own objective must return .* finite/);
  });
});
