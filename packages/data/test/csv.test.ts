import { csvCell, readCsv, readTable } from "@boostwood/data";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { bytes, cells, inChunks, lines, read } from "./tables.js";

const CLEAN = "name,size,ok\nAnn,1.5,true\nZoë,-20,false\n";
const TABLE = { name: ["Ann", "Zoë"], size: [1.5, -20], ok: [true, false] };
const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");

describe("the same table as a clean file", () => {
  test.each(
    Object.entries({
      clean: CLEAN,
      semicolons: CLEAN.replaceAll(",", ";"),
      tabs: CLEAN.replaceAll(",", "\t"),
      pipes: CLEAN.replaceAll(",", "|"),
      "semicolons and decimal commas": "name;size;ok\nAnn;1,5;true\nZoë;-20,0;false\n",
      "quoted decimal commas": 'name,size,ok\nAnn,"1,5",true\nZoë,-20,false\n',
      "a UTF-8 mark": `\ufeff${CLEAN}`,
      "a mark before a quote": `\ufeff"name"${CLEAN.slice(4)}`,
      "UTF-16, little-endian": utf16(CLEAN),
      "UTF-16, big-endian": utf16(CLEAN).swap16(),
      CRLF: CLEAN.replaceAll("\n", "\r\n"),
      CR: CLEAN.replaceAll("\n", "\r"),
      "CR CR LF": CLEAN.replaceAll("\n", "\r\r\n"),
      "mixed line ends": CLEAN.replace("\n", "\r\n"),
      "no last line end": CLEAN.trimEnd(),
      "every cell quoted": CLEAN.replace(/[^,\n]+/g, '"$&"'),
      spaces: CLEAN.replace(/[^,\n]+/g, " $&\u00a0 "),
      "spaces before quotes": CLEAN.replace(/[^,\n]+/g, ' "$&"'),
      "decomposed accents": CLEAN.normalize("NFD"),
      "empty rows": `\n${CLEAN.replaceAll("\n", "\n\n,,\n \n")}`,
      "a title": `Members\n${CLEAN}`,
      "a padded title": `Members,,\nExported today,,\n,,\n${CLEAN}`,
      "a title with a comma": `Members, 2024\n${CLEAN}`,
      "a title as wide as the table": `Members, all towns, by size\n\n${CLEAN}`,
      "Excel's separator line": `sep=;\n${CLEAN.replaceAll(",", ";")}`,
      "a trailing separator": CLEAN.replaceAll("\n", ",\n"),
      "a trailing separator in the rows only": CLEAN.replaceAll("e\n", "e,\n"),
      "a trailing separator in the header only": CLEAN.replace("\n", ",\n"),
      "an empty column": CLEAN.replace(/^(.+?),/gm, "$1,,"),
      "an unnamed index": ",name,size,ok\n0,Ann,1.5,true\n1,Zoë,-20,false\n",
      "booleans in capitals": CLEAN.replace("true", "TRUE").replace("false", "False"),
    }),
  )("%s", async (_, file) => {
    expect(await read(file)).toEqual(TABLE);
    expect(cells(await readCsv(inChunks(bytes(file), 1)))).toEqual(TABLE);
  });
});

test("notes say what was left out", async () => {
  const { notes } = await readTable(bytes("Members\n,a\n0,5\n"));
  expect(notes).toEqual([
    'Skipped the title above the header: "Members".',
    'Left out the unnamed index column, "Unnamed: 0".',
  ]);
});

test("quoted line breaks, separators and quotes", async () => {
  expect(await read('a,b\r\n"x\r\ny",1\r\n"p,""q""",2\r\n5" nail,3')).toEqual({
    a: ["x\ny", 'p,"q"', '5" nail'],
    b: [1, 2, 3],
  });
});

test("a first row that is mostly empty is data, not a title", async () => {
  expect(await read("a,b,c\nx,,\np,q,r\n")).toEqual({ a: ["x", "p"], b: [null, "q"], c: [null, "r"] });
});

test("one column", async () => {
  expect(await read("x\n1\n2\n")).toEqual({ x: [1, 2] });
});

test("a header alone is a table without rows", async () => {
  expect(await read("a,b\n")).toEqual({ a: [], b: [] });
});

test("names may be years, or pandas' default numbers", async () => {
  expect(await read("land,2023,2024\nx,5,3\n")).toEqual({ land: ["x"], 2023: [5], 2024: [3] });
  expect(await read("0,1\n5,3\n")).toEqual({ 0: [5], 1: [3] });
});

test("options settle the layout", async () => {
  expect(await read("5,x\n3,y\n", { header: false })).toEqual({ f0: [5, 3], f1: ["x", "y"] });
  expect(await read("5,2\n3,4\n", { header: true })).toEqual({ 5: [3], 2: [4] });
  expect(await read('a "title\nx,y\na,b\n1,2\n', { skipLines: 2 })).toEqual({ a: [1], b: [2] });
  expect(await read("a;b,c\nx;y,1\n", { delimiter: "," })).toEqual({ "a;b": ["x;y"], c: [1] });
  expect(await read(Buffer.from(CLEAN, "latin1"), { encoding: "windows-1252" })).toEqual(TABLE);
  expect(await read(CLEAN, { ignore: ["name", "ok"] })).toEqual({ size: [1.5, -20] });
});

test.each([
  ["", /empty/],
  ["a,b,c\n1,2,3\n4,5\n6,7,8\n", /Line 3 has 2 cells, but the header has 3/],
  ["a,b\n1,2\n3,4,5\n6,7\n", /Line 3 has 3 cells.*needs quotes/],
  ['a,b\n"x\ny",2\n\n3\n', /Line 5 has 1 cell,/],
  ['a,b\n1,2\n"x,3\n4,5\n', /Line 3 opens a quote/],
  ['a,b\n1,2\n"x"y",3\n4,5\n', /Line 3 has a quote inside/],
  ["a,b,a\n1,2,3\n", /Two columns are named "a"/],
  ["5.1,3.5,setosa\n4.9,3.0,setosa\n", /looks like data.*option "header"/],
  [Buffer.from(CLEAN, "latin1"), /not valid UTF-8.*option "encoding"/],
  [Buffer.from("a,b\n1,2\n", "utf16le"), /option "encoding"/],
  ["PK\x03\x04....", /Excel/],
])("refuses %j", async (file, message) => {
  await expect(read(file)).rejects.toThrow(message);
});

test("line numbers hold across chunks", async () => {
  const file = `a,b\n${lines(30_000, (row) => `"x\n${row % 3}",${row}\n`)}x,oops\n`;
  await expect(read(file)).rejects.toThrow('"oops" on line 90002');
});

test("refuses options that it does not have, and columns that are not there", async () => {
  await expect(read(CLEAN, { separator: ";" })).rejects.toThrow('no option "separator"');
  await expect(read(CLEAN, { decimal: "comma" })).rejects.toThrow('"decimal" must be one of ".", ","');
  await expect(read(CLEAN, { ignore: "name" })).rejects.toThrow("a list of strings");
  await expect(read(CLEAN, { categorical: ["sise"] })).rejects.toThrow('no column "sise". Did you mean "size"?');
});

describe("writing", () => {
  test("formulas become text, and numbers stay numbers", () => {
    const written = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =x", "-5.5", "+3", -2, NaN, 'a,"b"', true].map(csvCell);
    expect(written).toEqual([
      "'=1+1",
      "'+A1",
      "'-2+3",
      "'@SUM(A1)",
      "' =x",
      "-5.5",
      "+3",
      "-2",
      "",
      '"a,""b"""',
      "true",
    ]);
  });

  test("what is written reads back, however the bytes are cut", async () => {
    const text = fc.string({ unit: fc.constantFrom(...'ab,;"\n\t|é😀 ') }).map((inner) => `x${inner}x`);
    const rows = fc.array(
      fc.tuple(
        text,
        fc.double({ noNaN: true }).map((value) => value + 0),
      ),
      { minLength: 1 },
    );
    const property = fc.asyncProperty(rows, fc.integer({ min: 1, max: 40 }), async (rows, size) => {
      const file = `a,b\n${rows.map((row) => `${row.map(csvCell).join(",")}\n`).join("")}`;
      expect(cells(await readTable(inChunks(bytes(file), size)))).toEqual({
        a: rows.map(([a]) => a),
        b: rows.map(([, b]) => b),
      });
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe("far below the header, where regular chunks take a shorter path", () => {
  const filler = lines(2000, () => "a,1");
  const below = async (rows) => {
    const chunks = (async function* () {
      yield `text,n\n${filler}`;
      yield rows;
    })();
    return Object.values(cells(await readCsv(chunks))).map((column) => column.slice(2000));
  };

  test.each([
    [
      '"x, y","2.50"\n" é ", -3 \n😀,""\n"",NA\n',
      [
        ["x, y", "é", "😀", null],
        [2.5, -3, null, null],
      ],
    ],
    [
      '5" disk,1\n3" disk,2\n',
      [
        ['5" disk', '3" disk'],
        [1, 2],
      ],
    ],
    [
      '"two\nlines",1\n"""é""",2\n',
      [
        ["two\nlines", '"é"'],
        [1, 2],
      ],
    ],
    [
      'b,1e-3\n,\n"",""\nc,0.12345678901234566\n',
      [
        ["b", "c"],
        [0.001, 0.12345678901234566],
      ],
    ],
  ])("%j", async (rows, expected) => {
    expect(await below(rows)).toEqual(expected);
  });

  test("a short row does not make up for a long one", async () => {
    await expect(below("b\nc,1,2\n")).rejects.toThrow("Line 2002 has 1 cell");
  });

  test("any cells read as they do at the top", async () => {
    const text = fc.string({ unit: fc.constantFrom(...'ab é😀",\n0'), maxLength: 4 });
    const number = fc.oneof(fc.integer(), fc.double({ noNaN: true }), fc.constantFrom("", "?", "-0", " 7"));
    const rows = fc.array(fc.tuple(text, number), { minLength: 1, maxLength: 4 });
    const property = fc.asyncProperty(rows, async (pairs) => {
      const csv = pairs.map(([cell, value]) => `${csvCell(`x${cell}`)},${value}\n`).join("");
      expect(await below(csv)).toEqual(Object.values(await read(`text,n\n${csv}`, { header: true, decimal: "." })));
    });
    await fc.assert(property, { seed: 5 });
  });
});

test("a last row of totals is left out, if it adds up", async () => {
  const table = await readTable(bytes("shop,sales\nA,1.5\nB,\nC,2\nTotal,3.5\n"));
  expect(cells(table)).toEqual({ shop: ["A", "B", "C"], sales: [1.5, null, 2] });
  expect(table.columns[0].labels).toEqual(["A", "B", "C"]);
  expect(table.notes).toEqual(['Left out the last row, "Total", which sums the others.']);
  expect((await read("brand,sales\nShell,1\nEsso,2\nTotal,4\n")).sales).toEqual([1, 2, 4]);
  expect((await read("brand,sales\nTotal,1\nEsso,2\nTotal,3\n")).sales).toEqual([1, 2, 3]);
});

test.each(["// exported today", "```json"])("JSON below %s is not taken for CSV", async (line) => {
  await expect(read(`${line}\n{"a":1,"b":2}\n{"a":3,"b":4}\n`)).rejects.toThrow("not valid JSON");
});

test("the row names of R's write.table are an index", async () => {
  expect(await read('"a"\t"b"\n"1"\t5\t"x"\n"2"\t6\t"y"\n')).toEqual({ a: [5, 6], b: ["x", "y"] });
  await expect(read("id,price\n1,2,5\n2,3,5\n")).rejects.toThrow("Line 2 has 3 cells");
});
