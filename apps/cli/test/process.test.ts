import { saveModel, train } from "boostwood";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { file } from "./command.js";
import { csvOf, customers, rowsOf } from "./customers.js";
import { boostwood, start } from "./process.js";

const known = customers(200);
const fresh = customers(40, 1000);
file("known.csv.gz", gzipSync(csvOf(known)));
file("fresh.csv", csvOf(fresh));

let training;
beforeAll(async () => {
  training = await boostwood("train known.csv.gz --target churned --rounds 30 --output churn.bwm");
});

test("train tells of the model on stdout, and of what it left out on stderr", () => {
  expect(training.code).toBe(0);
  expect(training.stdout).toMatch(/^data +200 rows, 4 features\nobjective +logistic\nclasses +no, yes\nrounds +30\n/);
  expect(training.stderr).toMatch(/^note: .*"id".*\n$/);
});

test("a new process predicts the right classes, with the library's probabilities", async () => {
  const { code, stdout, stderr } = await boostwood("predict churn.bwm fresh.csv --keep id");
  const [header, ...rows] = rowsOf(stdout);
  expect([code, stderr, header]).toEqual([0, "", ["id", "prediction", "p_no", "p_yes"]]);
  expect(rows.map((row) => row.slice(0, 2))).toEqual(fresh.map(({ id, churned }) => [id, churned]));

  const dated = (records) => records.map((record) => ({ ...record, signup: new Date(record.signup) }));
  const model = await train(dated(known), { target: "churned", rounds: 30 });
  expect(rows.map((row) => Number(row[3]))).toEqual([...model.predict(dated(fresh))]);
});

test("stdin, another time zone and another thread count give the same model", async () => {
  const options = { input: csvOf(known), env: { TZ: "Pacific/Auckland" } };
  await boostwood("train - -t churned --rounds 30 --threads 1 -o piped.bwm", options);
  expect(readFileSync(file("piped.bwm"))).toEqual(readFileSync(file("churn.bwm")));
});

test("evaluate reads stdin, and knows the target", async () => {
  const { stdout } = await boostwood("evaluate churn.bwm --json", { input: csvOf(fresh) });
  expect(JSON.parse(stdout)).toMatchObject({ accuracy: 1, auc: 1 });
});

test("a failure is one line on stderr, and an exit code", async () => {
  expect(await boostwood("predict absent.bwm fresh.csv")).toMatchObject({
    code: 1,
    stdout: "",
    stderr: "error: Cannot read absent.bwm: there is no such file or folder.\n",
  });
});

test("the help lists the commands", async () => {
  const { code, stdout } = await boostwood("--help");
  expect(code).toBe(0);
  expect(stdout.match(/(?<=^ {2})(?!boostwood)[a-z]+/gm)).toEqual(
    "train predict evaluate cv tune explain report convert worker help".split(" "),
  );
});

describe("streaming", () => {
  const long = csvOf(customers(80_000));

  test("predictions come before the input ends", async () => {
    const { child, ended } = start("predict churn.bwm");
    child.stdin.write(long);
    await once(child.stdout, "data");
    child.stdin.end();
    expect(rowsOf((await ended).stdout)).toHaveLength(80_001);
  });

  test("a reader that has had enough is no failure", async () => {
    const { child, ended } = start(["predict", "churn.bwm", file("long.csv", long)]);
    await once(child.stdout, "data");
    child.stdout.destroy();
    expect(await ended).toMatchObject({ code: 0, stderr: "" });
  });

  /** A folder with one file in it, and the check that it is still so. */
  function oldOutput(folder) {
    mkdirSync(file(folder));
    const path = file(`${folder}/out`, "old");
    const expectUntouched = () => {
      expect(readdirSync(file(folder))).toEqual(["out"]);
      expect(readFileSync(path, "utf8")).toBe("old");
    };
    return { path, expectUntouched };
  }

  test("a bad row far down leaves the old output", async () => {
    const { path, expectUntouched } = oldOutput("failed");
    const input = `${long}C0,2024-01-01,10,lots,1,no\n`;
    const { code, stderr } = await boostwood(["predict", "churn.bwm", "-o", path], { input });
    expect(code).toBe(1);
    expect(stderr).toBe(
      'error: stdin: Column "spend" holds numbers, but has "lots" on line 80002. Correct the cell or add it to the option --missing.\n',
    );
    expectUntouched();
  });

  describe.skipIf(process.platform === "win32")("Ctrl-C", () => {
    test("while predictions are written leaves the old output, and no other file", async () => {
      const { path, expectUntouched } = oldOutput("predicting");
      const { child, ended } = start(["predict", "churn.bwm", "-o", path]);
      child.stdin.write(long);
      await vi.waitUntil(() => readdirSync(file("predicting")).length === 2, 60_000);
      child.kill("SIGINT");
      expect((await ended).code).toBe(130);
      expectUntouched();
    });

    test("during training leaves the old model", async () => {
      const { path, expectUntouched } = oldOutput("training");
      const { child, ended } = start(["train", file("many.csv", long), "-t", "spend", "--rounds", "99999", "-o", path]);
      await once(child.stderr, "data");
      child.kill("SIGINT");
      expect((await ended).signal).toBe("SIGINT");
      expectUntouched();
    });
  });
});

test("a model that the library saved predicts from JSON Lines", async () => {
  const model = await train(
    [1, 2, 3, 4].map((x) => ({ x, y: x > 2 ? 10.5 : 0.5 })),
    { target: "y", rounds: 1, learningRate: 1, l2: 0 },
  );
  const { stdout } = await boostwood(["predict", file("step.bwm", saveModel(model)), "--json"], {
    input: '{"x":1}\n{"x":9}\n',
  });
  expect(
    stdout
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toEqual([0.5, 10.5].map((y) => ({ prediction: expect.closeTo(y, 9) })));
});
