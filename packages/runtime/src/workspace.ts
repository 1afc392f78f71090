import { instantiate, type Task } from "./control.js";
import { Crew } from "./crew.js";
import { Block, Heap, type ArrayType, type NumberArray } from "./heap.js";
import { Struct, type FieldValues, type Layout } from "./struct.js";
import { Turn } from "./turn.js";

/** One AssemblyScript source, built for both kinds of memory, in base64. `exports` only carries the type. */
export interface KernelModule<Exports> {
  readonly shared: string;
  readonly unshared: string;
  readonly exports?: Exports;
}

const compiled = new Map<string, WebAssembly.Module>();

function compileBytes(bytes: Uint8Array<ArrayBuffer>): WebAssembly.Module {
  try {
    return new WebAssembly.Module(bytes);
  } catch (cause) {
    const advice = "A content security policy has to allow 'wasm-unsafe-eval'. Prediction needs none";
    throw new Error(`Training needs WebAssembly with SIMD, which cannot be compiled here. ${advice}.`, { cause });
  }
}

function compile(base64: string): WebAssembly.Module {
  let module = compiled.get(base64);
  if (!module) {
    module = compileBytes(Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)));
    compiled.set(base64, module);
  }
  return module;
}

/** One WebAssembly memory, the kernels loaded into it and the threads that run them. It serves one caller at a time. */
export class Workspace {
  /** Stops the work at its next `run` or `breathe`. */
  signal: AbortSignal | undefined;
  private readonly heap: Heap;
  private readonly crew: Crew | undefined;
  private readonly instances = new Map<KernelModule<unknown>, unknown>();
  private readonly turn = new Turn();

  constructor(readonly threads: number) {
    this.heap = new Heap(threads > 1);
    this.crew = threads > 1 ? new Crew(this.heap.memory, threads, this.turn) : undefined;
  }

  get healthy(): boolean {
    return this.crew?.healthy ?? true;
  }

  load<Exports>(kernels: KernelModule<Exports>): Exports {
    if (!this.instances.has(kernels)) {
      const module = compile(this.crew ? kernels.shared : kernels.unshared);
      const exports = instantiate(module, this.heap.memory);
      this.crew?.learn(module, exports);
      this.instances.set(kernels, exports);
    }
    return this.instances.get(kernels) as Exports;
  }

  /** The address of zeroed bytes that only kernels use. */
  allocate(bytes: number): number {
    return this.heap.allocate(bytes);
  }

  array<T extends NumberArray>(type: ArrayType<T>, length: number): Block<T> {
    return this.arrayAt(type, this.allocate(length * type.BYTES_PER_ELEMENT), length);
  }

  /** An array that may hold anything, for a caller that fills all of it. */
  unfilledArray<T extends NumberArray>(type: ArrayType<T>, length: number): Block<T> {
    const bytes = length * type.BYTES_PER_ELEMENT;
    return this.arrayAt(type, this.heap.allocate(bytes, bytes), length);
  }

  arrayAt<T extends NumberArray>(type: ArrayType<T>, address: number, length: number): Block<T> {
    return new Block(this.heap.memory, type, address, length);
  }

  copy<T extends NumberArray>(type: ArrayType<T>, values: ArrayLike<number>): Block<T> {
    const block = this.unfilledArray(type, values.length);
    block.values.set(values);
    return block;
  }

  struct<L extends Layout>(layout: L, values: FieldValues<L> = {}): Struct<L> {
    return this.structs(layout, 1).set(values);
  }

  /** The first of `count` zeroed structs in a row. */
  structs<L extends Layout>(layout: L, count: number): Struct<L> {
    return this.structAt(layout, this.allocate(layout.size * count));
  }

  structAt<L extends Layout>(layout: L, address: number): Struct<L> {
    return new Struct(this.heap, layout, address);
  }

  /** Returns the function that frees everything allocated from now on. */
  mark(): () => void {
    return this.heap.mark();
  }

  /**
   * Calls `kernel(job, task, thread)` for each task, in any order and, unless `share` is false, on any thread. This
   * thread calls `meanwhile` while the others start on the tasks. If that throws, the workspace is not used again.
   */
  async run(
    kernel: Task,
    job: { readonly address: number },
    tasks: number,
    share = true,
    meanwhile?: () => void,
  ): Promise<void> {
    if (this.crew && share && tasks > 1) {
      const stragglers = this.crew.run(kernel, job.address, tasks, meanwhile);
      if (stragglers) await stragglers.then(() => this.signal?.throwIfAborted());
    } else {
      meanwhile?.();
      for (let task = 0; task < tasks; task++) {
        if (task > 0 && this.turn.isOver()) await this.breathe();
        kernel(job.address, task, 0);
      }
    }
    if (this.turn.isOver()) await this.breathe();
  }

  /** Lets the event loop run if it is due, and throws if the work was aborted. For long loops outside `run`. */
  async breathe(): Promise<void> {
    if (this.turn.isOver()) await this.turn.pass();
    this.signal?.throwIfAborted();
  }

  close(): void {
    this.crew?.dismiss();
  }
}
