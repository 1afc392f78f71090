/** The few things that Node and browsers do differently. */
import type { WorkerMessage } from "./control.js";
import { workerSource } from "./generated/worker-source.js";

export interface WorkerHandle {
  send(message: WorkerMessage): void;
  stop(): void;
}

function nodeThreads(): typeof import("node:worker_threads") | undefined {
  return globalThis.process?.getBuiltinModule?.("node:worker_threads");
}

export function canShareMemory(): boolean {
  return nodeThreads() !== undefined || globalThis.crossOriginIsolated === true;
}

/** A browser's main thread may spin but not sleep. */
export function canSleep(): boolean {
  return nodeThreads() !== undefined || typeof document === "undefined";
}

/** How many threads can run at once: 1 where memory cannot be shared. */
export function availableThreads(): number {
  if (!canShareMemory()) return 1;
  return globalThis.process?.getBuiltinModule?.("node:os").availableParallelism() ?? navigator.hardwareConcurrency;
}

export function startWorker(onFailure: (cause: unknown) => void): WorkerHandle {
  const threads = nodeThreads();
  if (threads) {
    const worker = new threads.Worker(workerSource, { eval: true, execArgv: [] });
    worker.on("error", onFailure).on("exit", (code) => onFailure(new Error(`it exited with code ${code}`)));
    worker.unref();
    return { send: (message) => worker.postMessage(message), stop: () => void worker.terminate() };
  }
  const url = URL.createObjectURL(new Blob([workerSource], { type: "text/javascript" }));
  const worker = new Worker(url);
  worker.onerror = (event) => onFailure(new Error(event.message));
  return {
    send: (message) => worker.postMessage(message),
    stop: () => {
      worker.terminate();
      URL.revokeObjectURL(url);
    },
  };
}

/** Lets timers, input and painting run. Browsers clamp `setTimeout`, so they get a message instead. */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => {
    if (typeof setImmediate === "function") return void setImmediate(resolve);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}

/** A timer that does not keep a process alive. Returns the function that cancels it. */
export function backgroundTimer(action: () => void, milliseconds: number): () => void {
  const timer = setTimeout(action, milliseconds);
  timer.unref?.();
  return () => clearTimeout(timer);
}
