/** The batch kernel on the calling thread. All models share one instance, so a model holds no WebAssembly memory. */
import { unsharedBytes, type Kernels } from "../generated/kernels.js";
import { roundUp } from "./image.js";
import type { ArrayType, KernelArray, KernelHost, KernelJob } from "./jobs.js";

const PAGE_BYTES = 65_536;
const MAX_PAGES = 65_536;
const CACHE_LINE = 64;
/** WebAssembly memory never shrinks, so an instance that grew past this is dropped after use. */
const KEPT_BYTES = 2 ** 27;

class LocalKernel implements KernelHost {
  readonly threads = 1;
  private readonly memory = new WebAssembly.Memory({ initial: 1, maximum: MAX_PAGES });
  private readonly kernels: Kernels;
  private top = 0;

  constructor(module: WebAssembly.Module) {
    this.kernels = new WebAssembly.Instance(module, { env: { memory: this.memory } }).exports as unknown as Kernels;
  }

  get isLean(): boolean {
    return this.memory.buffer.byteLength <= KEPT_BYTES;
  }

  array<T>(type: ArrayType<T>, length: number): KernelArray<T> {
    const { memory } = this;
    const address = this.top;
    this.top += roundUp(length * type.BYTES_PER_ELEMENT, CACHE_LINE);
    const lacking = this.top - memory.buffer.byteLength;
    if (lacking > 0) memory.grow(Math.ceil(lacking / PAGE_BYTES));
    return {
      address,
      get values() {
        return new type(memory.buffer, address, length);
      },
    };
  }

  run(jobsOn: (host: KernelHost) => Iterable<KernelJob>): void {
    this.top = CACHE_LINE;
    for (const { address, blocks } of jobsOn(this)) {
      for (let block = 0; block < blocks; block++) this.kernels.predictBlock(address, block, 0);
    }
  }
}

/** Null where WebAssembly is absent, forbidden or without SIMD. */
let compiled: WebAssembly.Module | null | undefined;
let idle: LocalKernel | undefined;

export function canRunKernel(): boolean {
  if (compiled === undefined) {
    try {
      compiled = new WebAssembly.Module(Uint8Array.from(atob(unsharedBytes), (character) => character.charCodeAt(0)));
      idle = new LocalKernel(compiled);
    } catch {
      compiled = null;
    }
  }
  return compiled !== null;
}

export function runLocally(jobsOn: (host: KernelHost) => Iterable<KernelJob>): void {
  // A record's getter may itself predict, and must then not find this call's memory.
  const kernel = idle ?? new LocalKernel(compiled!);
  idle = undefined;
  try {
    kernel.run(jobsOn);
  } finally {
    if (kernel.isLean) idle = kernel;
  }
}
