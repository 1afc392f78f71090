import { hostname } from "node:os";
import { localExecutor, trainOptions, type FoldJob, type JobControl, type Scorer } from "@boostwood/core";
import { deserializeModel } from "@boostwood/serialize";
import { UnrecoverableError, Worker, type Job } from "bullmq";
import { connect, parseRedisUrl } from "./connection.js";
import { checkClusterOptions, type ClusterOptions } from "./options.js";
import { resolvePlugins, type BuiltIns, type PluginModule } from "./plugins.js";
import { BEAT_MILLISECONDS, decode, encode, KEY_PREFIX, VERSION, workersKey } from "./protocol.js";
import type { Payload, Ticket } from "./protocol.js";
import { RunStore } from "./store.js";

export interface WorkerOptions extends ClusterOptions {
  /** The `boostwood` package's exports. */
  readonly builtIns: BuiltIns;
  /** Modules with the user's own objectives, metrics and boosters. */
  readonly plugins?: readonly PluginModule[];
  /** For each job. Default: all cores. */
  readonly threads?: number;
}

export interface ClusterWorker {
  /** Finishes the job in hand, and disconnects. */
  close(): Promise<void>;
}

/** A run whose payload this worker holds. */
interface HeldRun {
  readonly store: RunStore;
  readonly ended: AbortController;
  readonly perform: Performer;
}

type Performer = (job: unknown, control: JobControl) => Promise<unknown>;

// Training yields to the event loop many times a second, so a short lock is safe, and frees a dead worker's job soon.
const LOCKS = { lockDuration: 10_000, lockRenewTime: 2000, stalledInterval: 2000, maxStalledCount: 2 };
const ALIVE_MILLISECONDS = 5 * BEAT_MILLISECONDS;

function performerOf(payload: Payload, { builtIns, plugins = [] }: WorkerOptions): Performer {
  if (payload.kind === "model") {
    const scorer = localExecutor.openScorer(deserializeModel(payload.file));
    return (rows, control) => scorer.run(rows as Parameters<Scorer["run"]>[0], control);
  }
  const runner = localExecutor.open({
    dataset: { ...payload.dataset, cache: new Map() },
    folds: payload.folds,
    plugins: resolvePlugins(payload.plugins, builtIns, plugins),
  });
  return (job, control) => runner.run(JSON.parse(job as string) as FoldJob, control);
}

/** Takes one job at a time until it is closed. */
export async function startWorker(url: string, options: WorkerOptions): Promise<ClusterWorker> {
  const queue = checkClusterOptions(options, { threads: trainOptions.threads }, ["builtIns", "plugins"]);
  const { threads, shared, onNote } = options;
  const { redis, address } = await connect(parseRedisUrl(url));
  const name = `${hostname()}:${process.pid}`;
  const held = new Map<string, HeldRun>();

  async function hold(run: string): Promise<HeldRun | undefined> {
    const store = new RunStore(redis, queue, run, shared);
    const bytes = await store.getBlob(run);
    if (bytes === undefined) return undefined;
    onNote?.(`Run ${run.slice(0, 8)}: fetched ${bytes.length.toLocaleString("en-US")} bytes.`);
    const entry = { store, ended: new AbortController(), perform: performerOf(decode(bytes) as Payload, options) };
    held.set(run, entry);
    return entry;
  }

  /** A job whose run has ended leaves the queue without a result. */
  async function work({ run, input }: Ticket): Promise<void> {
    const entry = held.get(run) ?? (await hold(run));
    if (entry === undefined || (await entry.store.getResult(input)) !== null) return;
    const bytes = await entry.store.getBlob(input);
    if (bytes === undefined) return;
    const { signal } = entry.ended;
    try {
      const result = await entry.perform((decode(bytes) as { job: unknown }).job, { threads, signal });
      await entry.store.putResult(input, encode(result));
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  async function take({ data, attemptsMade }: Job<Ticket>): Promise<void> {
    if (data.version !== VERSION) {
      const versions = `The worker ${name} has boostwood ${VERSION}, and refuses a job from ${data.version}.`;
      throw new UnrecoverableError(`${versions} Install one version on all machines.`);
    }
    await work(data).catch((cause: Error) => {
      const attempt = `attempt ${attemptsMade + 1}`;
      throw new Error(`A job failed on the worker ${name} (${attempt}): ${cause?.message ?? cause}`, { cause });
    });
  }

  /** Says that a worker is alive, and lets go of the runs that have ended. */
  async function beat(): Promise<void> {
    await redis.set(workersKey(queue), name, "PX", ALIVE_MILLISECONDS);
    for (const [run, { store, ended }] of held) {
      if (await store.isOpen()) continue;
      held.delete(run);
      ended.abort();
    }
  }

  await beat().catch((cause: Error) => {
    redis.disconnect();
    throw new Error(`Redis at ${address} refuses the worker: ${cause.message}`);
  });
  const beats = setInterval(() => redis.status === "ready" && void beat().catch(report), BEAT_MILLISECONDS);
  const worker = new Worker<Ticket>(queue, take, { connection: redis, prefix: KEY_PREFIX, ...LOCKS })
    .on("failed", (_, { message }) => onNote?.(message))
    .on("error", report);

  // Each attempt to reconnect fails alike, and is worth one line.
  let lastProblem: string | undefined;
  function report({ message, code }: NodeJS.ErrnoException): void {
    const problem = `Redis at ${address}: ${message || code}`;
    if (problem !== lastProblem) onNote?.((lastProblem = problem));
  }
  redis.on("ready", () => {
    lastProblem = undefined;
    onNote?.(`Connected to Redis at ${address} again.`);
  });
  onNote?.(`Worker ${name} is waiting for jobs on the queue "${queue}" at ${address}.`);

  return {
    async close() {
      await worker.close(redis.status !== "ready");
      clearInterval(beats);
      redis.disconnect();
    },
  };
}
