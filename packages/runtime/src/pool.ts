import { availableThreads, backgroundTimer, canShareMemory } from "./platform.js";
import { Workspace } from "./workspace.js";

export interface WorkspaceRequest {
  /** All cores if left out. */
  readonly threads?: number;
  readonly signal?: AbortSignal;
}

/** WebAssembly memory never shrinks, so an idle workspace is dropped to give it back. */
const IDLE_MILLISECONDS = 2000;
/** Threads beyond the cores only cost memory; a few are allowed, so that any machine can test them. */
const ALWAYS_ALLOWED_THREADS = 8;

/** Each idle workspace, with the function that cancels its expiry. */
const idle = new Map<Workspace, () => void>();

function acquire(threads: number): Workspace {
  for (const [workspace, cancelExpiry] of idle) {
    if (workspace.threads !== threads || !workspace.healthy) continue;
    cancelExpiry();
    idle.delete(workspace);
    return workspace;
  }
  return new Workspace(threads);
}

function release(workspace: Workspace): void {
  const expire = (): void => {
    idle.delete(workspace);
    workspace.close();
  };
  if (workspace.healthy) idle.set(workspace, backgroundTimer(expire, IDLE_MILLISECONDS));
  else workspace.close();
}

/** Lends `work` a workspace of its own, and frees all that it allocated when it ends. */
export async function withWorkspace<T>(
  { threads = availableThreads(), signal }: WorkspaceRequest,
  work: (workspace: Workspace) => T | Promise<T>,
): Promise<T> {
  signal?.throwIfAborted();
  const limit = canShareMemory() ? Math.max(availableThreads(), ALWAYS_ALLOWED_THREADS) : 1;
  const workspace = acquire(Math.min(threads, limit));
  const free = workspace.mark();
  workspace.signal = signal;
  try {
    return await work(workspace);
  } finally {
    workspace.signal = undefined;
    free();
    release(workspace);
  }
}
