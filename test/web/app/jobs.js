// What Node and the browser both run.
import { explain, loadModel, predictOnThreads, readTable, saveModel, train } from "boostwood";

/** Made by arithmetic alone, which every engine agrees on. */
export function records(count) {
  let state = 1;
  const random = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
  return Array.from({ length: count }, (_, row) => {
    const [a, b, shop] = [random(), random(), Math.floor(random() * 12)];
    const amount = 0.1 + 3 * a * b + (shop % 3) + random();
    const grade = Math.floor(amount);
    const answers = { amount, grade, tier: `t${grade}`, large: amount > 2.2, query: row >> 4 };
    return { a, b: b < 0.1 ? null : b, noise: random(), shop: `shop ${shop}`, ...answers };
  });
}

const ANSWERS = ["amount", "grade", "tier", "large", "query"];
const scored = { rounds: 12, validation: 0.2 };

/** Validation puts each metric's curve into the model's file. */
export const CASES = {
  threads: { rows: 60_000, target: "large", rounds: 30, threads: 3 },
  automatic: { rows: 600, target: "large" },
  "automatic, classes": { rows: 300, target: "tier" },
  "automatic, numbers": { rows: 300, target: "amount" },
  sampled: { ...scored, target: "amount", subsample: 0.6, colsampleByNode: 0.7, growth: "leafwise", maxLeaves: 20 },
  linear: { ...scored, target: "large", booster: "gblinear" },
  logistic: { ...scored, target: "large", metrics: ["logloss", "auc"] },
  softmax: { ...scored, target: "tier" },
  oneVsAll: { ...scored, target: "tier", objective: "oneVsAll" },
  lambdaRank: { ...scored, target: "grade", groups: "query", objective: "lambdaRank" },
  ...Object.fromEntries(
    ["poisson", "gamma", "tweedie", "squaredLog", "pseudoHuber", "fair", "quantile", "cox", "aft"].map((objective) => [
      objective,
      { ...scored, target: "amount", objective },
    ]),
  ),
};

const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

export async function trained(name) {
  const { rows = 2000, ...options } = CASES[name];
  const ignore = ANSWERS.filter((column) => column !== options.target && column !== options.groups);
  const model = await train(records(rows), { ...options, ignore });
  return { json: saveModel(model, { format: "json" }), bytes: hex(saveModel(model)) };
}

export async function served(json) {
  const model = loadModel(json);
  const rows = records(1000);
  return {
    batch: Array.from(model.predict(rows)),
    onThreads: Array.from(await predictOnThreads(model, rows)),
    one: Array.from([model.predictOne(rows[0])].flatMap((output) => (output.length ? [...output] : output))),
    classes: model.classify(rows),
    shap: Array.from(explain(model, rows.slice(0, 200))),
  };
}

export async function read(bytes) {
  const table = await readTable(new Blob([Uint8Array.from(bytes)]));
  return table.columns.map(({ name, values, codes, labels }) => ({ name, cells: Array.from(values ?? codes), labels }));
}
