/** What the coordinating thread and its workers agree on: a block of atomics, and how tasks are claimed from it. */

/** Indices into the control block. Words that different threads write often sit on different cache lines. */
export const Control = {
  /** Counts the jobs, so that a worker can wait for the next. */
  jobNumber: 0,
  kernel: 1,
  job: 2,
  tasks: 3,
  finished: 16,
  sleepers: 32,
  coordinatorAsleep: 33,
  failed: 34,
  started: 35,
  firstTicket: 48,
} as const;

const LINE_WORDS = 16;
const TASK_BITS = 20;
export const MAX_TASKS = 2 ** TASK_BITS - 1;

/** A kernel that does one of a job's tasks. `thread` is below the workspace's `threads`, for picking scratch space. */
export type Task = (job: number, task: number, thread: number) => void;

export type WorkerMessage =
  | { type: "start"; control: Int32Array; memory: WebAssembly.Memory; thread: number; spins: number }
  | { type: "load"; module: WebAssembly.Module };

export function instantiate(module: WebAssembly.Module, memory: WebAssembly.Memory): WebAssembly.Exports {
  return new WebAssembly.Instance(module, { env: { memory } }).exports;
}

export function createControl(threads: number): Int32Array {
  return new Int32Array(new SharedArrayBuffer(ticketOf(threads) * Int32Array.BYTES_PER_ELEMENT));
}

/**
 * Each thread has a share of a job's tasks, the same from job to job, so that its part of the data stays in its
 * cache. The share's ticket holds the tasks not yet claimed, and above them the number of functions that a thread must
 * know to claim one.
 */
function ticketOf(thread: number): number {
  return Control.firstTicket + thread * LINE_WORDS;
}

function threadsOf(control: Int32Array): number {
  return (control.length - Control.firstTicket) / LINE_WORDS;
}

function shareStart(control: Int32Array, thread: number): number {
  return Math.ceil((control[Control.tasks] * thread) / threadsOf(control));
}

export function announceJob(
  control: Int32Array,
  kernels: readonly Task[],
  kernel: Task,
  job: number,
  tasks: number,
): void {
  control[Control.kernel] = kernels.indexOf(kernel);
  control[Control.job] = job;
  control[Control.tasks] = tasks;
  control[Control.finished] = 0;
  for (let thread = 0; thread < threadsOf(control); thread++) {
    const share = shareStart(control, thread + 1) - shareStart(control, thread);
    Atomics.store(control, ticketOf(thread), (kernels.length << TASK_BITS) | share);
  }
  Atomics.add(control, Control.jobNumber, 1);
  if (Atomics.load(control, Control.sleepers)) Atomics.notify(control, Control.jobNumber, tasks - 1);
}

/**
 * Runs this thread's share of the tasks, then what is left of the others'. Returns false if it had to stop before all
 * were claimed: its turn was over, or the job needs a module that it has not loaded.
 */
export function claimTasks(
  control: Int32Array,
  kernels: readonly Task[],
  thread: number,
  turn?: { isOver(): boolean },
): boolean {
  const threads = threadsOf(control);
  for (let emptied = 0; emptied < threads;) {
    const owner = (thread + emptied) % threads;
    const ticket = Atomics.load(control, ticketOf(owner));
    if (ticket >>> TASK_BITS > kernels.length) return false;
    const unclaimed = ticket & MAX_TASKS;
    if (unclaimed === 0) emptied++;
    else if (Atomics.compareExchange(control, ticketOf(owner), ticket, ticket - 1) === ticket) {
      // The job cannot end before this task does, so its description holds still.
      const tasks = control[Control.tasks];
      kernels[control[Control.kernel]](control[Control.job], shareStart(control, owner + 1) - unclaimed, thread);
      const wasLast = Atomics.add(control, Control.finished, 1) === tasks - 1;
      if (wasLast && Atomics.load(control, Control.coordinatorAsleep)) Atomics.notify(control, Control.finished);
      if (turn?.isOver()) return false;
    }
  }
  return true;
}
