/** Batches on the calling thread. All models share one memory, and each call copies its plan there. */
import { instantiate, type KernelInstance } from "../kernel.js";
import { CACHE_LINE, roundUp } from "./image.js";
import type { ArrayType, KernelArray, KernelHost, KernelJob } from "./jobs.js";

/** A memory never shrinks, so a larger one than this is dropped after use. */
const KEPT_BYTES = 2 ** 27;
const LEAST_BYTES = 2 ** 22;

class LocalHost implements KernelHost {
  readonly threads = 1;
  private instance: KernelInstance | undefined;
  private top = 0;

  array<T>(type: ArrayType<T>, length: number): KernelArray<T> {
    const address = this.top;
    this.top += roundUp(length * type.BYTES_PER_ELEMENT, CACHE_LINE);
    const view = (): T => new type(this.roomyInstance().buffer, address, length);
    return {
      address,
      get values() {
        return view();
      },
    };
  }

  run(jobsOn: (host: KernelHost) => Iterable<KernelJob>): void {
    this.top = CACHE_LINE;
    for (const { address, blocks, meanwhile } of jobsOn(this)) {
      const { predictBlock } = this.roomyInstance().kernels;
      for (let block = 0; block < blocks; block++) predictBlock(address, block, 0);
      meanwhile();
    }
    if (this.top > KEPT_BYTES) this.instance = undefined;
  }

  /** A memory that is too small is replaced, which loses nothing because jobs allocate before they write. */
  private roomyInstance(): KernelInstance {
    if (this.instance && this.instance.buffer.byteLength >= this.top) return this.instance;
    return (this.instance = instantiate(Math.max(LEAST_BYTES, this.top + Math.min(this.top, KEPT_BYTES))));
  }
}

let idle: LocalHost | undefined;

export function runLocally(jobsOn: (host: KernelHost) => Iterable<KernelJob>): void {
  // A record's getter may itself predict, and must then not find this call's memory.
  const host = idle ?? new LocalHost();
  idle = undefined;
  try {
    host.run(jobsOn);
  } finally {
    idle = host;
  }
}
