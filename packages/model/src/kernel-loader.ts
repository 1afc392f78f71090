/** Compiles kernels for the calling thread, where WebAssembly is allowed. */

const PAGE_BYTES = 65_536;

export interface LoadedKernels<Kernels> {
  readonly kernels: Kernels;
  readonly buffer: ArrayBuffer;
}

export interface KernelLoader<Kernels> {
  /** False where WebAssembly is absent, forbidden or without SIMD. The first call compiles. */
  readonly canRun: () => boolean;
  /** The memory never grows: that detaches its buffer, after which V8 checks every typed array in the process for it. */
  readonly instantiate: (bytes: number) => LoadedKernels<Kernels>;
}

export function kernelLoader<Kernels>(base64: string): KernelLoader<Kernels> {
  let compiled: WebAssembly.Module | null | undefined;

  function instantiate(bytes: number): LoadedKernels<Kernels> {
    const pages = Math.floor(bytes / PAGE_BYTES) + 1;
    const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
    const { exports } = new WebAssembly.Instance(compiled!, { env: { memory } });
    return { kernels: exports as Kernels, buffer: memory.buffer };
  }

  function canRun(): boolean {
    if (compiled === undefined) {
      try {
        compiled = new WebAssembly.Module(Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)));
        instantiate(0);
      } catch {
        compiled = null;
      }
    }
    return compiled !== null;
  }

  return { canRun, instantiate };
}
