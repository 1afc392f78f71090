import type { Block, Workspace } from "@boostwood/runtime";

/** Work is counted in histogram updates, of about 0.4 ns. A job of less than this is done before a worker joins it. */
const SHARED_WORK = 40_000;

export function isWorthSharing(work: number): boolean {
  return work >= SHARED_WORK;
}

/** An array of the addresses of some blocks or structs. */
export function addressesOf(workspace: Workspace, things: readonly { readonly address: number }[]): Block<Uint32Array> {
  return workspace.copy(
    Uint32Array,
    things.map((thing) => thing.address),
  );
}

/** One struct for each thread, as an array of their addresses. */
export function perThread(workspace: Workspace, make: () => { readonly address: number }): Block<Uint32Array> {
  return addressesOf(workspace, Array.from({ length: workspace.threads }, make));
}
