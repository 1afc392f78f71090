import { readData, readTable } from "@boostwood/data";
import * as flechette from "@uwdata/flechette";
import * as arrow from "apache-arrow";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { bytes, cells, lines, read, readStreamed } from "./tables.js";

const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));

/** What fixtures/make.py saves. */
const TABLE = {
  count: [1, 2, 3e9, -4],
  size: [1.5, null, -0.1, 1e-7],
  city: ["Oslo", "NA", null, "Zürich"],
  zip: ["00501", "10001", "10001", null],
  member: [true, false, null, true],
  day: [Date.UTC(2024, 0, 31), null, -86_400_000, Date.UTC(2024, 1, 29)],
  moment: [Date.UTC(2024, 0, 31, 12, 30, 15, 250), Date.UTC(2024, 6, 1), null, 1000],
  clock: [1000, 48_600_000, null, 86_399_000],
  price: [1.1, -20.25, null, 0.3],
  grade: ["b", "a", "b", null],
};
const FILES = [
  ...["csv", "feather", "parquet"].map((ending) => `pandas.${ending}`),
  ...["csv", "arrow", "arrows", "parquet", "json", "jsonl"].map((ending) => `polars.${ending}`),
  "pandas-index.parquet",
  "polars-zstd.arrow",
];

describe("what pandas and Polars write", () => {
  test.each(FILES)("%s", async (name) => {
    const table = await readTable(fixture(name));
    expect(cells(table)).toEqual(TABLE);
    expect(table.columns.map((column) => column.unit).slice(4, 9)).toEqual([
      undefined,
      "date",
      "date",
      "time",
      undefined,
    ]);
    expect(await read(gzipSync(fixture(name)))).toEqual(TABLE);
    expect(await readStreamed(fixture(name), { schema: { features: table.columns, named: true } })).toEqual(TABLE);
  });

  test("Feather of many compressed blocks", async () => {
    const { n, word } = await read(fixture("long.feather"));
    expect(n).toEqual(Array.from({ length: 40_000 }, (_, row) => row % 7));
    expect(word.slice(-2)).toEqual(["ab", "cde"]);
  });

  test.each(["pandas.parquet", "pandas.feather", "polars.arrows", "polars.json"])(
    "%s cut short is refused",
    async (name) => {
      const whole = fixture(name);
      await expect(read(whole.subarray(0, whole.length - 150))).rejects.toThrow(/cannot be read|not valid JSON/);
    },
  );
});

describe("sources", () => {
  const file = fixture("pandas.csv");
  test.each([
    ["an ArrayBuffer", () => Uint8Array.from(file).buffer],
    ["a view with an offset", () => Uint8Array.from([0, ...file, 0]).subarray(1, -1)],
    ["a File", () => new File([file], "table.csv")],
    ["a Blob of Parquet", () => new Blob([fixture("pandas.parquet")])],
    ["a web stream", () => new Response(gzipSync(file)).body],
    ["a flechette table", () => flechette.tableFromIPC(fixture("polars.arrows"))],
    ["an apache-arrow table", () => arrow.tableFromIPC(fixture("polars.arrow"))],
  ])("%s", async (_, source) => {
    expect(cells(await readTable(source()))).toEqual(TABLE);
  });

  test("gzip that is cut short is refused", async () => {
    await expect(read(gzipSync(file).subarray(0, -20))).rejects.toThrow("gzip data is damaged or cut short");
  });

  test("a path belongs to the Node entry", async () => {
    await expect(readTable("table.csv")).rejects.toThrow("boostwood/node");
  });

  test("a column that Arrow declares as text stays text", async () => {
    expect(cells(await readTable(flechette.tableFromArrays({ id: ["1", "2"] })))).toEqual({ id: ["1", "2"] });
  });
});

describe("JSON", () => {
  test.each([
    '[{"a":1,"b":"x"},{"b":"y"}]',
    '[\n {"a": 1, "b": "x"},\n {"a": null, "b": "y"}\n]',
    '{"a":1,"b":"x"}\r\n\r\n{"a":NaN,"b":"y"}',
    '{"a":"1","b":"x"}\n{"a":"N/A","b":"y"}',
    '{"count":2,"data":[{"a":1,"b":"x"},{"b":"y"}]}',
    '{"a":{"0":1,"1":null},"b":{"0":"x","1":"y"}}',
    '{"a":[1,null],"b":["x","y"]}',
  ])("%j", async (file) => {
    expect(await read(file)).toEqual({ a: [1, null], b: ["x", "y"] });
  });

  test.each([
    '{"columns":["a","b"],"index":[0,1],"data":[[1,"x"],[2,"y"]]}',
    '{"0":{"a":1,"b":"x"},"1":{"a":2,"b":"y"}}',
    '[["a","b"],[1,"x"],[2,"y"]]',
  ])("the layout %s", async (file) => {
    expect(await read(file)).toEqual({ a: [1, 2], b: ["x", "y"] });
  });

  test("rows as arrays", async () => {
    expect(await read("[[1,2],[3,4]]")).toEqual({ f0: [1, 3], f1: [2, 4] });
    await expect(read("[[1,2],[3]]")).rejects.toThrow("row 2");
  });

  test("a number is never taken for thousands", async () => {
    expect(await read('[{"a":1.234,"b":"0,5"},{"a":"NA","b":"1"}]')).toEqual({ a: [1.234, null], b: [0.5, 1] });
  });

  test("a key may first appear late", async () => {
    const { b } = await read(`${lines(50_000, () => '{"a":1}')}{"b":"x"}\n`);
    expect([b.length, b[0], b.at(-1)]).toEqual([50_001, null, "x"]);
  });

  test("faults name their place", async () => {
    await expect(read('{"a":1}\n{"a":2}\n{"a":\n')).rejects.toThrow("Line 3 is not valid JSON");
    await expect(read('[{"a":1},{"a":[2]}]')).rejects.toThrow(/"a" holds a list.*row 2/);
  });
});

describe("LibSVM", () => {
  test("labels, query ids and entries", async () => {
    const { data, labels, groups } = await readData(
      bytes("# note\n+1 qid:7 3:0.5 1:2 # doc\r\n-1 qid:7\n\n0 qid:9 0:1e-3\n"),
    );
    expect([...labels, ...groups]).toEqual([1, -1, 0, 7, 7, 9]);
    expect(data).toMatchObject({ kind: "sparse", rows: 3, columns: 4 });
    expect([[...data.rowStarts], [...data.indices], [...data.values]]).toEqual([
      [0, 2, 2, 3],
      [1, 3, 0],
      [2, 0.5, 0.001],
    ]);
  });

  test("a model's width holds, whatever the indices", async () => {
    const schema = { features: [0, 1, 2].map((at) => ({ name: `f${at}`, type: "number" })), named: false };
    const { data } = await readData(bytes("1 1:5 9:6\n"), { schema });
    expect([data.columns, ...data.indices]).toEqual([3, 1]);
  });

  test.each([
    ["1 1:2\n1 1:x\n", 'Line 2 has "1:x"'],
    ["1 1:2\n1 1:2 3\n", 'Line 2 has "3"'],
    ["1 1:2\n1 4000000000:2\n", "from 0 to 19,999,999"],
    ["1 1:2 1:3\n", "twice"],
    ["1 qid:1 1:2\n1 1:2\n", "Row 2 has no qid"],
  ])("refuses %j", async (file, message) => {
    await expect(readData(bytes(file))).rejects.toThrow(message);
  });

  test("readTable points to readData", async () => {
    await expect(read("1 1:2\n")).rejects.toThrow("readData");
  });
});

describe("limits", () => {
  const long = `a,b\n${lines(100, (row) => `w${row % 50},${row}`)}`;
  test.each([
    [long, { columns: 1 }, "2 columns, and the limit is 1"],
    [long, { categories: 10 }, /"a" has more than the limit of 10 categories.*"ignore"/],
    [long, { cells: 50 }, "25 rows would fit"],
    [fixture("pandas.parquet"), { cells: 20 }, "2 rows would fit"],
    [long, { cellLength: 2 }, /"a" has a cell on line 12.*limit of 2 characters/],
    [long, { trainingBytes: 3230 }, /more than training can hold in 3,230 bytes. 50 rows would fit/],
    [gzipSync(long), { bytes: 600 }, "limit of 600 bytes"],
    [fixture("long.feather"), { bytes: 200_000 }, "decompresses to more than"],
    [`a\n1\n${"\n".repeat(20)}`, { emptyRows: 10 }, "10 empty rows"],
    [`${long}"${"x\n".repeat(100_000)}`, { rowLength: 1000 }, "Line 102 opens a quote"],
  ])("case %#", async (file, limits, message) => {
    await expect(read(file, { limits })).rejects.toThrow(message);
  });

  test("more ids than there can be categories are left out", async () => {
    const table = await readTable(bytes(`id,x\n${lines(100, (row) => `u${row},1`)}`), { limits: { categories: 10 } });
    expect([Object.keys(cells(table)), table.notes]).toEqual([["x"], ['Left out the ids in "id".']]);
  });
});

test("the index in pandas' table layout is left out", async () => {
  const schema = { fields: [], primaryKey: ["index"], pandas_version: "1.4.0" };
  const data = [5, 6].map((a, index) => ({ index, a }));
  expect(await read(JSON.stringify({ schema, data }))).toEqual({ a: [5, 6] });
});

test("the rows of a shuffled data frame stay in the file's order", async () => {
  expect(await read('{"a":{"5":1,"2":2},"7":{"5":3,"2":4}}')).toEqual({ a: [1, 2], 7: [3, 4] });
  expect(await read('{\n "5": {"a": "x,"},\n "2": {"a": "{\\"1\\":"}\n}')).toEqual({ a: ["x,", '{"1":'] });
});
