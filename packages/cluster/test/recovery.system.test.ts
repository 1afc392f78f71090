import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { crossValidate, tune } from "boostwood";
import { expect, test } from "vitest";
import { redisExecutor } from "../src/index.js";
import { watched } from "./fixtures/plugins.js";
import { makeRows, toCsv } from "./rows.js";
import { boostwood, inspect, PLUGINS, runKeys, startRedis, startWorker, temporaryFolder, until } from "./servers.js";

const rows = makeRows(600);
const prices = { target: "price", ignore: ["grade"], rounds: 5 };
const search = { ...prices, trials: 6, folds: 3, prune: false };
const JOBS = 18;

/** A Redis, and an objective that tells which workers have started jobs, and holds them up while the gate is shut. */
async function setUp() {
  const server = await startRedis();
  const folder = temporaryFolder();
  const [log, gate] = [join(folder, "log"), join(folder, "gate")];
  const started = () => (existsSync(log) ? readFileSync(log, "utf8").trim().split("\n").map(Number) : []);
  return {
    server,
    executor: redisExecutor(server.url),
    objective: watched({ log, gate }),
    addWorker: () => startWorker(server.url, ["--plugin", PLUGINS]),
    starts: () => started().filter((pid) => pid !== process.pid),
    shut: () => writeFileSync(gate, ""),
    open: () => rmSync(gate),
  };
}

const localTrials = async () => (await tune(rows, { ...search, objective: watched() })).trials;

test("the job of a worker that is killed goes to another, and every trial counts once", async () => {
  const { executor, objective, addWorker, starts, shut, open } = await setUp();
  const [victim] = await Promise.all([addWorker(), addWorker()]);
  const reported = [];
  shut();
  const running = tune(rows, { ...search, objective, executor, onTrial: ({ trial }) => reported.push(trial) });
  await until(() => expect(starts()).toContain(victim.pid));
  await victim.kill();
  open();
  expect((await running).trials).toEqual(await localTrials());
  expect(reported.sort()).toEqual([1, 2, 3, 4, 5, 6]);
  expect(starts()).toHaveLength(JOBS + 1);
});

test("a worker that is asked to stop finishes its job first", async () => {
  const { executor, objective, addWorker, starts, shut, open } = await setUp();
  const [leaver] = await Promise.all([addWorker(), addWorker()]);
  shut();
  const running = tune(rows, { ...search, objective, executor });
  await until(() => expect(starts()).toContain(leaver.pid));
  const left = leaver.kill("SIGTERM");
  await until(() => expect(leaver.output.stderr).toContain("Stopping"));
  open();
  expect((await left).code).toBe(0);
  expect((await running).trials).toEqual(await localTrials());
  expect(starts()).toHaveLength(JOBS);
});

test("a search that is aborted and started again repeats no finished job", async () => {
  const { server, executor, objective, addWorker, starts } = await setUp();
  await addWorker();
  const stop = new AbortController();
  const onTrial = ({ trial }) => trial === 2 && stop.abort();
  const aborted = tune(rows, { ...search, objective, executor, signal: stop.signal, onTrial });
  await expect(aborted).rejects.toMatchObject({ name: "AbortError" });
  expect(starts().length).toBeLessThan(JOBS);

  expect((await tune(rows, { ...search, objective, executor })).trials).toEqual(await localTrials());
  // Only the job that was in hand may have been cut short.
  expect([JOBS, JOBS + 1]).toContain(starts().length);
  const redis = inspect(server.url);
  await until(async () => expect(await runKeys(redis)).toEqual([]));
});

test("a command that is killed leaves only data that expires, and goes on where it was", async () => {
  const { url } = await startRedis();
  const redis = inspect(url);
  const data = join(temporaryFolder(), "rows.csv");
  writeFileSync(data, toCsv(makeRows(20_000)));
  const args = ["tune", data, "--target", "price", "--rounds", "40", "--trials", "12", "--no-prune", "--json"];
  const completed = async () =>
    (await redis.xrange("boostwood:jobs:events", "-", "+")).filter(([, fields]) => fields[1] === "completed").length;
  await startWorker(url);

  const first = boostwood([...args, "--redis", url]);
  await until(async () => expect(await completed()).toBeGreaterThan(7));
  expect((await first.kill()).code).toBeNull();
  await until(async () => expect(await runKeys(redis)).toHaveLength(2));
  for (const key of await runKeys(redis)) expect(await redis.ttl(key)).toBeGreaterThan(0);

  const [again, local] = await Promise.all([boostwood([...args, "--redis", url]).ended, boostwood(args).ended]);
  expect(again.stdout).toBe(local.stdout);
  expect(await completed()).toBe(12 * 5);
  expect(await runKeys(redis)).toEqual([]);
});

test("a run outlasts a Redis that restarts empty", async () => {
  const { server, executor, objective, addWorker, starts, shut, open } = await setUp();
  await addWorker();
  shut();
  const running = crossValidate(rows, { ...prices, objective, executor });
  await until(() => expect(starts()).toHaveLength(1));
  await server.kill();
  await startRedis([], server.port);
  open();
  expect(await running).toEqual(await crossValidate(rows, { ...prices, objective }));
});

test("a run fails once Redis has been gone too long", async () => {
  const { server, objective, addWorker, starts, shut } = await setUp();
  await addWorker();
  shut();
  const running = crossValidate(rows, { ...prices, objective, executor: redisExecutor(server.url, { patience: 2 }) });
  await until(() => expect(starts()).toHaveLength(1));
  await server.kill();
  await expect(running).rejects.toThrow(`Redis at ${server.url} has not answered for 2 seconds.`);
});
