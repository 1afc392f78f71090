import { once } from "node:events";
import asc from "assemblyscript/asc";
import { beforeAll, expect, test } from "vitest";
import { MAX_HEAP_BYTES, withWorkspace } from "../src/index.js";

const SOURCE = `
export function count(job: usize, task: i32, thread: i32): void {
  atomic.add<i32>(job + 4 * task, 1);
}
/** The coordinating thread holds its task until a worker has one too. */
function meet(job: usize, thread: i32): void {
  if (thread) atomic.store<i32>(job, 1);
  while (!atomic.load<i32>(job)) {}
}
export function trapOnWorker(job: usize, task: i32, thread: i32): void {
  meet(job, thread);
  if (thread) unreachable();
}
export function hangOnWorker(job: usize, task: i32, thread: i32): void {
  meet(job, thread);
  while (thread) atomic.load<i32>(job);
}
export function trap(job: usize, task: i32, thread: i32): void {
  unreachable();
}`;

let kernels;

beforeAll(async () => {
  const compile = async (sharedMemory) => {
    const options = {
      runtime: "stub",
      enable: ["threads"],
      importMemory: true,
      maximumMemory: 65536,
      use: "abort=",
      sharedMemory,
    };
    const { binary, stderr } = await asc.compileString(SOURCE, options);
    expect(String(stderr)).toBe("");
    return Buffer.from(binary).toString("base64");
  };
  kernels = { shared: await compile(true), unshared: await compile(false) };
});

function countTasks(threads, tasks, jobs = 1) {
  return withWorkspace({ threads }, async (workspace) => {
    const counts = workspace.array(Int32Array, tasks);
    for (let job = 0; job < jobs; job++) await workspace.run(workspace.load(kernels).count, counts, tasks);
    return [...counts.values];
  });
}

function runKernel(threads, name) {
  return withWorkspace({ threads }, (workspace) =>
    workspace.run(workspace.load(kernels)[name], workspace.array(Int32Array, 1), threads),
  );
}

test.each([1, 2, 5])("every task of every job runs once on %i threads", async (threads) => {
  for (const tasks of [0, 1, 2, 3, 7, 100])
    expect(await countTasks(threads, tasks, 3000)).toEqual(Array(tasks).fill(3000));
});

test("a worker that throws rejects the work, and the next works", async () => {
  await expect(runKernel(2, "trapOnWorker")).rejects.toThrow("A worker thread failed: unreachable");
  expect(await countTasks(2, 4)).toEqual([1, 1, 1, 1]);
});

test("a worker that dies in a task rejects the work, and the next works", async () => {
  const started = once(process, "worker");
  const work = runKernel(3, "hangOnWorker");
  const workers = [];
  process.on("worker", (worker) => workers.push(worker));
  await started;
  await new Promise(setImmediate);
  for (const worker of workers) void worker.terminate();
  await expect(work).rejects.toThrow("A worker thread failed: it exited");
  expect(await countTasks(3, 4)).toEqual([1, 1, 1, 1]);
});

test.each([1, 2])("a trap on %i threads rejects the work, and the next works", async (threads) => {
  await expect(runKernel(threads, "trap")).rejects.toThrow("unreachable");
  expect(await countTasks(threads, 2)).toEqual([1, 1]);
});

test.each([1, 2])("a timer can abort endless work on %i threads", async (threads) => {
  const work = withWorkspace({ threads, signal: AbortSignal.timeout(20) }, async (workspace) => {
    const counts = workspace.array(Int32Array, 8);
    for (;;) await workspace.run(workspace.load(kernels).count, counts, 8);
  });
  await expect(work).rejects.toMatchObject({ name: "TimeoutError" });
});

test.each([1, 2])("memory comes back zeroed, and blocks outlive its growth, on %i threads", async (threads) => {
  await withWorkspace({ threads }, (workspace) => {
    const kept = workspace.copy(Float64Array, [1, 2, 3]);
    const free = workspace.mark();
    workspace.array(Uint8Array, 50e6).values.fill(255, 0, 1000);
    free();
    const copy = workspace.copy(Uint8Array, Array(70).fill(1));
    expect([...workspace.arrayAt(Uint8Array, copy.at(69), 65).values]).toEqual([1, ...Array(64).fill(0)]);
    expect(workspace.array(Uint8Array, 1000).values.some(Boolean)).toBe(false);
    expect([...kept.values]).toEqual([1, 2, 3]);
  });
});

test("work that needs more than 4 GiB is refused", async () => {
  const work = withWorkspace({ threads: 1 }, (workspace) => workspace.allocate(MAX_HEAP_BYTES));
  await expect(work).rejects.toThrow("the limit is 4");
});

test("work that overlaps gets a workspace each", async () => {
  const [first, second] = await withWorkspace({ threads: 1 }, async (outer) => [
    outer,
    await withWorkspace({ threads: 1 }, (inner) => inner),
  ]);
  expect(first).not.toBe(second);
});
