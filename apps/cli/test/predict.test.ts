import { evaluate, saveModel, train } from "boostwood";
import { readTable } from "boostwood/node";
import { expect, test } from "vitest";
import { command, file } from "./command.js";
import { csvOf, customers, rowsOf } from "./customers.js";

const records = customers(200);
const data = file("customers.csv", csvOf(records));
const table = await readTable(data);
const model = await train(table, { target: "churned", rounds: 10 });
const saved = file("churn.bwm", saveModel(model));

const predict = async (...args) => rowsOf((await command("predict", ...args)).stdout);
const numbersIn = (rows) => rows.slice(1).flat().map(Number);
const trained = async (name, rows, options) => file(name, saveModel(await train(rows, { rounds: 5, ...options })));

test("margins, the first rounds and leaves are the library's", async () => {
  expect(numbersIn(await predict(saved, data, "--margin", "--rounds", "3"))).toEqual([
    ...model.predictMargin(table, { rounds: 3 }),
  ]);
  const leaves = await predict(saved, data, "--leaves", "--rounds", "2");
  expect(leaves[0]).toEqual(["tree_0", "tree_1"]);
  expect(numbersIn(leaves)).toEqual([...model.predictLeaves(table, { rounds: 2 })]);
});

test("a row alone, with its columns in another order, predicts as in the whole file", async () => {
  const whole = await predict(saved, data);
  // The city of row 2 is "10", and row 7 has no visits.
  for (const row of [2, 7]) {
    const alone = file(
      "alone.csv",
      csvOf([{ ...records[row], extra: "x" }], ["visits", "extra", "spend", "city", "signup"]),
    );
    expect((await predict(saved, alone))[1]).toEqual(whole[row + 1]);
  }
});

test("an unseen category counts as missing", async () => {
  const [, unseen, missing] = await predict(
    saved,
    file("new.csv", csvOf(["Oslo", null].map((city) => ({ ...records[1], city })))),
  );
  expect(unseen).toEqual(missing);
});

test("a missing column suggests the nearest name, and prints nothing", async () => {
  const { code, stdout, stderr } = await command(
    "predict",
    saved,
    file("renamed.csv", csvOf(records).replace("spend", "spent")),
  );
  expect([code, stdout]).toEqual([1, ""]);
  expect(stderr).toContain('renamed.csv: The file has no column "spend". Did you mean "spent"?');
});

test("a file without rows gives a header alone", async () => {
  expect(await predict(saved, file("none.csv", "signup,city,spend,visits\n"))).toEqual([
    ["prediction", "p_no", "p_yes"],
  ]);
});

test("kept cells are as they were written, but formulas become text", async () => {
  const ids = ["007", "=1+1", "-1.50", "@home", null];
  const input = file("ids.csv", csvOf(ids.map((id) => ({ ...records[0], id }))));
  expect((await predict(saved, input, "--keep", "id")).slice(1).map(([id]) => id)).toEqual([
    "007",
    "'=1+1",
    "-1.50",
    "'@home",
    "",
  ]);
  const { stdout } = await command("predict", saved, input, "--keep", "id", "--json");
  expect(
    stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).id),
  ).toEqual(ids);
});

test("so do class labels", async () => {
  const rows = Array.from({ length: 40 }, (_, x) => ({ x, y: x < 20 ? "=A1" : "+b" }));
  const predictions = await predict(await trained("formulas.bwm", rows, { target: "y" }), file("x.csv", "x\n0\n39\n"));
  expect(predictions.map(([label]) => label)).toEqual(["prediction", "'=A1", "'+b"]);
});

test.each([
  [{ target: "city" }, 'prediction,p_10,p_None,"p_São Paulo, SP",p_Zürich'],
  [{ target: "spend" }, "prediction"],
  [{ target: "spend", objective: { name: "quantile", alpha: [0.1, 0.9] } }, "prediction_0.1,prediction_0.9"],
])("the header for %j", async (options, header) => {
  expect((await predict(await trained("other.bwm", table, options), data))[0].join(",")).toBe(header);
});

test("offsets are added as in training", async () => {
  const rows = [10, 20, 30, 40].map((base) => ({ x: 1, base, y: base + 0.5 }));
  const path = await trained("offsets.bwm", rows, { target: "y", offsets: "base" });
  const input = file("bases.csv", "x,base\n1,100\n");
  expect(numbersIn(await predict(path, input))).toEqual([100.5]);
  expect(numbersIn(await predict(path, input, "--offsets", ""))).toEqual([0.5]);
});

test("evaluate scores as the library does", async () => {
  const { stdout } = await command("evaluate", saved, data, "--metrics", "auc,logloss", "--rounds", "2", "--json");
  expect(JSON.parse(stdout)).toEqual(evaluate(model, table, { metrics: ["auc", "logloss"], rounds: 2 }));
  expect((await command("evaluate", saved, data)).stdout).toMatch(/^logloss +0\.\d+\naccuracy +1\nauc +1\n$/);
});

test("the model and the data in the wrong order", async () => {
  expect((await command("predict", data, saved)).stderr).toMatch(/^error: .*customers\.csv: This is not .* model file/);
});

test("an empty row between others keeps its line in the output", async () => {
  const { stdout, stderr } = await command("predict", saved, file("gap.csv", csvOf([records[0], {}, records[1]])));
  expect(rowsOf(stdout)).toHaveLength(4);
  expect(stderr).toBe("");
});

test("a model with text columns refuses a LibSVM file", async () => {
  const { stderr } = await command("predict", saved, file("rows.svm", "1 0:1 2:0.5\n"));
  expect(stderr).toContain(`the model's column "city" holds text`);
});

test("a saved model remembers how its training file wrote numbers and dates", async () => {
  const rows = ["900\t01/02/2024\t0,5", "1.500\t13/02/2024\t9,5", "2\t20/01/2024\t0,5"];
  const path = file("visits.bwm");
  const training = file("visits.tsv", `visits\tday\ty\n${rows.join("\n")}\n`);
  await command("train", training, "--target", "y", "--rounds", "200", "--output", path);
  const [prediction] = numbersIn(await predict(path, file("one.tsv", "visits\tday\n1.500\t12/02/2024\n")));
  expect(prediction).toBeCloseTo(9.5, 2);
});

test("a saved model remembers the cells that meant no value", async () => {
  const path = file("gaps.bwm");
  const training = file("gaps.csv", "x,y\n1,0.5\n2,0.5\n-999,9.5\n");
  await command("train", training, "--target", "y", "--missing", "-999", "--rounds", "200", "--output", path);
  expect(numbersIn(await predict(path, file("gap-row.csv", "x\n-999\n")))[0]).toBeCloseTo(9.5, 2);
});

test("evaluate reads a target of dates as training did", async () => {
  const [path, dates] = [file("dates.bwm"), file("dates.csv", "x,due\n1,2024-01-01\n2,2024-01-03\n")];
  await command("train", dates, "--target", "due", "--objective", "squared", "--rounds", "1", "--output", path);
  const { stdout } = await command("evaluate", path, dates, "--metrics", "mae", "--rounds", "0", "--json");
  expect(JSON.parse(stdout)).toEqual({ mae: 86_400_000 });
});
