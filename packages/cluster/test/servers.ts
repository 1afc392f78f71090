/** Redis servers and `boostwood` processes on loopback, which end with the test that started them. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Redis } from "ioredis";
import { expect, onTestFinished, vi } from "vitest";

const CLI = fileURLToPath(new URL("../../../apps/cli/dist/main.js", import.meta.url));
export const PLUGINS = fileURLToPath(new URL("fixtures/plugins.js", import.meta.url));

export const until = (check) => vi.waitFor(check, { timeout: 60_000, interval: 25 });

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "boostwood-cluster-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

function start(command, args, env = {}) {
  const child = spawn(command, args, { env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "pipe"] });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  const ended = once(child, "close").then(([code]) => ({ code, ...output }));
  const kill = (signal = "SIGKILL") => (child.kill(signal), ended);
  onTestFinished(() => kill());
  return { pid: child.pid, output, ended, kill };
}

export const boostwood = (args, env?) => start(process.execPath, [CLI, ...args], env);

export async function startRedis(args = [], port?) {
  port ??= await freePort();
  const options = ["--bind", "127.0.0.1", "--port", `${port}`, "--save", "", "--dir", temporaryFolder()];
  const server = start("redis-server", [...options, ...args]);
  await Promise.race([server.ended, until(() => expect(server.output.stdout).toContain("Ready to accept"))]);
  return { ...server, port, url: `redis://127.0.0.1:${port}` };
}

export async function startWorker(url, args = [], env?) {
  const worker = boostwood(["worker", "--redis", url, "--threads", "1", ...args], env);
  await until(() => expect(worker.output.stderr).toContain("waiting for jobs"));
  return worker;
}

export function inspect(url) {
  const redis = new Redis(url, { maxRetriesPerRequest: null }).on("error", () => undefined);
  onTestFinished(() => redis.disconnect());
  return redis;
}

/** All keys but the few that say that the queue and its workers exist. */
export async function runKeys(redis) {
  return (await redis.keys("*")).filter((key) => !/:(meta|id|events|marker|stalled-check|stalled|workers)$/.test(key));
}
