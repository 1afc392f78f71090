import { announceJob, claimTasks, Control, createControl, MAX_TASKS, type Task } from "./control.js";
import { availableThreads, canSleep, startWorker, type WorkerHandle } from "./platform.js";
import type { Turn } from "./turn.js";

/** About 0.2 ms: longer than the serial gaps in a round, far shorter than a scheduler's time slice. */
const SPINS = 20_000;
/** With more threads than cores, a spinning thread keeps a working one off its core. */
const CROWDED_SPINS = 200;
const SLEEP_MILLISECONDS = 5;

/**
 * The threads of one memory. The coordinating thread works too, and tasks are claimed one by one, so a worker that is
 * still starting or has lost its core delays nothing but the task that it holds.
 */
export class Crew {
  private readonly control: Int32Array;
  private readonly modules: WebAssembly.Module[] = [];
  private readonly kernels: Task[] = [];
  private readonly spins: number;
  private workers: WorkerHandle[] | undefined;
  private failure: Error | undefined;

  constructor(
    private readonly memory: WebAssembly.Memory,
    private readonly threads: number,
    private readonly turn: Turn,
  ) {
    this.control = createControl(threads);
    this.spins = threads > availableThreads() ? CROWDED_SPINS : SPINS;
  }

  get healthy(): boolean {
    return !this.failure && !Atomics.load(this.control, Control.failed);
  }

  learn(module: WebAssembly.Module, exports: WebAssembly.Exports): void {
    this.modules.push(module);
    this.kernels.push(...(Object.values(exports) as Task[]));
    for (const worker of this.workers ?? []) worker.send({ type: "load", module });
  }

  /** Runs a job's tasks on all threads. Returns a promise only if they outlast this thread's turn or keep it waiting. */
  run(kernel: Task, job: number, tasks: number, meanwhile?: () => void): Promise<void> | undefined {
    if (tasks > MAX_TASKS) throw new RangeError(`A job may have ${MAX_TASKS} tasks at most, not ${tasks}.`);
    if (this.failure) throw this.failure;
    if (!this.workers) this.hire();
    announceJob(this.control, this.kernels, kernel, job, tasks);
    return this.work(tasks, meanwhile) ? undefined : this.workPatiently(tasks);
  }

  dismiss(): void {
    for (const worker of this.workers ?? []) worker.stop();
  }

  private hire(): void {
    const { control, memory, spins } = this;
    this.workers = [];
    for (let thread = 1; thread < this.threads; thread++) {
      const worker = startWorker((cause) => this.fail(cause));
      worker.send({ type: "start", control, memory, thread, spins });
      for (const module of this.modules) worker.send({ type: "load", module });
      this.workers.push(worker);
    }
  }

  private fail(cause: unknown): void {
    // Where a security policy lets no worker start, the coordinating thread does every task.
    if (Atomics.load(this.control, Control.started) === 0) return;
    const reason = cause instanceof Error ? cause.message : String(cause);
    this.failure ??= new Error(`A worker thread failed: ${reason}`, { cause });
  }

  /** Returns whether the job is done. */
  private work(tasks: number, first?: () => void): boolean {
    const { control } = this;
    try {
      first?.();
      return claimTasks(control, this.kernels, 0, this.turn) && this.waitBriefly(tasks);
    } catch (error) {
      Atomics.store(control, Control.failed, 1);
      throw error;
    }
  }

  private waitBriefly(tasks: number): boolean {
    const { control } = this;
    for (let spin = 0; spin < this.spins; spin++) if (Atomics.load(control, Control.finished) === tasks) return true;
    if (!canSleep()) return false;
    Atomics.store(control, Control.coordinatorAsleep, 1);
    const finished = Atomics.load(control, Control.finished);
    if (finished < tasks) Atomics.wait(control, Control.finished, finished, SLEEP_MILLISECONDS);
    Atomics.store(control, Control.coordinatorAsleep, 0);
    return Atomics.load(control, Control.finished) === tasks;
  }

  /** News of a dead worker comes through the event loop, so a long wait has to visit it. */
  private async workPatiently(tasks: number): Promise<void> {
    do {
      await this.turn.pass();
      if (this.failure) throw this.failure;
    } while (!this.work(tasks));
  }
}
