import { readTable } from "@boostwood/data";
import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { bytes, lines, read, readColumn } from "./tables.js";

describe("numbers", () => {
  test.each([
    [
      ["1,234.5", "12", "1,000,000"],
      [1234.5, 12, 1e6],
    ],
    [
      ["1.234,5", "12", "2.500"],
      [1234.5, 12, 2500],
    ],
    [
      ["1,234", "0,5"],
      [1.234, 0.5],
    ],
    [
      ["1,234", "1,234,567"],
      [1234, 1234567],
    ],
    [
      ["1.234", "2.500"],
      [1.234, 2.5],
    ],
    [
      ["1 234,5", "1\u00a0000", "2\u202f000"],
      [1234.5, 1000, 2000],
    ],
    [
      ["1'234.50", "12,34,567"],
      [1234.5, 1234567],
    ],
    [
      ["12%", "7.5 %", "-3%", "0"],
      [12, 7.5, -3, 0],
    ],
    [
      ["$1,200", "-$5.25", "$-3", "($40.00)", "$ 7", "8"],
      [1200, -5.25, -3, -40, 7, 8],
    ],
    [
      ["1.200,50 €", "€3", "4 EUR"],
      [1200.5, 3, 4],
    ],
    [
      ["+5", "−3", "4-", ".5", "5.", "1E3", "1e-05", "2.5E+3"],
      [5, -3, -4, 0.5, 5, 1000, 1e-5, 2500],
    ],
    [
      ["inf", "-Infinity", "1e308", "5e-324", "-0.0"],
      [Infinity, -Infinity, 1e308, 5e-324, -0],
    ],
    [
      ["1700000000123456", "16777217"],
      [1700000000123456, 16777217],
    ],
  ])("%j", async (cells, values) => {
    expect(await readColumn(cells)).toEqual(values);
  });

  test("every decimal has the bits that Number gives", async () => {
    const decimal = fc.stringMatching(/^-?(0|[1-9]\d{0,11})\.\d{1,12}$/);
    const property = fc.asyncProperty(fc.array(decimal, { minLength: 50, maxLength: 100 }), async (cells) => {
      expect(await readColumn(cells)).toEqual(cells.map(Number));
      const withCommas = cells.map((cell) => cell.replace(".", ","));
      expect(await readColumn(withCommas, { decimal: "," })).toEqual(cells.map(Number));
    });
    await fc.assert(property, { seed: 2, numRuns: 30 });
  });

  test.each(["", "NA", "N/A", "NaN", "nan", "null", "NULL", "None", "?", "#N/A", "-"])(
    "%j is missing",
    async (cell) => {
      expect(await readColumn(["1", cell])).toEqual([1, null]);
      expect(await readColumn(["$1", cell])).toEqual([1, null]);
      expect(await readColumn(["TRUE", cell])).toEqual([true, null]);
      expect(await readColumn(["1970-01-01", cell])).toEqual([0, null]);
    },
  );

  test("the user may call more cells missing", async () => {
    const missing = ["-999", "unknown"];
    expect(await readColumn(["1", "-999.0", "unknown"], { missing })).toEqual([1, null, null]);
    expect(await readColumn(["a", "unknown"], { missing })).toEqual(["a", null]);
  });

  test("1,234 needs an option, or another column that settles it", async () => {
    await expect(readColumn(["1,234", "12"])).rejects.toThrow(/"x" is ambiguous: in "1,234" on line 2.*"decimal"/);
    expect(await readColumn(["1,234", "12"], { decimal: "." })).toEqual([1234, 12]);
    expect(await readColumn(["1,234", "12"], { decimal: "," })).toEqual([1.234, 12]);
    expect(await read('a,b\n"1,234",0.5\n')).toEqual({ a: [1234], b: [0.5] });
    expect(await read("a;b\n1.234;0,5\n")).toEqual({ a: [1234], b: [0.5] });
    await expect(read("a;b\n1.234;5\n")).rejects.toThrow("ambiguous");
  });

  test("the last row can settle what the first one means", async () => {
    const { x } = await read(`x;y\n${lines(40_000, () => "1.001;a")}2,5;a\n`);
    expect([x[0], x.at(-1)]).toEqual([1001, 2.5]);
  });

  test("mixed conventions and units are refused", async () => {
    await expect(readColumn(["1.5", "2,5"])).rejects.toThrow(/mixes.*"1.5" on line 2 and "2,5" on line 3/);
    await expect(readColumn(["1.5"], { decimal: "," })).rejects.toThrow("does not fit");
    await expect(readColumn(["12%", "0.5"])).rejects.toThrow("two units");
    await expect(readColumn(["$1", "€2"])).rejects.toThrow("two units");
  });
});

describe("types come from the whole column", () => {
  test("one stray word is an error that names the cell", async () => {
    const file = `x,y\n${lines(30_000, (row) => `${row === 29_000 ? "oops" : row / 4},a`)}`;
    await expect(read(file)).rejects.toThrow('Column "x" holds numbers, but has "oops" on line 29002');
    expect((await read(file, { missing: ["oops"] })).x[29_000]).toBe(null);
    expect((await read(file, { categorical: ["x"] })).x.slice(28_999, 29_001)).toEqual(["7249.75", "oops"]);
    await expect(readColumn(["1", "2", "x"])).rejects.toThrow('"x" on line 4');
  });

  test("so is a frequent word among many different numbers", async () => {
    const cells = Array.from({ length: 200 }, (_, row) => (row % 3 ? row : "unknown"));
    await expect(readColumn(cells)).rejects.toThrow('"unknown" on line 2');
  });

  test("a few levels, some of them numbers, are text", async () => {
    expect(await readColumn(["1", "2", "3+", "3+", "1"])).toEqual(["1", "2", "3+", "3+", "1"]);
  });

  test("numbers keep their spelling when later rows make the column text", async () => {
    const early = ["1.50", "7", "-0.0", "NA", "12E3", "12345678901234567890"];
    const file = `x,y\n${lines(30_000, (row) => `${early[row % 4]},a`)}${lines(30_000, (row) => `${early[row] ?? `w${row % 9}`},a`)}`;
    const { x } = await read(file);
    expect(x.slice(0, 4)).toEqual(early.slice(0, 4));
    expect(x.slice(30_000, 30_006)).toEqual(early);
  });

  test("codes with leading zeros stay text", async () => {
    expect(await readColumn(["10001", "00501", "0"])).toEqual(["10001", "00501", "0"]);
  });

  test("None and NA are categories in a text column", async () => {
    expect(await readColumn(["None", "NA", "EU", ""])).toEqual(["None", "NA", "EU", null]);
  });

  test("awkward categories stay distinct", async () => {
    const labels = ["__proto__", "constructor", "10", "2", "😀"];
    expect(await readColumn(labels)).toEqual(labels);
  });

  test("categorical ids that are too long for a number stay distinct", async () => {
    const ids = ["9007199254740993", "9007199254740992"];
    expect(await readColumn(ids, { categorical: ["x"] })).toEqual(ids);
  });

  test("a categorical column of numbers has numbers as labels", async () => {
    const { columns } = await readTable(bytes("x,y\n2,a\n2.0,a\n10,a\n,a\n"), { categorical: ["x"] });
    expect(columns[0]).toEqual({ name: "x", type: "category", labels: [2, 10], codes: Int32Array.of(0, 0, 1, -1) });
  });
});

describe("dates and times", () => {
  const DAY = Date.UTC(2024, 2, 31);
  const MOMENT = Date.UTC(2024, 2, 31, 14, 30);
  afterEach(() => vi.unstubAllEnvs());

  test.each([
    ...["2024-03-31", "2024/3/31", "31/03/2024", "3/31/2024", "3/31/24", "31.03.2024", "31-03-2024"].map((t) => [
      t,
      DAY,
    ]),
    ...["31 Mar 2024", "31-Mar-24", "March 31, 2024", "Sun, 31st March 2024", "31MAR2024"].map((text) => [text, DAY]),
    ...["2024-03-31 14:30", "2024-03-31T14:30:00Z", "2024-03-31T16:30:00+02:00", "2024-03-31 09:00:00-0530"].map(
      (t) => [t, MOMENT],
    ),
    ["3/31/2024 2:30 PM", MOMENT],
    ["2024-03-31 14:30:00.125", MOMENT + 125],
    ["2024-03", Date.UTC(2024, 2, 1)],
    ["14:30", 52_200_000],
    ["12:00:01 AM", 1000],
  ])("%s", async (text, value) => {
    for (const zone of ["UTC", "Europe/Berlin", "Pacific/Auckland"]) {
      vi.stubEnv("TZ", zone);
      expect(await readColumn([text])).toEqual([value]);
    }
  });

  test("columns know their unit", async () => {
    const { columns } = await readTable(bytes("a,b,c\n2024-01-01,10:00,5\n"));
    expect(columns.map((column) => column.unit)).toEqual(["date", "time", undefined]);
  });

  test("day and month need a telling cell, or an option", async () => {
    const [february, january] = [Date.UTC(2024, 1, 1), Date.UTC(2024, 0, 2)];
    await expect(readColumn(["01/02/2024"])).rejects.toThrow(/"01\/02\/2024" on line 2.*"dateOrder" to "dmy" or "mdy"/);
    expect(await readColumn(["01/02/2024"], { dateOrder: "mdy" })).toEqual([january]);
    expect(await readColumn(["01/02/2024", "31/03/2024"])).toEqual([february, DAY]);
    await expect(readColumn(["13/01/2024", "01/13/2024"])).rejects.toThrow("mixes");
  });

  test("a day that does not exist is named", async () => {
    await expect(readColumn(["2023-02-27", "2023-02-28", "2023-02-29"])).rejects.toThrow('"2023-02-29" on line 4');
  });

  test("versions are not dates", async () => {
    expect(await readColumn(["1.2.10", "1.3.11"])).toEqual(["1.2.10", "1.3.11"]);
  });
});

test("a dash in Excel's accounting format is zero", async () => {
  expect(await readColumn([" $-   ", " $1.50 ", " $(1,200.00)"])).toEqual([0, 1.5, -1200]);
});
