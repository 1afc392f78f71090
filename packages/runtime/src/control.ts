/** What the coordinating thread and its workers agree on: a block of atomics, and how tasks are claimed from it. */

/** Indices into the control block. Words that different threads write often sit on different cache lines. */
export const Control = {
  /** The tasks not yet claimed, and above them the number of functions that a thread must know to claim one. */
  ticket: 0,
  kernel: 1,
  job: 2,
  tasks: 3,
  finished: 16,
  sleepers: 32,
  coordinatorAsleep: 33,
  failed: 34,
  started: 35,
  length: 48,
} as const;

export const TASK_BITS = 20;
export const MAX_TASKS = 2 ** TASK_BITS - 1;

/** A kernel that does one of a job's tasks. `thread` is below the workspace's `threads`, for picking scratch space. */
export type Task = (job: number, task: number, thread: number) => void;

export type WorkerMessage =
  | { type: "start"; control: Int32Array; memory: WebAssembly.Memory; thread: number; spins: number }
  | { type: "load"; module: WebAssembly.Module };

export function instantiate(module: WebAssembly.Module, memory: WebAssembly.Memory): WebAssembly.Exports {
  return new WebAssembly.Instance(module, { env: { memory } }).exports;
}

/** Runs tasks until none is left for this thread or its turn is over, and returns the ticket that it saw last. */
export function claimTasks(
  control: Int32Array,
  kernels: readonly Task[],
  thread: number,
  turn?: { isOver(): boolean },
): number {
  for (;;) {
    const ticket = Atomics.load(control, Control.ticket);
    const unclaimed = ticket & MAX_TASKS;
    if (unclaimed === 0 || ticket >>> TASK_BITS > kernels.length) return ticket;
    if (Atomics.compareExchange(control, Control.ticket, ticket, ticket - 1) !== ticket) continue;
    // The job cannot end before this task does, so its description holds still.
    const tasks = control[Control.tasks];
    kernels[control[Control.kernel]](control[Control.job], tasks - unclaimed, thread);
    const wasLast = Atomics.add(control, Control.finished, 1) === tasks - 1;
    if (wasLast && Atomics.load(control, Control.coordinatorAsleep)) Atomics.notify(control, Control.finished);
    if (turn?.isOver()) return ticket;
  }
}
