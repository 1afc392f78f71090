import { expect, test } from "vitest";
import { command, file } from "./command.js";
import { csvOf, customers } from "./customers.js";
import { boostwood } from "./process.js";

const data = file("customers.csv", csvOf(customers(120)));
const search = ["tune", data, "--target", "churned", "--rounds", "10", "--trials", "5"];
const space = ["--space", "max-depth=1,3", "--space", "l2=0.1..10:log"];

test("prints a table, best first, and saves the model that its last line trains", async () => {
  const { stdout } = await command(...search, ...space, "--threads", "1", "--output", file("best.bwm"));
  const lines = stdout.trim().split("\n");
  expect(lines[0].split(/ +/)).toEqual(["trial", "logloss", "deviation", "folds", "rounds", "max-depth", "l2"]);
  expect(lines.at(-1)).toMatch(/^best: --max-depth 3 --l2 [\d.]+ --rounds 10$/);
  await command("train", data, "--target", "churned", ...lines.at(-1).split(" ").slice(1), "-o", file("again.bwm"));
  const predictions = async (model) => (await command("predict", file(model), data)).stdout;
  expect(await predictions("again.bwm")).toBe(await predictions("best.bwm"));
});

test("trials on threads give what they give in turn", async () => {
  const args = [...search, ...space, "--metrics", "auc", "--json", "--threads"];
  const [one, two] = await Promise.all(["1", "2"].map((threads) => boostwood([...args, threads])));
  expect(JSON.parse(two.stdout).trials).toHaveLength(5);
  expect(two.stdout).toBe(one.stdout);
});

test("a trial that fails on a thread ends the command with one line", async () => {
  const args = ["--target", "spend", "--rounds", "50", "--space", "learning-rate=1e300", "--threads", "2"];
  const { code, stderr } = await boostwood(["tune", data, ...args]);
  expect(code).toBe(1);
  expect(stderr.trim().split("\n").at(-1)).toMatch(/^error: .*not finite/);
});

test.each([
  ["max-depth", "name=a,b,c"],
  ["max-dept=1,2", "Did you mean"],
  ["l2=a..b", "must be a number"],
])("refuses the space %s", async (axis, message) => {
  expect((await command(...search, "--space", axis)).stderr).toContain(message);
});
