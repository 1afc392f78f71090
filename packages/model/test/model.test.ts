import { applyTransform, createModel, matrix, toTable } from "@boostwood/model";
import { describe, expect, test } from "vitest";
import { formsOf } from "./forms.js";
import { randomModel, randomRows, referenceMargins } from "./random-models.js";

function stump(feature, rule, [left, right]) {
  return {
    output: 0,
    width: 1,
    feature: Int32Array.of(feature, -1, -1),
    threshold: Float64Array.of(rule.threshold ?? 0, 0, 0),
    missingLeft: Uint8Array.of(rule.missingLeft ?? 0, 0, 0),
    left: Int32Array.of(1, -1, -1),
    right: Int32Array.of(2, -1, -1),
    categories: rule.codes && new Map([[0, Int32Array.from(rule.codes)]]),
    value: Float64Array.of(0, left, right),
    cover: Float64Array.of(2, 1, 1),
    gain: new Float64Array(3),
  };
}

const features = [
  { name: "age", type: "number" },
  { name: "home_city", type: "category", labels: ["Lima", "Oslo"] },
];
const data = {
  schema: { features, named: true, absent: "zero" },
  intercept: Float64Array.of(0),
  transform: { type: "sigmoid", scale: 1 },
  classes: ["stays", "leaves"],
  trees: [stump(0, { threshold: 30 }, [-1, 1]), stump(1, { codes: [1], missingLeft: 1 }, [0.25, 0.5])],
  roundEnds: [1, 2],
  training: {},
};
const model = createModel(data);
const withSchema = (change) => createModel({ ...data, schema: { ...data.schema, ...change } });

describe.each([1, 40])("a batch of %i of each row", (copies) => {
  const repeat = (rows) => Array.from({ length: copies }, () => rows).flat();
  const expectMargins = (actual, expected) => expect([...actual]).toEqual(repeat(expected));

  test("matches columns by name, ignores others, and takes an unseen category for missing", () => {
    const rows = repeat([
      Object.freeze({ home_city: "Lima", note: "x", age: 30 }),
      { age: 30.000001, home_city: "Oslo" },
      { age: "29", home_city: "Quito" },
      { home_city: null },
    ]);
    for (const form of [rows, toTable(rows)]) expectMargins(model.predictMargin(form), [-0.5, 1.25, -0.75, 1.25]);
    expect(model.classify(rows)).toEqual(repeat(["stays", "leaves", "stays", "leaves"]));
  });

  test("names an absent column and its likely misspelling", () => {
    const rows = repeat([{ age: 1, "Home City": "Lima" }]);
    const message = 'The data has no column "home_city". Did you mean "Home City"?';
    expect(() => model.predict(rows)).toThrow(message);
    expect(() => model.predict(toTable(rows))).toThrow(message);
    expect(() => model.predictOne(rows[0])).toThrow(message);
  });

  test("takes spaces for underscores where the model's library did", () => {
    const rows = repeat([{ age: 1, "home city": "Lima" }, { "home city": "Lima" }]);
    for (const form of [rows, toTable(rows)])
      expectMargins(withSchema({ underscored: true }).predictMargin(form), [-0.5, 1.5]);
  });

  test("needs the exact width of rows without names", () => {
    expect(() => model.predict(repeat([[1, "Lima", 3]]))).toThrow("needs 2 values in a row, not 3");
    expect(() => model.predict(matrix(repeat([1]), { columns: 1 }))).toThrow("needs 2 values in a row, not 1");
    expect(() => model.predict([...repeat([[1, "Lima"]]), [1]])).toThrow(`Row ${copies} has 1 values`);
    const skipping = withSchema({ named: false, skipped: [1] });
    expectMargins(skipping.predictMargin(repeat([[1, "id", "Lima"]])), [-0.5]);
    expectMargins(skipping.predictMargin(repeat([[1, "Lima"]])), [-0.5]);
    expectMargins(withSchema({ named: false }).predictMargin(toTable(repeat([{ a: 1, b: "Lima" }]))), [-0.5]);
  });

  test("names the cell that is no number, and works afterwards", () => {
    const good = repeat([{ age: 1, home_city: "Lima" }]);
    const rows = [...good, { age: "old", home_city: "Lima" }];
    expect(() => model.predict(rows)).toThrow(
      `Column "age" has "old" in row ${copies}, but the model needs a number there.`,
    );
    expectMargins(model.predictMargin(good), [-0.5]);
  });

  test("reads getters, even one that predicts", () => {
    const other = createModel(randomModel(1));
    const otherRows = randomRows(1, 50, 16);
    class Customer {
      home_city = "Oslo";
      get age() {
        return other.predict(otherRows).length;
      }
    }
    expectMargins(model.predictMargin(repeat([new Customer()])), [1.25]);
  });

  test("adds offsets", () => {
    expectMargins(model.predict(repeat([[1, "Lima"]]), { offsets: repeat([0.5]) }), [0.5]);
  });
});

test("no rows give no predictions", () => {
  for (const empty of [[], matrix([], { columns: 2 })]) {
    expect(model.predict(empty)).toEqual(new Float64Array(0));
    expect(model.classify(empty)).toEqual([]);
    expect(model.predictLeaves(empty)).toEqual(new Int32Array(0));
  }
});

test("predictOne can be handed to map, and its arrays are the caller's own", () => {
  expect(
    [
      [1, "Lima"],
      [99, null],
    ].map(model.predictOne),
  ).toEqual([0.5, -1.25].map((x) => expect.closeTo(1 / (1 + Math.exp(x)), 15)));
  const several = randomModel(2, { outputs: 3 });
  const rows = randomRows(2, 2, 16);
  expect(rows.map(createModel(several).predictOne).flatMap((row) => [...row])).toEqual([
    ...referenceMargins(several, rows),
  ]);
});

test.each([
  [() => model.predict([], { round: 1 }), 'no option "round". Did you mean "rounds"?'],
  [() => model.predict([], { rounds: 3 }), "from 0 to 2, not 3"],
  [() => model.predictOne([1, "Lima"], { rounds: 0.5 }), "from 0 to 2, not 0.5"],
  [() => model.predict([[1, "Lima"]], { offsets: [] }), '"offsets" must have 1 values'],
  [() => model.predict([[1, "Lima"]], { offsets: [null] }), "offsets[0] must be a finite number, not null"],
  [() => model.predict({ age: 1 }), "Data must be a table, a matrix, or an array of records or arrays"],
  [() => model.predictOne(null), "A row must be a record or an array, not null"],
  [() => createModel({ ...data, classes: undefined }).classify([]), "has no classes"],
])("bad call %# is refused", (call, message) => {
  expect(call).toThrow(message);
});

describe("a linear model", () => {
  const linear = createModel({
    schema: {
      features: [
        { name: "f0", type: "number" },
        { name: "f1", type: "category", labels: [0, 5] },
        { name: "f2", type: "number" },
      ],
      named: false,
      absent: "zero",
    },
    intercept: Float64Array.of(0.5, 0),
    transform: { type: "identity" },
    trees: [],
    roundEnds: [],
    linear: {
      starts: Int32Array.of(0, 1, 3, 4),
      weights: Float64Array.of(2, -2, 10, 0, 20, 0, 3, 1),
      missing: Float64Array.of(100, 0, 0, 0, 0, 0),
    },
    training: {},
  });

  test.each(
    Object.entries(
      formsOf([
        [1, 0, 0],
        [NaN, 5, 2],
        [0, 7, NaN],
      ]),
    ),
  )("predicts %s", (_, rows) => {
    expect([...linear.predict(rows)]).toEqual([12.5, -2, 126.5, 2, 0.5, 0]);
  });

  test.each(
    Object.entries(
      formsOf([
        [0, 0, 0],
        [0, 0, -Infinity],
      ]),
    ),
  )("refuses infinity in %s", (_, rows) => {
    expect(() => linear.predict(rows)).toThrow(
      'Column "f2" has -Infinity in row 1, but a linear model needs finite numbers',
    );
  });

  test("leaves out crosses that it has no terms for", () => {
    const crosses = [{ features: [1], combinations: Int32Array.of(0, 1) }];
    const crossed = createModel({ ...linear.data, schema: { ...linear.data.schema, crosses } });
    for (const rows of Object.values(
      formsOf([
        [1, 5, 0],
        [0, 0, 2],
      ]),
    ))
      expect(crossed.predict(rows)).toEqual(linear.predict(rows));
  });

  test("has no first rounds", () => {
    expect(() => linear.predict([], { rounds: 0 })).toThrow("does not apply to a linear model");
  });
});

test.each([
  [{ type: "sigmoid", scale: 2 }, [-1000, Math.log(3) / 2, 1000], [0, 0.75, 1]],
  [{ type: "softmax" }, [1000, -1000, 1000, 0, 0, Math.LN2], [0.5, 0, 0.5, 0.25, 0.25, 0.5]],
  [{ type: "exp" }, [0, Math.LN2, -1000], [1, 2, 0]],
  [{ type: "softplus" }, [-1000, 0, 1000], [0, Math.LN2, 1000]],
  [{ type: "step" }, [-1, 0, 1e-9], [0, 0, 1]],
  [{ type: "signedSquare" }, [-3, 0, 2], [-9, 0, 4]],
  [{ type: "sorted" }, [3, 1, 2, 0, 9, -1], [1, 2, 3, -1, 0, 9]],
  [{ type: "cumulativeSoftplus" }, [-5, 100, -100], [-5, 95.000001, 95.000002]],
])("the transform %j", (transform, margins, expected) => {
  expect([...applyTransform(transform, Float64Array.from(margins), 3)]).toEqual(
    expected.map((value) => expect.closeTo(value, 12)),
  );
});
