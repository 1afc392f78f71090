import { boosters, crossValidate, foldOptions, objectiveOptions, saveModel, train, trainOptions } from "boostwood";
import { readModel, readTable } from "boostwood/node";
import { existsSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { flagName } from "../src/flags.js";
import { command, file } from "./command.js";
import { csvOf, customers } from "./customers.js";

const data = file("customers.csv", csvOf(customers(200)));
const output = file("model.bwm");
const trainWith = (flags, path = data) => command("train", path, "-o", output, ...flags.split(" "));
const summaryOf = async (flags, path = data) => JSON.parse((await trainWith(`${flags} --json`, path)).stdout);

test.each([
  [
    "-t churned --max-depth 2 --learning-rate 0.3 --seed 4 --subsample 0.5",
    { maxDepth: 2, learningRate: 0.3, seed: 4, subsample: 0.5 },
  ],
  ["-t churned --monotone spend=-1,visits=1", { monotone: { spend: -1, visits: 1 } }],
  ["-t churned --interactions spend,visits --interactions city", { interactions: [["spend", "visits"], ["city"]] }],
  [
    "-t churned --class-weights yes=3,no=1 --classes yes,no",
    { classWeights: { yes: 3, no: 1 }, classes: ["yes", "no"] },
  ],
  [
    "-t churned --class-weights balanced --mode dart --extra-trees",
    { classWeights: "balanced", mode: "dart", extraTrees: true },
  ],
  ["-t churned --booster gblinear --l1 0.01 --no-center", { booster: "gblinear", l1: 0.01, center: false }],
  ["-t churned --weights spend --linear-leaves", { weights: "spend", linearLeaves: true }],
  [
    "-t spend --objective quantile --alpha 0.1,0.9",
    { target: "spend", objective: { name: "quantile", alpha: [0.1, 0.9] } },
  ],
  [
    "-t city --objective softmax --hessian-factor friedman",
    { target: "city", objective: { name: "softmax", hessianFactor: "friedman" } },
  ],
  [
    "-t spend --objective poisson --objective-max-delta-step 0.2",
    { target: "spend", objective: { name: "poisson", maxDeltaStep: 0.2 } },
  ],
])("%s gives the library's model", async (flags, options) => {
  expect((await trainWith(`${flags} --rounds 4`)).code).toBe(0);
  const model = await train(await readTable(data), { target: "churned", rounds: 4, ...options });
  expect(new Uint8Array(readFileSync(output))).toEqual(saveModel(model));
});

test("every option of the library has a flag", async () => {
  const tables = [
    trainOptions,
    foldOptions,
    ...Object.values(objectiveOptions),
    ...Object.values(boosters).map(({ options }) => options),
  ];
  const flags = (await command("help", "cv")).stdout.match(/--[\w-]+/g);
  expect(flags).toEqual(expect.arrayContaining(tables.flatMap(Object.keys).map(flagName)));
});

test("the settings that train chose can be typed back in", async () => {
  const { stdout } = await trainWith("-t churned --no-crosses --time-budget 60");
  expect(stdout).toMatch(/held-out logloss +[\d.e-]+ \(a constant gets 0\.\d+\)/);
  expect(await trainWith(`-t churned ${/^settings.*? (--.*)$/m.exec(stdout)[1]}`)).toMatchObject({ code: 0 });
});

test("validation files are read as the training file was, and stop it early", async () => {
  const opposite = customers(200, 200)
    .filter(({ city }) => city === "10")
    .map((row) => ({ ...row, churned: row.churned === "yes" ? "no" : "yes" }));
  const validation = file("opposite.jsonl", opposite.map((row) => JSON.stringify(row)).join("\n"));
  const summary = await summaryOf(`-t churned --rounds 50 --early-stopping 3 --validation ${validation}`);
  expect(summary).toMatchObject({ rounds: 1, scores: [{ set: "validation", metric: "logloss" }] });
  expect(summary.scores[0].value).toBeGreaterThan(Math.LN2);
});

test("a share of the rows can be held out", async () => {
  const { scores } = await summaryOf("-t churned --rounds 20 --validation 25% --metrics auc,accuracy");
  expect(scores.map(({ metric }) => metric)).toEqual(["auc", "accuracy"]);
  expect(scores[0].value).toBeGreaterThan(0.95);
});

test("a model is continued in place, with its own target", async () => {
  await trainWith("-t churned --rounds 3");
  expect(await summaryOf(`--initial-model ${output} --rounds 2`)).toMatchObject({ rounds: 5, classes: ["no", "yes"] });
});

test("columns can be ignored, or called categorical", async () => {
  await trainWith("-t churned --rounds 1 --ignore id,signup --categorical visits");
  const { features } = (await readModel(output)).data.schema;
  expect(features.map(({ name, type }) => `${name} ${type}`)).toEqual([
    "city category",
    "spend number",
    "visits category",
  ]);
});

test("a LibSVM file brings its labels, and query ids make it a ranking", async () => {
  const lines = (query) =>
    Array.from({ length: 30 }, (_, row) => `${row % 3} ${query(row)}1:${row % 3} 4:1`).join("\n");
  expect(
    await summaryOf(
      "--rounds 2",
      file(
        "plain.svm",
        lines(() => ""),
      ),
    ),
  ).toMatchObject({ classes: [0, 1, 2], features: 5 });
  const ranked = file(
    "ranked.svm",
    lines((row) => `qid:${Math.floor(row / 6)} `),
  );
  expect((await summaryOf("--rounds 2", ranked)).objective.name).toBe("lambdaRank");
  expect((await summaryOf("--rounds 2 --objective squared", ranked)).objective.name).toBe("squared");
});

test("a name that ends in .json gets the readable format", async () => {
  await command("train", data, "-t", "churned", "--rounds", "1", "-o", file("model.json"));
  expect(readFileSync(file("model.json"), "utf8")).toMatch(/^\{/);
});

test("a terminal gets a progress bar", async () => {
  const { isTTY } = process.stderr;
  process.stderr.isTTY = true;
  const { stderr } = await trainWith("-t churned --rounds 2").finally(() => (process.stderr.isTTY = isTTY));
  expect(stderr).toContain(`${"█".repeat(12)}${"░".repeat(12)}  1/2`);
});

test("cv scores as the library does", async () => {
  const { stdout } = await command("cv", data, ..."-t churned --rounds 5 --folds 3 --metrics auc --json".split(" "));
  const { scores } = await crossValidate(await readTable(data), {
    target: "churned",
    rounds: 5,
    folds: 3,
    metrics: ["auc"],
  });
  expect(JSON.parse(stdout).scores).toEqual(scores);
  expect((await command("cv", data, "-t", "spend", "--rounds", "2", "--folds", "2")).stdout).toMatch(
    /^metric +mean +deviation +fold 1 +fold 2\nrmse /,
  );
});

describe("refusals", () => {
  test.each([
    ["--rounds 1", 'Name the column to predict with --target. The columns are "id", "signup"'],
    ["-t churnd", 'Did you mean "churned"?'],
    ["-t visits", 'The label "visits" is missing in data row 1.'],
    ["-t churned --initial-model m.bwm --categorical visits", "cannot be used with"],
    ["-t churned --max-depth 2.5", "--max-depth must be an integer"],
    ["-t churned --max-depth deep", "It must be a number."],
    ["-t churned --maxdepth 2", "Did you mean --max-depth?"],
    ["-t churned --eta 0.1", "The option here is --learning-rate"],
    ["-t churned --booster gblinear --max-depth 2", 'does not apply to "gblinear"'],
    ["-t churned --delta 1", "--delta needs --objective huber or pseudoHuber."],
    ["-t churned --monotone spend", "name=number pairs"],
    ["-t churned --encoding klingon", "--encoding must be an encoding"],
    ["-t churned --xgboost-params absent.json", "Cannot read absent.json"],
  ])("%s", async (flags, message) => {
    const { code, stdout, stderr } = await command("train", data, "-o", file("never.bwm"), ...flags.split(" "));
    expect([code, stdout, existsSync(file("never.bwm"))]).toEqual([1, "", false]);
    expect(stderr).toMatch(/^error: .*\n$/);
    expect(stderr).toContain(message);
  });

  test.each([
    [data, "would replace an input"],
    [file(""), "it is a folder"],
    [file("absent/model.bwm"), "there is no such folder"],
  ])("the output %#", async (path, message) => {
    expect((await command("train", data, "-t", "churned", "-o", path)).stderr).toContain(message);
  });

  test("an ambiguous file names the flag that settles it", async () => {
    const dates = file("dates.csv", "day,y\n01/02/2024,1.5\n03/04/2024,2.5\n");
    expect((await trainWith("-t y --rounds 1", dates)).stderr).toContain(
      'Set the option --date-order to "dmy" or "mdy"',
    );
    expect((await trainWith("-t y --rounds 1 --date-order dmy", dates)).code).toBe(0);
  });
});

test("a model is not saved under the name of another format", async () => {
  const { stderr } = await command("train", file("few.csv", "x,y\n1,2\n"), "-t", "y", "-o", file("model.onnx"));
  expect(stderr).toContain("export it with convert");
});
