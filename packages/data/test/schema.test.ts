import { readBatches, readTable } from "@boostwood/data";
import { inferSchema } from "@boostwood/model";
import { describe, expect, test } from "vitest";
import { bytes, cells, lines, read, readStreamed } from "./tables.js";

const schemaOf = (...features) => ({ features, named: true, absent: "zero" });
const size = { name: "size", type: "number" };
const code = { name: "code", type: "category", labels: ["007", "1.50", "7", "A", "NA"] };
const schema = schemaOf(size, code);

describe.each([
  ["a table", read],
  ["batches", readStreamed],
])("%s by a model's schema", (_, reading) => {
  test("text that happens to be digits, or nothing, stays text", async () => {
    expect(await reading("size,code\n1,7\n2,1.50\n3,NA\n", { schema })).toEqual({
      size: [1, 2, 3],
      code: ["7", "1.50", "NA"],
    });
    expect(await reading("size,code\n007,\n", { schema })).toEqual({ size: [7], code: [null] });
  });

  test("columns match by name, and the others are not even read", async () => {
    const file = 'other,code,other,size\n"1,234",A,01/02/2024,5\n';
    expect(await reading(file, { schema })).toEqual({ size: [5], code: ["A"] });
  });

  test("a missing column suggests the nearest name", async () => {
    await expect(reading("Size,code\n1,A\n", { schema })).rejects.toThrow('no column "size". Did you mean "Size"?');
    await expect(reading('{"sise":1,"code":"A"}\n', { schema })).rejects.toThrow('Did you mean "sise"?');
  });

  test("labels keep their types", async () => {
    const typed = schemaOf(
      { name: "n", type: "category", labels: [1, 2] },
      { name: "b", type: "category", labels: [false, true] },
    );
    expect(await reading("n,b\n1.0,TRUE\n02,false\nNA,?\n", { schema: typed })).toEqual({
      n: [1, 2, null],
      b: [true, false, null],
    });
  });

  test("a word in a numeric column is an error, even if it is the only cell", async () => {
    await expect(reading("size,code\nbig,A\n", { schema })).rejects.toThrow('"big" on line 2');
  });

  test("1 and 0 are true and false, and the reverse", async () => {
    const flags = schemaOf(
      { name: "n", type: "category", labels: [0, 1] },
      { name: "b", type: "category", labels: [false, true] },
    );
    expect(await reading("n,b\nTrue,1.0\nFALSE,0\n", { schema: flags })).toEqual({ n: [1, 0], b: [true, false] });
  });

  test("dates may be milliseconds, as pandas writes them to JSON, but not seconds", async () => {
    const dated = { schema: schemaOf({ name: "day", type: "number", unit: "date" }) };
    expect(await reading('[{"day":1717200000000},{"day":0},{"day":null}]', dated)).toEqual({
      day: [Date.UTC(2024, 5, 1), 0, null],
    });
    await expect(reading('[{"day":1717200000}]', dated)).rejects.toThrow("holds dates");
  });

  test("a number is no date", async () => {
    const dated = schemaOf({ name: "day", type: "number", unit: "date" });
    await expect(reading("day\n45000\n", { schema: dated })).rejects.toThrow('holds dates, but has "45000"');
  });

  test("a model without names takes the columns in order", async () => {
    const unnamed = { ...schemaOf({ ...size, name: "f0" }, { ...size, name: "f1" }), named: false };
    expect(await reading("a,y,b\n1,2,3\n", { schema: unnamed, ignore: ["y"] })).toEqual({ f0: [1], f1: [3] });
    await expect(reading("a,y,b\n1,2,3\n", { schema: unnamed })).rejects.toThrow(
      "2 columns in order, but the file has 3",
    );
  });

  test("LightGBM's underscores match spaces", async () => {
    const underscored = { ...schemaOf({ ...size, name: "net_size" }), underscored: true };
    expect(await reading("net size\n4\n", { schema: underscored })).toEqual({ net_size: [4] });
  });

  const trainedOn = async (text, options?) => ({ schema: inferSchema(await readTable(bytes(text), options)) });

  test.each([
    ["decimal commas", "a\tb\n1.500\t2,5\n", "a\tb\n1.500\t1,250\n", { a: [1500], b: [1.25] }],
    ["small whole numbers", "a;b\n7;2,5\n", "a;b\n1.500;2\n", { a: [1500], b: [2] }],
    ["commas for thousands", 'a,b\n"1,500.5",1\n', 'a,b\n"2,500",1\n', { a: [2500], b: [1] }],
    ["points among semicolons", "a;b\n0.25;1\n", "a;b\n1.500;1\n", { a: [1.5], b: [1] }],
    ["days first", "a,b\n13/02/2024,1\n", "a,b\n01/02/2024,1\n", { a: [Date.UTC(2024, 1, 1)], b: [1] }],
    ["months first", "a,b\n02/13/2024,1\n", "a,b\n01/02/2024,1\n", { a: [Date.UTC(2024, 0, 2)], b: [1] }],
    ["other marks than the batch proves", "a;b\n1,5;2,5\n", "a,b\n1.125,2.5\n", { a: [1.125], b: [2.5] }],
  ])("a training file with %s settles what a batch leaves open", async (_, training, batch, expected) => {
    expect(await reading(batch, await trainedOn(training))).toEqual(expected);
  });

  test("an option that was given in training holds too", async () => {
    expect(await reading("a\n1.500\n", await trainedOn("a\n2.500\n", { decimal: "," }))).toEqual({ a: [1500] });
  });

  test("a column that had points in training too does not overrule another's commas", async () => {
    const options = await trainedOn("sum\tlatitude\n2,5\t52.52\n");
    await expect(reading("sum\tlatitude\n1.500\t48.14\n", options)).rejects.toThrow('"sum" is ambiguous');
  });

  test("a row of empty cells is a row if data follows it, in whichever chunk", async () => {
    expect(await reading("size,code\n,\n1,A\n\n,\n2,A\n,\n,\n", { schema })).toEqual({
      size: [null, 1, null, 2],
      code: [null, "A", null, "A"],
    });
    const { size } = await reading(`size,code\n${",\n".repeat(300_000)}${"1,A\n".repeat(300_000)}`, { schema });
    expect([size.length, size.indexOf(1)]).toEqual([600_000, 300_000]);
  });

  test("a late row settles the early ones", async () => {
    const dated = schemaOf({ name: "day", type: "number", unit: "date" }, size);
    const { day } = await reading(`day,size\n${lines(100_000, () => "01/02/2024,1")}13/02/2024,1\n`, { schema: dated });
    expect([day.length, day[0]]).toEqual([100_001, Date.UTC(2024, 1, 1)]);
  });
});

test("a stream refuses a row that changes what earlier batches meant", async () => {
  const file = `size\tcode\n${lines(100_000, () => "1.500\tA")}2,5\tA\n`;
  await expect(readStreamed(file, { schema })).rejects.toThrow(/"2,5" on line 100002 changes the meaning.*"decimal"/);
});

test("a stream reads only as far as it is asked to, and then lets go of its source", async () => {
  let [chunks, closed] = [0, false];
  async function* endless() {
    try {
      yield "size,code\n";
      for (; ; chunks++) yield "1,A\n".repeat(10_000);
    } finally {
      closed = true;
    }
  }
  for await (const { data } of readBatches(endless(), { schema })) if (data.rows > 0) break;
  expect(chunks).toBeLessThan(20);
  expect(closed).toBe(true);
});

test("kept columns are as the file spells them", async () => {
  const batches = readBatches(bytes("id,size,code\n0012,1e-05,A\nNA,$5,A\n"), { schema, keep: ["id", "size"] });
  const { data, kept } = (await batches.next()).value;
  expect(cells({ columns: kept })).toEqual({ id: ["0012", "NA"], size: ["1e-05", "$5"] });
  expect(cells(data).size).toEqual([1e-5, 5]);
});

test("other columns can be included, with or without a type", async () => {
  const include = ["w", { name: "y", type: "category", labels: ["1", "x"] }];
  expect(await read("y,w,size,z\n1,2,3,4\n", { schema: schemaOf(size), include })).toEqual({
    size: [3],
    w: [2],
    y: ["1"],
  });
});

test("a column that the model does not read still shows what 1.500 means", async () => {
  const schema = { features: [{ name: "visits", type: "number" }], named: true, absent: "zero" };
  expect(await readStreamed("visits\tspend\n1.500\t2,75\n", { schema })).toEqual({ visits: [1500] });
  expect(await readStreamed("visits\tspend\n1,500\t2.75\n", { schema })).toEqual({ visits: [1500] });
  expect(await readStreamed("visits\ttags\n1.500\t2,75\n2\tnew\n", { schema })).toEqual({ visits: [1.5, 2] });
});

test("the target is written as the features were in training", async () => {
  const schema = schemaOf({ ...size, written: "," });
  expect(await read("size\ty\n1\t1.500\n", { schema, include: ["y"] })).toEqual({ size: [1], y: [1500] });
});

test("a model in place of its schema is refused", async () => {
  await expect(read("size\n1\n", { schema: { data: { schema } } })).rejects.toThrow("must be a model's data.schema.");
});
