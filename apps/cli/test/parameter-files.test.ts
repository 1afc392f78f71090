import { loadModel } from "boostwood";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parameterFile } from "../../../packages/compat/test/helpers.js";
import { command, file } from "./command.js";

const lines = Array.from({ length: 120 }, (_, row) => [
  Number(row % 5 > 2),
  1 + (row % 2),
  row % 5,
  (row * 7) % 11,
  row % 3,
]);
const data = file("rows.csv", ["y,weight,shop,size,kind", ...lines].join("\n"));

async function trainWith(flag, parameters, ...flags) {
  const output = file("model.bwm");
  const result = await command("train", data, flag, file("parameters", parameters), "-o", output, ...flags);
  return { ...result, model: result.code === 0 ? loadModel(readFileSync(output)) : undefined };
}

const typesOf = ({ data }) => Object.fromEntries(data.schema.features.map(({ name, type }) => [name, type]));

test("trains from get_params(), and prints the notes once", async () => {
  const { model, stderr } = await trainWith("--xgboost-params", parameterFile("XGBClassifier.txt"), "--target", "y");
  expect(model.rounds).toBe(40);
  expect(model.data.training).toMatchObject({
    objective: { name: "logistic" },
    settings: { maxDepth: 3, learningRate: 0.2 },
  });
  expect(stderr.match(/enable_categorical/g)).toHaveLength(1);
});

test("a classifier's get_params() gets its objective from the target's classes", async () => {
  const { model } = await trainWith("--xgboost-params", parameterFile("XGBClassifier.txt"), "--target", "kind");
  expect(model.data.training.objective).toMatchObject({ name: "softmax", hessianFactor: 2 });
});

test("a flag overrides the file", async () => {
  const { model } = await trainWith(
    "--xgboost-params",
    '{"eta": 0.5, "max_depth": 2}',
    "-t",
    "y",
    "--max-depth",
    "4",
    "--rounds",
    "2",
  );
  expect(model.rounds).toBe(2);
  expect(model.data.training.settings).toMatchObject({ learningRate: 0.5, maxDepth: 4 });
});

test("train.conf names the columns, by positions that skip the label", async () => {
  const conf =
    "objective = binary\r\nnum_trees = 2\r\nlabel = name:y\r\nweight = 0\r\ncategorical_feature = 1\r\nignore_column = 3\r\n";
  const { model } = await trainWith("--lightgbm-params", conf);
  expect(model.data.training.targets).toEqual(["y"]);
  expect(typesOf(model)).toEqual({ shop: "category", size: "number" });
});

test("positions skip the columns that flags give a role", async () => {
  const { model } = await trainWith(
    "--xgboost-params",
    '{"feature_types": ["c", "q", "q"]}',
    "-t",
    "y",
    "--weights",
    "weight",
  );
  expect(typesOf(model)).toEqual({ shop: "category", size: "number", kind: "number" });
});

test.each([
  ["--xgboost-params", '{"max_dept": 2}', [], /^error: .*"max_dept".*"max_depth"/],
  ["--lightgbm-params", "zero_as_missing = true", [], /^error: .*zero_as_missing/],
  ["--lightgbm-params", "{}", ["--xgboost-params", data], /cannot be used with/],
])("%s refuses %s", async (flag, parameters, flags, message) => {
  const { code, stderr } = await trainWith(flag, parameters, "-t", "y", ...flags);
  expect([code, stderr]).toEqual([1, expect.stringMatching(message)]);
});
