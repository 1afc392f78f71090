const PAGE_BYTES = 65_536;
const MAX_PAGES = 65_536;
const CACHE_LINE = 64;
/** The last page is never handed out, so that an end address fits in 32 bits. */
export const MAX_HEAP_BYTES = (MAX_PAGES - 1) * PAGE_BYTES;

export type NumberArray = Uint8Array | Uint16Array | Int32Array | Uint32Array | Float32Array | Float64Array;

export interface ArrayType<T extends NumberArray> {
  readonly BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): T;
}

/** An array in WebAssembly memory. Kernels take its `address`; TypeScript reads and writes its `values`. */
export class Block<T extends NumberArray = Float64Array> {
  private view: T;

  constructor(
    private readonly memory: WebAssembly.Memory,
    private readonly type: ArrayType<T>,
    readonly address: number,
    readonly length: number,
  ) {
    this.view = new type(memory.buffer, address, length);
  }

  /** Ask again after any allocation: growing an unshared memory empties the views made before. */
  get values(): T {
    if (this.view.length !== this.length) this.view = new this.type(this.memory.buffer, this.address, this.length);
    return this.view;
  }

  /** The address of one element. */
  at(index: number): number {
    return this.address + index * this.type.BYTES_PER_ELEMENT;
  }
}

/** A stack allocator over one WebAssembly memory. Address 0 is never handed out, so kernels can use it for "none". */
export class Heap {
  readonly memory: WebAssembly.Memory;
  private top = CACHE_LINE;
  /** Memory past this address has never been used, so it is zero and need not be touched. */
  private highWater = CACHE_LINE;
  private view: DataView;
  private capacity: number;

  constructor(shared: boolean) {
    this.memory = new WebAssembly.Memory({ initial: 16, maximum: MAX_PAGES, shared });
    this.view = new DataView(this.memory.buffer);
    this.capacity = this.view.byteLength;
  }

  get data(): DataView {
    return this.view;
  }

  /**
   * Bytes that start on a cache line and have a spare one after them, for vector loads that overrun. They are zero, but
   * for the first `overwritten`, which the caller is about to fill.
   */
  allocate(bytes: number, overwritten = 0): number {
    const address = this.top;
    const end = address + Math.ceil(bytes / CACHE_LINE + 1) * CACHE_LINE;
    if (end > this.capacity) this.grow(end);
    const firstDirty = address + overwritten - (overwritten % CACHE_LINE);
    if (firstDirty < this.highWater) {
      // Shared memory is filled an element at a time, so the elements are wide.
      const dirty = Math.min(end, this.highWater) - firstDirty;
      new Float64Array(this.view.buffer, firstDirty, dirty / Float64Array.BYTES_PER_ELEMENT).fill(0);
    }
    this.top = end;
    this.highWater = Math.max(this.highWater, end);
    return address;
  }

  /** Returns the function that frees everything allocated from now on. */
  mark(): () => void {
    const { top } = this;
    return () => (this.top = top);
  }

  private grow(bytes: number): void {
    if (bytes > MAX_HEAP_BYTES) {
      const needed = (bytes / 2 ** 30).toFixed(1);
      throw new RangeError(
        `This needs over ${needed} GiB of working memory; the limit is 4. Use fewer rows or columns, or smaller trees.`,
      );
    }
    const pages = Math.min(MAX_PAGES, Math.ceil(Math.max(bytes, this.capacity * 1.5) / PAGE_BYTES));
    this.memory.grow(pages - this.capacity / PAGE_BYTES);
    this.view = new DataView(this.memory.buffer);
    this.capacity = this.view.byteLength;
  }
}
