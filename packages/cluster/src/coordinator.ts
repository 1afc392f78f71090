import { randomUUID } from "node:crypto";
import { addAbortListener, EventEmitter, once } from "node:events";
import { Queue, QueueEvents } from "bullmq";
import { connect, type Connection } from "./connection.js";
import { BEAT_MILLISECONDS, decode, encode, hashOf, KEY_PREFIX, VERSION, workersKey } from "./protocol.js";
import type { Payload, Ticket } from "./protocol.js";
import { RunStore, sweepShared } from "./store.js";

export interface CoordinatorSettings {
  readonly url: URL;
  readonly queue: string;
  readonly shared?: string;
  readonly patience: number;
  readonly onNote?: (note: string) => void;
}

// Results are in the store, where they expire, so the queue keeps nothing of a job that has ended.
const JOB_OPTIONS = { attempts: 3, backoff: { type: "fixed", delay: 500 }, removeOnComplete: true, removeOnFail: true };
const EVENTS_KEPT = 2000;
const CLEANUP_MILLISECONDS = 5000;

/**
 * One run's side of the queue. A job is named by its content, so a coordinator that starts again finds the results and
 * the queued jobs of the one before, and nothing is done or counted twice.
 */
export class Coordinator {
  private readonly id = randomUUID();
  private readonly run: string;
  private readonly store: RunStore;
  private readonly queue: Queue<Ticket>;
  private readonly events: QueueEvents;
  private readonly beats: NodeJS.Timeout;
  /** Emits a job's id when it leaves the queue, with the reason if it failed. */
  private readonly departures = new EventEmitter().setMaxListeners(0);
  private readonly queued = new Set<string>();
  private readonly end = new AbortController();
  private upload?: Promise<void>;
  private beatsWithoutRedis = 0;
  private beatsWithoutWorkers = 0;

  static async open(settings: CoordinatorSettings, payload: Payload): Promise<Coordinator> {
    if (settings.shared !== undefined) await sweepShared(settings.shared);
    const bytes = encode(payload);
    const connection = await connect(settings.url);
    const [seconds] = await connection.redis.time();
    return new Coordinator(settings, connection, bytes, Number(seconds) * 1000);
  }

  private constructor(
    private readonly settings: CoordinatorSettings,
    private readonly connection: Connection,
    private readonly payload: Buffer,
    serverTime: number,
  ) {
    this.run = hashOf(payload);
    this.store = new RunStore(connection.redis, settings.queue, this.run, settings.shared);
    const shared = { connection: connection.redis, prefix: KEY_PREFIX };
    this.queue = new Queue(settings.queue, { ...shared, streams: { events: { maxLen: EVENTS_KEPT } } });
    // Events are numbered by the server's clock. Starting from it, none is lost while the listener connects.
    this.events = new QueueEvents(settings.queue, { ...shared, lastEventId: `${serverTime}-0` })
      .on("completed", ({ jobId }) => this.departures.emit(jobId))
      .on("failed", ({ jobId, failedReason }) => this.departures.emit(jobId, failedReason));
    // A lost connection is for `beat` to judge.
    this.queue.on("error", () => undefined);
    this.events.on("error", () => undefined);
    this.beats = setInterval(() => this.beat(), BEAT_MILLISECONDS);
  }

  /** Has a worker run the job. With `forget`, its result is not kept for a later coordinator. */
  submit(job: unknown, { signal, forget }: { signal?: AbortSignal; forget?: boolean } = {}): Promise<unknown> {
    const stop = AbortSignal.any(signal ? [signal, this.end.signal] : [this.end.signal]);
    const input = encode({ version: VERSION, run: this.run, job, unique: forget && randomUUID() });
    return unlessAborted(stop, async () => {
      const id = hashOf(input);
      let result: Buffer | null;
      // A job leaves without a result where its data was lost, as when Redis restarts.
      while ((result = await this.store.getResult(id)) === null) await this.enqueue(id, input, stop);
      if (forget) await Promise.all([this.store.deleteBlob(id), this.store.deleteResult(id)]);
      return decode(result);
    });
  }

  /** A run that did not finish leaves its results, for the coordinator that takes it up again. */
  async close(finished: boolean): Promise<void> {
    clearInterval(this.beats);
    this.end.abort(new Error("The job was dropped, because its run ended."));
    // What cannot be cleared away now expires.
    await unlessAborted(AbortSignal.timeout(CLEANUP_MILLISECONDS), async () => {
      if (this.connection.redis.status !== "ready") return;
      await this.upload;
      await Promise.all([...this.queued].map((id) => this.queue.remove(id)));
      await this.store.deleteData();
      if (finished) await this.store.deleteResults();
    }).catch(() => undefined);
    this.connection.redis.disconnect();
    void Promise.allSettled([this.events.close(), this.queue.close()]);
  }

  /** Queues the job, unless it is there already, and waits for it to leave. */
  private async enqueue(id: string, input: Buffer, stop: AbortSignal): Promise<void> {
    stop.throwIfAborted();
    await (this.upload ??= this.store.putBlob(this.run, this.payload).finally(() => (this.upload = undefined)));
    stop.throwIfAborted();
    await this.store.putBlob(id, input);
    stop.throwIfAborted();
    this.queued.add(id);
    const [[failure]] = await Promise.all([
      once(this.departures, id, { signal: stop }) as Promise<[string?]>,
      this.queue.add("job", { version: VERSION, run: this.run, input: id }, { ...JOB_OPTIONS, jobId: id }),
    ]);
    this.queued.delete(id);
    if (failure !== undefined) throw new Error(failure);
  }

  /** Counts beats, not time, so that a busy coordinator blames no one else. */
  private beat(): void {
    const { queue, patience, onNote } = this.settings;
    const { redis, address } = this.connection;
    const isTooMany = (beats: number): boolean => beats * BEAT_MILLISECONDS > patience * 1000;
    if (isTooMany(++this.beatsWithoutRedis)) {
      return this.end.abort(new Error(`Redis at ${address} has not answered for ${patience} seconds.`));
    }
    Promise.all([this.store.renew(this.id), redis.exists(workersKey(queue))])
      .then(([isIntact, hasWorkers]) => {
        this.beatsWithoutRedis = 0;
        if (!isIntact) for (const id of this.queued) this.departures.emit(id);
        this.beatsWithoutWorkers = hasWorkers ? 0 : this.beatsWithoutWorkers + 1;
        const absence = `No worker is running on the queue "${queue}" at ${address}`;
        if (this.beatsWithoutWorkers === 1) onNote?.(`${absence}. Waiting up to ${patience} seconds for one.`);
        if (isTooMany(this.beatsWithoutWorkers + 1)) throw new Error(`${absence}. Start one with "boostwood worker".`);
      })
      .catch((error: unknown) => this.end.abort(error));
  }
}

/** A Redis command waits for as long as the connection is down, and cannot be cancelled. */
async function unlessAborted<Result>(signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
  signal.throwIfAborted();
  let listener: Disposable | undefined;
  try {
    return await new Promise((resolve, reject) => {
      listener = addAbortListener(signal, () => reject(signal.reason as Error));
      work().then(resolve, reject);
    });
  } finally {
    listener?.[Symbol.dispose]();
  }
}
