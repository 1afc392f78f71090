import { readdirSync, mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { crossValidate, matrix, predictBatches, train, tune } from "boostwood";
import { describe, expect, test } from "vitest";
import { redisExecutor } from "../src/index.js";
import { watched, worstError } from "./fixtures/plugins.js";
import { makeRows, toCsv } from "./rows.js";
import { boostwood, inspect, PLUGINS, runKeys, startRedis, startWorker, temporaryFolder, until } from "./servers.js";

const rows = makeRows(1500);
const grades = { target: "grade", ignore: ["price"], weights: "weight", rounds: 15, subsample: 0.8, seed: 3 };

async function twoWorkers(...args) {
  const { url } = await startRedis();
  const workers = await Promise.all([startWorker(url, args), startWorker(url, args)]);
  return { url, workers, redis: inspect(url), executor: redisExecutor(url) };
}

describe("two workers give what a local run gives, and leave nothing behind", () => {
  test("in cross-validation", async () => {
    const { executor, redis } = await twoWorkers();
    const options = { ...grades, metrics: ["logloss", "auc"], objective: { name: "softmax", hessianFactor: 2 } };
    expect(await crossValidate(rows, { ...options, executor })).toEqual(await crossValidate(rows, options));
    await until(async () => expect(await runKeys(redis)).toEqual([]));
  });

  test("in a search, whose data each worker fetches once", async () => {
    const { executor, redis, workers } = await twoWorkers();
    const options = { ...grades, trials: 12 };
    const [remote, local] = [await tune(rows, { ...options, executor }), await tune(rows, options)];
    expect(remote.trials).toEqual(local.trials);
    expect(remote.model.data).toEqual(local.model.data);
    for (const { output } of workers) expect(output.stderr.match(/fetched/g)).toHaveLength(1);
    await until(async () => expect(await runKeys(redis)).toEqual([]));
  });

  test("in scoring, with batches of any size, equal ones among them, in input order", async () => {
    const { executor, redis } = await twoWorkers();
    const model = await train(rows, grades);
    const batches = Array.from({ length: 50 }, (_, index) => ({ data: rows.slice(0, 1 + ((index * 601) % 1202)) }));
    const scored = [];
    for await (const { predictions } of predictBatches(model, batches, { executor, rounds: 9 }))
      scored.push(predictions);
    expect(scored).toEqual(batches.map(({ data }) => model.predict(data, { rounds: 9 })));
    await until(async () => expect(await runKeys(redis)).toEqual([]));
  });

  test("with the user's own objective and metric", async () => {
    const { executor } = await twoWorkers("--plugin", PLUGINS);
    const objective = watched();
    const options = {
      target: "price",
      ignore: ["grade"],
      rounds: 5,
      objective,
      metrics: [objective.metric, worstError],
    };
    expect(await crossValidate(rows, { ...options, executor })).toEqual(await crossValidate(rows, options));
  });

  test("when two coordinators run the same thing at once", async () => {
    const { executor } = await twoWorkers();
    const [few, more] = [3, 9].map((trials) => ({ ...grades, trials }));
    const remote = await Promise.all([few, more, more].map((options) => tune(rows, { ...options, executor })));
    const local = await Promise.all([few, more, more].map((options) => tune(rows, options)));
    expect(remote.map(({ trials }) => trials)).toEqual(local.map(({ trials }) => trials));
  });

  test("on the command line", async () => {
    const { url } = await twoWorkers();
    const folder = temporaryFolder();
    const [data, model] = [join(folder, "rows.csv"), join(folder, "model.bwm")];
    writeFileSync(data, toCsv(makeRows(150_000)));
    const training = [data, "--target", "grade", "--ignore", "price", "--rounds", "3"];
    expect(await boostwood(["train", ...training, "--output", model]).ended).toMatchObject({ code: 0 });

    for (const args of [
      ["cv", ...training, "--json"],
      ["tune", ...training, "--trials", "3", "--json"],
      ["predict", model, data, "--keep", "price"],
    ]) {
      const [local, remote] = await Promise.all([boostwood(args).ended, boostwood([...args, "--redis", url]).ended]);
      expect(remote.code, remote.stderr).toBe(0);
      expect(remote.stdout.length).toBeGreaterThan(50);
      expect(remote.stdout === local.stdout, `${args[0]} prints the same`).toBe(true);
    }
  });
});

describe("a large dataset", () => {
  const values = Float32Array.from({ length: 3_000_001 }, (_, index) => Math.sin(index * index)).subarray(1);
  const data = matrix(values, { columns: 50 });
  const options = { labels: Array.from({ length: 60_000 }, (_, row) => values[row * 50]), rounds: 2, folds: 2 };

  test("goes through Redis in chunks", async () => {
    const { url } = await startRedis(["--proto-max-bulk-len", "5mb"]);
    await startWorker(url);
    const executor = redisExecutor(url);
    expect(await crossValidate(data, { ...options, executor })).toEqual(await crossValidate(data, options));
  });

  test("goes through a shared folder, past a Redis too small for it", async () => {
    const { url } = await startRedis(["--maxmemory", "8mb"]);
    await startWorker(url);
    await expect(crossValidate(data, { ...options, executor: redisExecutor(url) })).rejects.toThrow(/maxmemory/);

    const shared = temporaryFolder();
    for (const name of ["mine", `boostwood-${"0".repeat(64)}`]) {
      mkdirSync(join(shared, name));
      utimesSync(join(shared, name), 0, 0);
    }
    const executor = redisExecutor(url, { shared });
    expect(await crossValidate(data, { ...options, executor })).toEqual(await crossValidate(data, options));
    expect(readdirSync(shared)).toEqual(["mine"]);
  });
});
