import { columnNames, columnOf, encodeFeatures, inferSchema, matrix, nearestName } from "@boostwood/model";
import { rowReader, selectRows, sparseMatrix, toTable } from "@boostwood/model";
import { describe, expect, test } from "vitest";
import { formsOf, sparseOf } from "./forms.js";

function encoded(schema, data) {
  const features = encodeFeatures(schema, data);
  const read = rowReader(features);
  return Array.from({ length: features.rows }, (_, row) => [...read(row)]);
}

const column = (cells) => cells.map((x) => ({ x }));
const featureOf = (cells, choices) => inferSchema(column(cells), choices).features[0];

describe("matrices", () => {
  test("floats are shared, and other numbers converted", () => {
    const values = new Float32Array(6);
    expect(matrix(values, { columns: 3 }).values).toBe(values);
    expect(matrix([1, null, undefined, 4n], { columns: 2 })).toMatchObject({
      rows: 2,
      values: Float64Array.of(1, NaN, NaN, 4),
    });
  });

  test.each([
    [[1, 2, 3], 2, "3 values do not make whole rows of 2 columns"],
    [[1], 0.5, '"columns" must be a whole number above 0, not 0.5'],
    [[1, 2, 3, "many"], 2, 'Column "f1" has "many" in row 1'],
    [[[1], [2]], 1, 'Column "f0" has an array in row 0'],
  ])("%j in %d columns is refused", (values, columns, message) => {
    expect(() => matrix(values, { columns })).toThrow(message);
  });

  const parts = { columns: 4, rowStarts: [0, 2, 2, 3], indices: [3, 1, 0], values: [30, 10, 5] };

  test("sparse rows are sorted by column, in a copy", () => {
    const indices = Int32Array.from(parts.indices);
    expect(sparseMatrix({ ...parts, indices })).toMatchObject({
      rows: 3,
      indices: Int32Array.of(1, 3, 0),
      values: Float64Array.of(10, 30, 5),
    });
    expect([...indices]).toEqual(parts.indices);
  });

  test.each([
    [{ indices: [1, 1, 0] }, "Row 0 stores column 1 twice"],
    [{ indices: [1, 4, 0] }, "indices[1] must be a whole number from 0 to 3, not 4"],
    [{ indices: [1, 2] }, "2 indices for 3 values"],
    [{ rowStarts: [0, 2, 1, 3] }, '"rowStarts" must rise'],
    [{ rowStarts: [] }, '"rowStarts" must rise'],
    [{ absent: "nothing" }, '"absent" must be'],
  ])("a sparse matrix with %j is refused", (change, message) => {
    expect(() => sparseMatrix({ ...parts, ...change })).toThrow(message);
  });
});

describe.each(
  Object.entries(
    formsOf([
      [1, 0, NaN],
      [0, 5, 6],
      [7, 8, 0],
    ]),
  ),
)("%s", (_, data) => {
  test("gives a column by name", () => {
    expect([...columnOf(data, "f2").values]).toEqual([NaN, 6, 0]);
    expect(() => columnOf(data, "F_2")).toThrow('no column "F_2". Did you mean "f2"?');
  });

  test("selects rows", () => {
    expect([...columnOf(selectRows(data, [2, 0, 2]), "f0").values]).toEqual([7, 1, 7]);
    expect(() => selectRows(data, [3])).toThrow("no row 3");
  });

  test("turns a categorical column's numbers into labels, and leaves out ignored columns", () => {
    const schema = inferSchema(data, { categorical: ["f2"], ignore: ["f0"] });
    const order = schema.features[0].name === "f1" ? (list) => list : (list) => list.toReversed();
    expect(order(schema.features)).toEqual([
      { name: "f1", type: "number" },
      { name: "f2", type: "category", labels: [0, 6] },
    ]);
    expect(encoded(schema, data).map(order)).toEqual([
      [0, NaN],
      [5, 1],
      [8, 0],
    ]);
  });
});

describe("inferring a schema", () => {
  test("numbers in any guise are numbers, and nothing becomes a silent 0", () => {
    const rows = column([null, undefined, "", " 3.5", 2n, 1e9 + 1, -Infinity]);
    expect(encoded(inferSchema(rows), rows).flat()).toEqual([NaN, NaN, NaN, 3.5, 2, 1e9 + 1, -Infinity]);
    const holes = [Object.assign(new Array(2), { 1: 4 })];
    expect(encoded(inferSchema(holes), holes)).toEqual([[NaN, 4]]);
  });

  test("dates are milliseconds, also as ISO text", () => {
    const schema = inferSchema(column([new Date(5), null]));
    expect(schema.features[0].unit).toBe("date");
    const cells = [new Date(5), new Date(NaN), "1970-01-02", "1970-01-01 00:01", "1970-01-01T01:00:00+01:00"];
    expect(encoded(schema, column(cells)).flat()).toEqual([5, NaN, 86_400_000, 60_000, 0]);
    expect(() => encoded(schema, column(["1/2/1970"]))).toThrow("needs a date");
  });

  test("awkward labels stay distinct, in an order that the rows do not affect", () => {
    const labels = [false, 1, "", "1", "10", "2", "__proto__", "😀"];
    expect(featureOf(labels.toReversed()).labels).toEqual(labels);
    expect(encoded(inferSchema(column(labels)), column(labels)).flat()).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
  });

  test("codes with leading zeros stay text, and huge codes cost nothing", () => {
    expect(featureOf(["007", "12"]).labels).toEqual(["007", "12"]);
    expect(featureOf([2 ** 31, 3, -0, 0, 2n ** 63n], { categorical: ["x"] }).labels).toEqual([
      0,
      3,
      2 ** 31,
      "9223372036854775808",
    ]);
  });

  test("a table's unused labels are dropped", () => {
    const table = selectRows(toTable(column(["b", "a", "c"])), [0, 2]);
    expect(inferSchema(table).features[0].labels).toEqual(["b", "c"]);
  });

  test("records may leave out keys, even those that every object inherits", () => {
    const rows = JSON.parse('[{"a": 1}, {"constructor": 2, "__proto__": 3}]');
    expect(columnNames(rows)).toEqual(["a", "constructor", "__proto__"]);
    expect(encoded(inferSchema(rows), rows)).toEqual([
      [1, NaN, NaN],
      [NaN, 2, 3],
    ]);
  });

  const twice = { name: "a", type: "number", values: Float64Array.of(1) };
  test.each([
    [[], "no rows"],
    [[{}], "no columns"],
    [[[1, 2], [3]], "Row 1 has 1 values, but row 0 has 2"],
    [[{ a: 1 }, [1]], "Row 1 is an array, unlike row 0"],
    [[{ a: 1 }, null], "Row 1 must be a record or an array, not null"],
    [[1, 2], "Row 0 must be a record or an array, not 1"],
    [column([1, 2, "n/a"]), 'Column "x" has "n/a" in row 2, among numbers'],
    [column([...Array.from({ length: 30 }, (_, i) => `${i}.5`), "?"]), '"?" in row 30'],
    [column([1, {}]), 'Column "x" has an object in row 1'],
    [Promise.resolve([]), "is a promise"],
    [new Float32Array(2), "matrix(values, { columns })"],
    [{ kind: "table", rows: 1, columns: [twice, twice] }, 'Two columns are named "a"'],
    [{ kind: "table", rows: 2, columns: [twice] }, 'Column "a" has 1 rows, not 2'],
  ])("bad data %# is refused", (data, message) => {
    expect(() => inferSchema(data)).toThrow(message);
  });
});

describe("encoding", () => {
  const schemaOf = (...features) => ({
    features: features.map((f, i) => ({ name: `f${i}`, ...f })),
    named: false,
    absent: "zero",
  });

  test("shares plain numbers", () => {
    const { matrix, table, sparseZeros } = formsOf([[1, 2]], Float32Array);
    expect(encodeFeatures(inferSchema(matrix), matrix)).toBe(matrix);
    expect(encodeFeatures(inferSchema(table), table).values[0]).toBe(table.columns[0].values);
    expect(encodeFeatures(inferSchema(sparseZeros), sparseZeros).values).toBe(sparseZeros.values);
  });

  test("shares a matrix whose categories are already numbered from 0, and no other", () => {
    const numbered = matrix(Float32Array.of(0.5, 1, 0.25, 0, 0.5, NaN), { columns: 2 });
    const schema = inferSchema(numbered, { categorical: [1] });
    expect(encodeFeatures(schema, numbered)).toBe(numbered);
    expect(encoded(schema, matrix([9, 1, 9, 2], { columns: 2 }))).toEqual([
      [9, 1],
      [9, NaN],
    ]);
  });

  test("whole numbers are categories alike on both sides of any table's end", () => {
    const labels = [-1, 0, 0.5, 3, 79, 80, 81, 2 ** 32];
    const rows = Array.from({ length: 80 }, (_, row) => [row, labels[row % 8]]);
    for (const data of Object.values(formsOf(rows))) {
      const schema = inferSchema(data, { categorical: ["f1"], ignore: ["f0"] });
      expect(schema.features[0].labels).toEqual(labels);
      expect(encoded(schema, data).flat()).toEqual(rows.map((_, row) => row % 8));
    }
  });

  test.each([
    ["zero", [[5, 7], [0, 4], [0]]],
    ["missing", [[5, 7], [4], []]],
  ])("sparse categories are the stored values, and absent entries that are %s", (absent, labels) => {
    const data = sparseMatrix({ columns: 3, rowStarts: [0, 2, 3], indices: [0, 1, 0], values: [7, 4, 5], absent });
    expect(inferSchema(data, { categorical: [0, 1, 2] }).features.map((feature) => feature.labels)).toEqual(labels);
  });

  test("arrays may mix numbers, gaps and text in any order", () => {
    const rows = [
      [1, null, "a", 2, "3"],
      [null, 4, "b", undefined, 5],
      [6, "7", null, 8, 9],
    ];
    expect(encoded(inferSchema(rows), rows)).toEqual([
      [1, NaN, 0, 2, 3],
      [NaN, 4, 1, NaN, 5],
      [6, 7, NaN, 8, 9],
    ]);
  });

  test("appends crosses, with missing as a level", () => {
    const category = { type: "category", labels: [-1, 0] };
    const schema = {
      ...schemaOf(category, category),
      crosses: [{ features: [1, 0], combinations: Int32Array.of(1, 1, 0, 1, -1, 0) }],
    };
    for (const data of Object.values(
      formsOf([
        [0, 0],
        [0, -1],
        [-1, 9],
        [-1, 0],
      ]),
    )) {
      expect(encoded(schema, data)).toEqual([
        [1, 1, 0],
        [1, 0, 1],
        [0, NaN, 2],
        [0, 1, NaN],
      ]);
    }
  });

  test("follows an imported model's rules for numbers and codes", () => {
    const schema = schemaOf(
      { type: "number", float32: true },
      { type: "number", flush: 1e-35, zeroIsMissing: true },
      { type: "code", rounding: "trunc" },
      { type: "code", rounding: "floor", float32: true },
    );
    for (const data of Object.values(
      formsOf([
        [0.1, 1e-36, -0.5, -0.5],
        [0, 0, 2 ** 32 + 1, 3 - 1e-9],
      ]),
    )) {
      expect(encoded(schema, data)).toEqual([
        [Math.fround(0.1), NaN, 0, -1],
        [0, NaN, 2 ** 32 + 1, 3],
      ]);
    }
    expect(() => encoded(schema, [[0, 0, "10", 0]])).toThrow("needs the category's code");
  });

  test("an imported category reads a matrix as codes, and cells as labels", () => {
    const schema = schemaOf({ type: "category", labels: [500, 1], codes: { rounding: "trunc" }, unseen: "error" });
    expect(encoded(schema, matrix([0.5, 1, 7], { columns: 1 })).flat()).toEqual([0, 1, 7]);
    expect(encoded(schema, [[500], [1]]).flat()).toEqual([0, 1]);
    expect(() => encoded(schema, [[7]])).toThrow("has 7 in row 0, a category that the model does not know");
  });

  test("a label of another type matches by its text only where that cannot confuse two", () => {
    expect(encoded(schemaOf({ type: "category", labels: ["7", "x", "true"] }), [[7], [true]]).flat()).toEqual([0, 2]);
    expect(() => encoded(schemaOf({ type: "number", unit: "date" }), [["20240301"]])).toThrow("needs a date");
    for (const labels of [
      [false, true],
      [0, 1],
    ]) {
      const flags = [[1], [0], ["1"], [true], ["False"], [2]];
      expect(encoded(schemaOf({ type: "category", labels }), flags).flat()).toEqual([1, 0, 1, 1, 0, NaN]);
    }
    expect(encoded(schemaOf({ type: "category", labels: [1, "7"] }), [[7], ["1"]]).flat()).toEqual([NaN, NaN]);
  });

  test("an accent matches whether or not it is a character of its own", () => {
    const [joined, apart] = ["Orl\u00e9ans", "Orle\u0301ans"];
    const codesOf = (feature) => encoded(schemaOf({ type: "category", ...feature }), [[joined], [apart]]).flat();
    expect(codesOf({ labels: ["Lima", joined] })).toEqual([1, 1]);
    expect(codesOf({ labels: [apart] })).toEqual([0, 0]);
    expect(codesOf({ labels: [apart, joined] })).toEqual([1, 0]);
    expect(codesOf({ labels: [joined], codes: {} })).toEqual([0, NaN]);
  });

  test("sparse rows stay sparse where zero means missing", () => {
    const schema = schemaOf(...new Array(50).fill({ type: "number", zeroIsMissing: true }));
    const features = encodeFeatures(schema, sparseOf([[3, ...new Array(49).fill(0)]], "zero"));
    expect(features).toMatchObject({ absent: "missing", values: Float64Array.of(3) });
  });
});

test.each([
  ["agee", "age"],
  ["gae", "age"],
  ["Monthly Charges", "monthly_charges"],
  ["charges", "monthly_charges"],
  ["zip", undefined],
  ["x", undefined],
])("the nearest name to %s is %s", (name, nearest) => {
  expect(nearestName(name, ["y", "tenure", "age", "monthly_charges"])).toBe(nearest);
});
