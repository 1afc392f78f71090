// The linear booster with the built-in objectives, which its own package may not import.
import { coefficients, evaluate, explain, loadModel, matrix, saveModel, sparseMatrix, train } from "boostwood";
import { seededRandom } from "@boostwood/core";
import { describe, expect, test } from "vitest";

const random = seededRandom(11);
const noise = () => random() + random() + random() - 1.5;
const range = (length, valueAt) => Array.from({ length }, (_, index) => valueAt(index));
const fit = (data, options) => train(data, { booster: "gblinear", rounds: 1000, threads: 1, ...options });
const weightsOf = (model) => coefficients(model).terms.map(({ weights }) => weights[0]);
const largestGap = (a, b) => a.reduce((gap, value, index) => Math.max(gap, Math.abs(value - b[index])), 0);

/** Correlated columns, far from centred, and one that is mostly zeros. */
const rows = range(301, () => {
  const shared = noise();
  return [5 + shared + noise(), 100 * (shared + noise()) - 4000, random() < 0.1 ? 1 + random() : 0, noise()];
});
const signal = rows.map(([a, b, c]) => a - 5 - (b + 4000) / 200 + c);
const labels = signal.map((value) => value + noise());
const classes = signal.map((value) => Number(value + 2 * noise() > 0));

/** The slope of the mean loss along the intercept and each weight, for a loss whose gradient is prediction - label. */
function slopesOf(model, targets, weights = targets.map(() => 1)) {
  const predictions = model.predict(rows);
  const total = weights.reduce((sum, weight) => sum + weight);
  const along = (valueAt) =>
    rows.reduce((sum, row, index) => sum + weights[index] * (predictions[index] - targets[index]) * valueAt(row), 0);
  return [() => 1, ...range(4, (column) => (row) => row[column])].map((valueAt) => along(valueAt) / total);
}

function toSparse(dense, absent) {
  const stored = dense.map((row) =>
    [...row.entries()].filter(([, value]) => (absent === "zero" ? value !== 0 : !Number.isNaN(value))),
  );
  const rowStarts = [0];
  for (const entries of stored) rowStarts.push(rowStarts.at(-1) + entries.length);
  const [indices, values] = [0, 1].map((part) => stored.flat().map((entry) => entry[part]));
  return sparseMatrix({ rowStarts, indices, values, columns: dense[0].length, absent });
}

describe("the optimum", () => {
  test.each(["cyclic", "shuffle", "random", "greedy", "thrifty"])("is reached in %s order", async (featureSelector) => {
    const model = await fit(rows, { labels, featureSelector, tolerance: 1e-7 });
    expect(largestGap(slopesOf(model, labels), [0, 0, 0, 0, 0])).toBeLessThan(1e-4);
    expect(model.rounds).toBeLessThan(100);
  });

  test.each([
    ["squared", labels],
    ["logistic", classes],
    ["poisson", signal.map((value) => Math.floor(2 * random() * Math.exp(value)))],
  ])("of a weighted elastic net on the %s loss meets its optimality conditions", async (objective, targets) => {
    const [l1, l2, weights] = [0.02, 0.1, range(rows.length, () => 0.1 + random())];
    const model = await fit(rows, { labels: targets, objective, weights, l1, l2, rounds: 200, tolerance: 0 });
    const [bias, ...slopes] = slopesOf(model, targets, weights);
    expect(bias).toBeCloseTo(0, 6);
    weightsOf(model).forEach((weight, column) => {
      if (weight === 0) expect(Math.abs(slopes[column])).toBeLessThanOrEqual(l1);
      else expect(slopes[column] + l2 * weight + l1 * Math.sign(weight)).toBeCloseTo(0, 3);
    });
  });

  test("has exact zeros under L1", async () => {
    expect(weightsOf(await fit(rows, { labels, l1: 0.06 })).map(Math.sign)).toEqual([1, -1, 1, 0]);
  });

  test("of softmax on two classes is that of logistic regression, though its Newton steps overshoot", async () => {
    const binary = (await fit(rows, { labels: classes, objective: "logistic" })).predict(rows);
    const both = (await fit(rows, { labels: classes, objective: "softmax" })).predict(rows);
    expect(
      largestGap(
        binary,
        range(rows.length, (row) => both[2 * row + 1]),
      ),
    ).toBeLessThan(1e-4);
  });

  test.each([1e-9, 1, 1e6])("of the absolute error is reached on labels of size %d", async (scale) => {
    const spoiled = signal.map((value, row) => scale * (value + (row % 10 === 0 ? 50 : noise() / 10)));
    const predictions = (await fit(rows, { labels: spoiled, objective: "absolute" })).predict(rows);
    expect(
      largestGap(
        signal,
        predictions.map((value) => value / scale),
      ),
    ).toBeLessThan(0.1);
  });

  test("is the same for a continued model, whose penalties count its earlier weights", async () => {
    const options = { labels, l1: 0.02, l2: 0.3, tolerance: 1e-10 };
    const initialModel = await fit(rows, { ...options, rounds: 1 });
    const [whole, continued] = [await fit(rows, options), await fit(rows, { ...options, initialModel })];
    expect(largestGap(whole.predict(rows), continued.predict(rows))).toBeLessThan(1e-6);
  });

  test("ranks the rows of a query", async () => {
    const grades = signal.map((value) => Math.min(Math.max(Math.round(value + 1), 0), 3));
    const options = { labels: grades, groups: range(rows.length, (row) => row >> 4) };
    const model = await fit(rows, { ...options, objective: "lambdaRank", rounds: 50 });
    expect(evaluate(model, rows, options)["ndcg@10"]).toBeGreaterThan(0.99);
  });
});

describe("inputs", () => {
  const gappy = rows.map((row) => row.map((value, column) => (random() < [0.2, 0, 0.05, 0.9][column] ? NaN : value)));

  test.each([{}, { center: false, imputeMissing: false }, { imputeMissing: false }])(
    "give one model whether dense or sparse (%j)",
    async (settings) => {
      const options = { labels, ...settings, rounds: 20, tolerance: 0 };
      const expected = (await fit(gappy, options)).predict(gappy);
      for (const data of [
        matrix(Float64Array.from(gappy.flat()), { columns: 4 }),
        toSparse(gappy, "zero"),
        toSparse(gappy, "missing"),
      ]) {
        expect(largestGap((await fit(data, options)).predict(data), expected)).toBeLessThan(1e-6);
      }
    },
  );

  test("count a missing number as its column's mean, or as 0", async () => {
    const known = range(4, (column) => gappy.map((row) => row[column]).filter((value) => !Number.isNaN(value)));
    const means = known.map((values) => values.reduce((sum, value) => sum + value) / values.length);
    for (const [imputeMissing, fills] of [
      [true, means],
      [false, [0, 0, 0, 0]],
    ]) {
      const filled = gappy.map((row) => row.map((value, column) => (Number.isNaN(value) ? fills[column] : value)));
      const expected = (await fit(filled, { labels })).predict(filled);
      expect(largestGap((await fit(gappy, { labels, imputeMissing })).predict(gappy), expected)).toBeLessThan(1e-6);
    }
  });

  const effects = { Oslo: 1, Lima: 4, Pune: -2 };
  const records = range(90, (row) => ({ city: Object.keys(effects)[row % 3], size: random() }));
  const prices = records.map(({ city, size }) => effects[city] + 2 * size);

  test("have a readable weight for each category, and an unseen one is average", async () => {
    const model = await fit(records, { labels: prices, tolerance: 1e-12 });
    const { intercept, terms } = coefficients(model);
    for (const { feature, category, weights } of terms) {
      if (feature === "size") expect(weights[0]).toBeCloseTo(2, 5);
      else expect(intercept[0] + weights[0]).toBeCloseTo(effects[category], 5);
    }
    expect(terms).toHaveLength(4);
    expect(model.predictOne({ city: "Bern", size: 0 })).toBeCloseTo(1, 5);
  });

  test("treat a category that is missing in training as one of its own", async () => {
    const hidden = records.map((record) => (record.city === "Lima" ? { ...record, city: null } : record));
    expect(largestGap((await fit(hidden, { labels: prices })).predict(hidden), prices)).toBeLessThan(1e-4);
  });

  test.each([1e-9, 1e30])("with labels times %d give predictions times that", async (scale) => {
    const scaled = await fit(rows, { labels: labels.map((label) => label * scale) });
    const plain = await fit(rows, { labels });
    expect(
      largestGap(
        plain.predict(rows),
        scaled.predict(rows).map((value) => value / scale),
      ),
    ).toBeLessThan(1e-6);
  });

  test("keep the spread of timestamps, of tiny values and of labels near 1e9", async () => {
    const data = range(50, (row) => [1.7e12 + row, 1e-20 * (row % 7)]);
    const targets = range(50, (row) => 1e9 + row / 8 + (row % 7));
    expect(
      largestGap((await fit(data, { labels: targets, objective: "squared" })).predict(data), targets),
    ).toBeLessThan(1e-3);
  });

  test("give constant and empty columns no weight, and one row a constant", async () => {
    const padded = rows.map(([a]) => [0.1, NaN, 0, a]);
    expect(weightsOf(await fit(padded, { labels })).slice(0, 3)).toEqual([0, 0, 0]);
    expect((await fit([[1, 2]], { labels: [3.5] })).predictOne([7, 9])).toBe(3.5);
  });

  test("are not changed by the scale of the weights, or by rows of weight 0", async () => {
    const weights = [...rows.map(() => 1e-6), 0];
    const model = await fit([...rows, [1e9, 0, 0, 0]], { labels: [...labels, 5], weights, l2: 0.1 });
    expect(largestGap(model.predict(rows), (await fit(rows, { labels, l2: 0.1 })).predict(rows))).toBeLessThan(1e-6);
  });

  test("that separate the classes give finite weights", async () => {
    const separated = signal.map((value) => Number(value > 0));
    const model = await fit(rows, { labels: separated, tolerance: 0 });
    expect(model.classify(rows)).toEqual(separated);
    expect(weightsOf(model).every(Number.isFinite)).toBe(true);
  });

  test.each([Infinity, -1e308])("with the value %d are refused by column", async (value) => {
    await expect(fit([{ age: 1 }, { age: value }], { labels: [1.5, 2] })).rejects.toThrow(
      /column "age" has .* linear model/,
    );
  });
});

describe("a run", () => {
  test.each([1, 2, 3])("with %i outputs gives the same bytes on any number of threads", async (outputs) => {
    const data = range(70_001, () => [noise(), random() < 0.1 ? 1 : 0, 3 + noise(), noise()]);
    const targets = range(outputs, (output) => data.map((row) => row[output] + noise()));
    const options = { labels: targets, rounds: 4, l1: 0.001, featureSelector: "shuffle" };
    const files = [];
    for (const threads of [1, 2, 4]) files.push(saveModel(await fit(data, { ...options, threads })));
    expect(files).toEqual([files[0], files[0], files[0]]);
  });

  test("stops early, with the best round's weights", async () => {
    const wide = range(140, () => range(60, noise));
    const targets = wide.map(([a]) => a + noise());
    const held = { data: wide.slice(70), labels: targets.slice(70) };
    const options = { labels: targets.slice(0, 70), learningRate: 0.05, validation: held, earlyStopping: 5 };
    const model = await fit(wide.slice(0, 70), options);
    const { values } = model.data.training.history[0];
    expect(values).toHaveLength(model.rounds + 5);
    expect(evaluate(model, held.data, { labels: held.labels }).rmse).toBeCloseTo(Math.min(...values), 6);
  });

  test.each([{}, { imputeMissing: false }, { objective: "softmax" }])(
    "scores validation rows as the finished model does, with missing values and unseen categories (%j)",
    async (settings) => {
      const recordsWith = (kinds) =>
        rows.map(([a, b, c], row) => ({ a: row % 5 ? a : null, b, c, kind: kinds[row % kinds.length] }));
      const data = recordsWith(["a", "b", "new", null, "c", "a", "b"]).map((row, index) => ({
        ...row,
        b: index % 9 ? row.b : null,
      }));
      const model = await fit(recordsWith(["a", "a", "b", "c", "d", "e"]), {
        ...settings,
        labels: classes,
        validation: { data, labels: classes },
      });
      const { logloss } = evaluate(model, data, { labels: classes });
      expect(model.data.training.history[0].values.at(-1) / logloss).toBeCloseTo(1, 5);
    },
  );

  test("gives a model that survives saving, and whose SHAP values average zero", async () => {
    const gappy = rows.map((row, index) => ({ size: index % 5 ? row[0] : null, kind: [null, "a", "b"][index % 3] }));
    const model = loadModel(saveModel(await fit(gappy, { labels })));
    const values = explain(model, gappy);
    for (const feature of [0, 1]) {
      expect(range(gappy.length, (row) => values[3 * row + feature]).reduce((sum, value) => sum + value)).toBeCloseTo(
        0,
        9,
      );
    }
  });

  test.each([
    [{ maxDepth: 3 }, /"maxDepth" is for the booster "gbtree"/],
    [{ booster: "gbtree", center: false }, /"center" is for the booster "gblinear"/],
    [{ topFeatures: 2 }, /"topFeatures" applies only with "featureSelector"/],
    [{ learningRate: 2 }, /"learningRate"/],
  ])("refuses %j", async (options, message) => {
    await expect(fit(rows, { labels, ...options })).rejects.toThrow(message);
  });
});
