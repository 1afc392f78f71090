import { explain, readTable, saveModel, train } from "boostwood";
import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { distance, readCase } from "../../../packages/compat/test/interop.js";
import { leaf, modelFrom, numbers, shopModel, treeFrom } from "../../../packages/explain/test/models.js";
import { file, command as run } from "./command.js";

const command = (...args) => run("explain", ...args);
const linesOf = ({ stdout }) => stdout.trimEnd().split("\n");
const stump = (feature, output) => treeFrom({ feature, threshold: 0, left: leaf(-1), right: leaf(1) }, output);
const shop = file("shop.bwm", saveModel(shopModel()));
const shoppers = file("shop.csv", "id,plan,city,age,joined\n007,paid,Rome,40,2020-01-05\n008,free,Atlantis,,\n");
const threeClasses = modelFrom(numbers(2), [stump(0, 1), stump(1, 2)], {
  intercept: new Float64Array(3),
  classes: ["a", "b", "c"],
  transform: { type: "softmax" },
});
const classifier = file("classes.bwm", saveModel(threeClasses));
const points = file("points.csv", "x0,x1\n1,-1\n-1,1\n");

describe("reasons", () => {
  it("come under each row's prediction, in the file's own words", async () => {
    expect(linesOf(await command(shop, shoppers, "--top", "2", "--keep", "id"))).toEqual([
      "row 1, id 007: prediction = 5.5",
      "  +0.9  age = 40",
      "  +0.6  city = Rome",
      "  +0.5  (all other columns)",
      "  +3.5  (bias)",
      "row 2, id 008: prediction = 1.5",
      "  -1.35  age = missing",
      "  -0.5   plan = free",
      "  -0.15  (all other columns)",
      "  +3.5   (bias)",
    ]);
  });

  it("are for the predicted class, or the one asked for", async () => {
    const outputs = async (...flags) =>
      linesOf(await command(classifier, points, "--json", ...flags)).map((line) => JSON.parse(line).output);
    expect(await outputs()).toEqual(["b", "c"]);
    expect(await outputs("--class", "c")).toEqual(["c", "c"]);
  });

  it("number the rows through a file of many batches", async () => {
    const lines = linesOf(
      await command(classifier, file("long.csv", `x0,x1\n${"1.00,-1.00\n".repeat(100_000)}`), "--json"),
    );
    expect([lines.length, JSON.parse(lines.at(-1)).row]).toEqual([100_000, 100_000]);
  });

  it("keep a label from steering the terminal", async () => {
    const { stdout } = await command(shop, file("escape.csv", "plan,city,age,joined\npaid,\x1b[2Jx,20,\n"));
    expect(stdout).toContain("city =  [2Jx");
  });
});

describe("all values", () => {
  it("equal the library's, to the bit", async () => {
    const [header, ...lines] = linesOf(await command(shop, shoppers, "--all"));
    expect(header).toBe("age,city,plan,joined,bias");
    const expected = explain(shopModel(), await readTable(readFileSync(shoppers)));
    expect(lines.flatMap((line) => line.split(",").map(Number))).toEqual([...expected]);
  });

  it("equal XGBoost's for its model", async () => {
    const { bytes, featureNames, rows, contributions } = readCase("xgboost-3.4.2-reg-squarederror");
    const csv = [featureNames, ...rows.slice(0, contributions.length)]
      .map((cells, id) => `id${id},${cells}`)
      .join("\n");
    const lines = linesOf(await command(file("xgboost.json", bytes), file("xgboost.csv", csv), "--all")).slice(1);
    expect(
      distance(
        lines.flatMap((line) => line.split(",").map(Number)),
        contributions.flat(2),
      ),
    ).toBeLessThan(1e-4);
  });

  it("have a line for each row and output", async () => {
    const places = async (...flags) =>
      linesOf(await command(classifier, points, "--all", ...flags)).map((line) => line.split(",", 2).join());
    expect(await places()).toEqual(["row,output", "1,a", "1,b", "1,c", "2,a", "2,b", "2,c"]);
    expect(await places("--class", "b")).toEqual(["row,output", "1,b", "2,b"]);
  });

  it("keep names apart, and as text", async () => {
    const features = ["bias", "=1+1", "__proto__"].map((name) => ({ name, type: "number" }));
    const args = [
      file("odd.bwm", saveModel(modelFrom(features, [stump(0)]))),
      file("odd.csv", "bias,=1+1,__proto__\n1,2,3\n"),
    ];
    expect(linesOf(await command(...args, "--all"))[0]).toBe("bias,'=1+1,__proto__,_bias");
    const { stdout } = await command(...args, "--all", "--json");
    expect(Object.keys(JSON.parse(stdout))).toEqual(["bias", "=1+1", "__proto__", "_bias"]);
  });

  it("are only a header for a file with no rows", async () => {
    expect((await command(classifier, file("empty.csv", "x0,x1\n"), "--all")).stdout).toBe("row,output,x0,x1,bias\n");
  });
});

describe("the whole model", () => {
  it("ranks its columns without data", async () => {
    expect((await command(shop, "--importance", "gain")).stdout).toBe(
      "feature,gain\nage,10\ncity,7\nplan,3\njoined,0\n",
    );
  });

  it("ranks them by permutation, against the target that it was trained on", async () => {
    const rows = Array.from({ length: 60 }, (_, row) => ({ idle: row % 2, size: row, price: 2 * row }));
    const model = file("price.bwm", saveModel(await train(rows, { target: "price", rounds: 20, threads: 1 })));
    const data = file("price.json", JSON.stringify(rows));
    const [first, second] = JSON.parse((await command(model, data, "--importance", "permutation", "--json")).stdout);
    expect([first.feature, second.feature]).toEqual(["size", "idle"]);
    expect(first.value).toBeGreaterThan(20);
  });

  it("shows a tree as text, data or a drawing", async () => {
    expect(linesOf(await command(shop, "--tree", "1"))[0]).toMatch(/^city × plan in \{Rome × paid, Rome × missing\}/);
    expect(JSON.parse((await command(shop, "--tree", "0", "--json")).stdout).nodes).toHaveLength(5);
    await command(shop, "--tree", "0", "--output", file("tree.svg"));
    expect(readFileSync(file("tree.svg"), "utf8")).toMatch(/^<svg/);
  });
});

it.each([
  [[shop, points, "--all"], /no column/],
  [[classifier, points, "--class", "d"], /no output "d".*a, b, c/],
  [[shop, shoppers, "--top", "0"], /--top must be a whole number of at least 1/],
  [[shop, shoppers, "--top", "2", "--all"], /cannot be used with/],
  [[shop, "--tree", "2"], /--tree must be a whole number from 0 to 1/],
  [[shop, shoppers, "--target", "plan"], /only for --importance permutation/],
  [[shop, shoppers, "--output", shoppers], /would replace an input/],
])("fails with one line and no output (%#)", async (args, message) => {
  const { code, stdout, stderr } = await command(...args);
  expect([code, stdout, stderr.split("\n").length]).toEqual([1, "", 2]);
  expect(stderr).toMatch(message);
});

describe("offsets", () => {
  it("count as they do in predict", async () => {
    const rows = [10, 20, 30, 40].map((base) => ({ x: 1, base, y: base + 0.5 }));
    const model = file("offsets.bwm", saveModel(await train(rows, { target: "y", offsets: "base", rounds: 1 })));
    const input = file("bases.csv", "x,base\n1,100\n");
    expect(linesOf(await command(model, input))).toEqual(["row 1: y = 100.5", "  +0.5  (bias)", "  +100  (offset)"]);
    expect(linesOf(await command(model, input, "--all"))).toEqual(["x,bias,offset", "0,0.5,100"]);
    expect(linesOf(await command(model, input, "--offsets", ""))).toEqual(["row 1: y = 0.5", "  +0.5  (bias)"]);
  });

  it("decide which class is explained", async () => {
    const input = file("leads.csv", "x0,x1,a,b,c\n1,-1,9,0,0\n");
    const { stdout } = await command(classifier, input, "--offsets", "a,b,c", "--json");
    expect(JSON.parse(stdout)).toMatchObject({ output: "a", offset: 9 });
  });
});
