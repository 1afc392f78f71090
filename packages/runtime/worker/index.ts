import { claimTasks, Control, instantiate, type Task, type WorkerMessage } from "../src/control.js";

const kernels: Task[] = [];
let setup: Extract<WorkerMessage, { type: "start" }>;

function awaitNewJob(control: Int32Array, seen: number): void {
  for (let spin = 0; spin < setup.spins; spin++) if (Atomics.load(control, Control.jobNumber) !== seen) return;
  Atomics.add(control, Control.sleepers, 1);
  Atomics.wait(control, Control.jobNumber, seen);
  Atomics.sub(control, Control.sleepers, 1);
}

/** Works until a job needs a module that is still in this thread's message queue. */
function serve(): void {
  const { control, thread } = setup;
  try {
    for (;;) {
      const seen = Atomics.load(control, Control.jobNumber);
      if (!claimTasks(control, kernels, thread)) return;
      awaitNewJob(control, seen);
    }
  } catch (error) {
    Atomics.store(control, Control.failed, 1);
    throw error;
  }
}

function receive(message: WorkerMessage): void {
  if (message.type === "start") {
    setup = message;
    Atomics.add(setup.control, Control.started, 1);
  } else {
    kernels.push(...(Object.values(instantiate(message.module, setup.memory)) as Task[]));
    serve();
  }
}

const port = globalThis.process?.getBuiltinModule?.("node:worker_threads").parentPort;
if (port) port.on("message", receive);
else addEventListener("message", (event: MessageEvent<WorkerMessage>) => receive(event.data));
