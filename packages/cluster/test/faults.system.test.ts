import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { inspect as show } from "node:util";
import { crossValidate } from "boostwood";
import { Queue, QueueEvents } from "bullmq";
import { expect, onTestFinished, test } from "vitest";
import { redisExecutor } from "../src/index.js";
import { VERSION } from "../src/protocol.js";
import { watched } from "./fixtures/plugins.js";
import { makeRows, toCsv } from "./rows.js";
import { boostwood, freePort, inspect, PLUGINS, runKeys } from "./servers.js";
import { startRedis, startWorker, temporaryFolder } from "./servers.js";

const rows = makeRows(200);
const prices = { target: "price", ignore: ["grade"], rounds: 3 };

function cv(...args) {
  const data = join(temporaryFolder(), "rows.csv");
  writeFileSync(data, toCsv(rows));
  return ["cv", data, "--target", "price", "--rounds", "3", ...args];
}

test("without Redis, a command says so in one line", async () => {
  const server = `127.0.0.1:${await freePort()}`;
  for (const args of [cv(), ["worker"]]) {
    expect(await boostwood([...args, "--redis", `redis://:hush@${server}`]).ended).toEqual({
      code: 1,
      stdout: "",
      stderr: `error: Cannot connect to Redis at redis://${server}: connect ECONNREFUSED ${server}\n`,
    });
  }
});

test("a URL in the wrong place is shown without its password", async () => {
  const url = `redis://ada:hush@127.0.0.1:${await freePort()}`;
  for (const args of [cv(`--reddis=${url}`), ["cv", url, "--target", "price"]]) {
    const { code, stderr } = await boostwood(args).ended;
    expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining("redis://…@127.0.0.1") });
  }
});

test("without workers on its queue, a run says so, gives up and takes its jobs back", async () => {
  const { url } = await startRedis();
  await startWorker(url, ["--queue", "other"]);
  const { code, stderr } = await boostwood(cv("--redis", url, "--patience", "3")).ended;
  expect(code).toBe(1);
  expect(stderr).toMatch(/^note: No worker is running .* Waiting up to 3 seconds.*\nerror: No worker is running .*\n$/);
  expect(await runKeys(inspect(url))).toEqual([]);
  expect((await boostwood(cv("--redis", url, "--queue", "other")).ended).code).toBe(0);
});

test("a job that keeps failing ends the run with its cause, and the worker goes on", async () => {
  const { url } = await startRedis();
  await startWorker(url, ["--plugin", PLUGINS]);
  const executor = redisExecutor(url);
  await expect(
    crossValidate(rows, { ...prices, executor, objective: watched({ fail: "out of luck" }) }),
  ).rejects.toThrow(/A job failed on the worker .* \(attempt 3\): out of luck/);
  expect(await crossValidate(rows, { ...prices, executor })).toEqual(await crossValidate(rows, prices));
});

test("a worker names the plugin that it lacks", async () => {
  const { url } = await startRedis();
  await startWorker(url);
  await expect(crossValidate(rows, { ...prices, executor: redisExecutor(url), objective: watched() })).rejects.toThrow(
    /no objective {"name":"watched"}.*--plugin/,
  );
});

test("a worker that cannot see the shared folder says so", async () => {
  const { url } = await startRedis();
  await startWorker(url, ["--shared", temporaryFolder()]);
  const executor = redisExecutor(url, { shared: temporaryFolder() });
  await expect(crossValidate(rows, { ...prices, executor })).rejects.toThrow(/cannot be read in .*ENOENT/);
});

test("a worker refuses a job of another version", async () => {
  const { url } = await startRedis();
  await startWorker(url);
  const options = { connection: inspect(url), prefix: "boostwood" };
  const [queue, events] = [new Queue("jobs", options), new QueueEvents("jobs", { ...options, lastEventId: "0" })];
  onTestFinished(() => Promise.all([events.close(), queue.close()]));
  const job = await queue.add("job", { version: "0.0.1" });
  await expect(job.waitUntilFinished(events)).rejects.toThrow(`has boostwood ${VERSION}, and refuses a job from 0.0.1`);
});

test("a user, a password, a database and TLS work, and the password is never shown", async () => {
  const folder = temporaryFolder();
  const [key, certificate] = [join(folder, "key.pem"), join(folder, "certificate.pem")];
  const subject = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"];
  const request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", key, "-out", certificate, ...subject];
  execFileSync("openssl", request, { stdio: "pipe" });
  const port = await freePort();
  const { url: plain } = await startRedis([
    ...["--tls-port", `${port}`, "--tls-cert-file", certificate, "--tls-key-file", key, "--tls-auth-clients", "no"],
    ...["--user", "default", "off", "--user", "ada", "on", ">hush/@#", "~*", "+@all"],
  ]);
  const url = (password) => `rediss://ada:${encodeURIComponent(password)}@127.0.0.1:${port}/2`;
  const trusting = { NODE_EXTRA_CA_CERTS: certificate };

  const worker = await startWorker(url("hush/@#"), [], trusting);
  const [right, wrong, untrusting, anonymous] = await Promise.all([
    boostwood(cv("--redis", url("hush/@#")), trusting).ended,
    boostwood(cv("--redis", url("hush")), trusting).ended,
    boostwood(cv("--redis", url("hush/@#"))).ended,
    boostwood(cv("--redis", plain)).ended,
  ]);
  expect(right).toMatchObject({ code: 0, stdout: expect.stringContaining("rmse") });
  expect(wrong).toMatchObject({ code: 1, stderr: expect.stringContaining("WRONGPASS") });
  expect(untrusting).toMatchObject({ code: 1, stderr: expect.stringContaining("self-signed certificate") });
  expect(anonymous).toMatchObject({ code: 1, stderr: expect.stringContaining("NOAUTH") });

  const executor = redisExecutor(plain.replace("//", "//ada:hush@"));
  const error = await crossValidate(rows, { ...prices, executor }).catch((thrown) => thrown);
  expect(error.message).toContain("WRONGPASS");
  expect(show([worker.output, right, wrong, untrusting, error, executor], { depth: null })).not.toContain("hush");
});
