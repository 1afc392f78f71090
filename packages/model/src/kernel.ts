/** The prediction kernels on the calling thread. */
import { unsharedBytes, type Kernels } from "./generated/kernels.js";

const PAGE_BYTES = 65_536;

export interface KernelInstance {
  readonly kernels: Kernels;
  readonly buffer: ArrayBuffer;
}

/** Null where WebAssembly is absent, forbidden or without SIMD. */
let compiled: WebAssembly.Module | null | undefined;

export function canRunKernel(): boolean {
  if (compiled === undefined) {
    try {
      compiled = new WebAssembly.Module(Uint8Array.from(atob(unsharedBytes), (character) => character.charCodeAt(0)));
      instantiate(0);
    } catch {
      compiled = null;
    }
  }
  return compiled !== null;
}

/** The memory never grows: that detaches its buffer, after which V8 checks every typed array in the process for it. */
export function instantiate(bytes: number): KernelInstance {
  const pages = Math.floor(bytes / PAGE_BYTES) + 1;
  const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
  const { exports } = new WebAssembly.Instance(compiled!, { env: { memory } });
  return { kernels: exports as unknown as Kernels, buffer: memory.buffer };
}
