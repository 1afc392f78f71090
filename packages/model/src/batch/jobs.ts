/** Feeding rows to the batch kernel, a chunk at a time, so that memory does not grow with their number. */
import type { ColumnMatrix, DenseMatrix, FloatArray, SparseMatrix } from "../data.js";
import { cellsPerRow, type Input, type LazyRows } from "../encode.js";
import { JobLayout } from "../generated/kernels.js";
import { BLOCK_ROWS, pack, roundUp, type Fields } from "./image.js";
import type { Plan } from "./plan.js";

type NumberArray = Uint8Array | Int32Array | FloatArray;

export interface ArrayType<T> {
  readonly BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): T;
}

/** An array in the kernel's memory. Read `values` anew after any allocation. */
export interface KernelArray<T> {
  readonly address: number;
  readonly values: T;
}

/** A memory that the kernel is loaded into, and how many threads run it. A runtime workspace is one. */
export interface KernelHost {
  readonly threads: number;
  array<T extends NumberArray>(type: ArrayType<T>, length: number): KernelArray<T>;
}

/** Call `predictBlock(address, block, thread)` for each block, and `meanwhile` once, before taking the next job. */
export interface KernelJob {
  readonly address: number;
  readonly blocks: number;
  /** The calling thread's own work, which touches nothing that the blocks do. */
  readonly meanwhile: () => void;
}

/** Where the margins of a batch go. */
export interface Output {
  /** Rows × outputs. */
  readonly margins: Float64Array | Int32Array;
  /** Told of each range of rows whose margins are complete. */
  readonly finish?: (start: number, end: number) => void;
}

/** How a job finds its input, and the function that puts a range of rows there. */
interface Feed {
  readonly job: Fields<typeof JobLayout>;
  readonly load: (start: number, end: number) => void;
}

/** A thread's share of two chunks stays in its second-level cache. */
const CHUNK_BYTES = 2 ** 17;
const MAX_CHUNK_ROWS = 2048;
/** With fewer blocks for each thread, they would spend their time waiting for each other. */
const LEAST_SHARED_BLOCKS = 4;

function typeOf(values: FloatArray): ArrayType<FloatArray> {
  return values instanceof Float32Array ? Float32Array : Float64Array;
}

function denseFeed(input: DenseMatrix | LazyRows, chunkRows: number, host: KernelHost): Feed {
  const { columns } = input;
  const type = input.kind === "dense" ? typeOf(input.values) : Float64Array;
  const chunk = host.array<FloatArray>(type, chunkRows * columns);
  const size = type.BYTES_PER_ELEMENT;
  return {
    job: { values: chunk.address, isFloat32: type === Float32Array, rowStride: columns * size, columnStride: size },
    load(start, end) {
      if (input.kind === "dense") chunk.values.set(input.values.subarray(start * columns, end * columns));
      else input.encode(start, end, chunk.values as Float64Array);
    },
  };
}

function columnFeed(input: ColumnMatrix, used: Int32Array, chunkRows: number, host: KernelHost): Feed {
  const isFloat32 = used.every((column) => input.values[column] instanceof Float32Array);
  const type = isFloat32 ? Float32Array : Float64Array;
  const chunk = host.array<FloatArray>(type, chunkRows * input.columns);
  const size = type.BYTES_PER_ELEMENT;
  return {
    job: { values: chunk.address, isFloat32, rowStride: size, columnStride: chunkRows * size },
    load(start, end) {
      const { values } = chunk;
      for (const column of used) values.set(input.values[column].subarray(start, end), column * chunkRows);
    },
  };
}

function sparseFeed(input: SparseMatrix, chunkRows: number, host: KernelHost): Feed {
  const { rows, rowStarts } = input;
  let capacity = 0;
  for (let start = 0; start < rows; start += chunkRows) {
    capacity = Math.max(capacity, rowStarts[Math.min(rows, start + chunkRows)] - rowStarts[start]);
  }
  const starts = host.array(Int32Array, chunkRows + 1);
  const indices = host.array(Int32Array, capacity);
  const values = host.array(typeOf(input.values), capacity);
  return {
    job: {
      rowStarts: starts.address,
      indices: indices.address,
      values: values.address,
      isFloat32: input.values instanceof Float32Array,
      absent: input.absent === "zero" ? 0 : NaN,
    },
    load(start, end) {
      starts.values.set(rowStarts.subarray(start, end + 1));
      indices.values.set(input.indices.subarray(rowStarts[start], rowStarts[end]));
      values.values.set(input.values.subarray(rowStarts[start], rowStarts[end]));
    },
  };
}

function chunkRowsFor(input: Input, outputs: number, threads: number): number {
  const fitting = CHUNK_BYTES / ((cellsPerRow(input) + outputs) * Float64Array.BYTES_PER_ELEMENT);
  // Each column is copied by a call of its own, which has to be worth it too.
  const least = (threads > 1 || input.kind === "columns") && fitting >= 4 ? LEAST_SHARED_BLOCKS * BLOCK_ROWS : 1;
  const perThread = roundUp(Math.max(least, Math.min(fitting, MAX_CHUNK_ROWS)), BLOCK_ROWS);
  return Math.min(perThread * threads, roundUp(input.rows, BLOCK_ROWS));
}

function feedOf(input: Input, plan: Plan, chunkRows: number, host: KernelHost): Feed {
  if (input.kind === "sparse") return sparseFeed(input, chunkRows, host);
  return input.kind === "columns"
    ? columnFeed(input, plan.columns, chunkRows, host)
    : denseFeed(input, chunkRows, host);
}

/**
 * The jobs that sum the first `treeCount` trees. Chunks take turns in two sets of buffers: while the kernel works in
 * one, the last chunk's margins leave the other and the next chunk's rows enter it.
 */
export function* kernelJobs(
  plan: Plan,
  treeCount: number,
  input: Input,
  { margins, finish }: Output,
  host: KernelHost,
): Generator<KernelJob, void> {
  const { outputs, scratchBytes } = plan.job;
  const chunkRows = chunkRowsFor(input, outputs, host.threads);
  const chunks = Math.ceil(input.rows / chunkRows);
  const planCopy = host.array(Uint8Array, plan.bytes.length);
  const scratch = host.array(Uint8Array, scratchBytes * host.threads);
  const buffers = Array.from({ length: Math.min(chunks, 2) }, () => ({
    job: host.array(Uint8Array, JobLayout.size),
    result: host.array(Float64Array, chunkRows * outputs),
    feed: feedOf(input, plan, chunkRows, host),
  }));
  planCopy.values.set(plan.bytes);
  const rowsOf = (chunk: number): number => Math.min(chunkRows, input.rows - chunk * chunkRows);

  function load(chunk: number): void {
    const { job, result, feed } = buffers[chunk % 2];
    const rows = rowsOf(chunk);
    if (chunk < 2 || rows < chunkRows) {
      const addresses = { plan: planCopy.address, scratch: scratch.address, margins: result.address };
      job.values.set(pack(JobLayout, [{ ...plan.job, ...feed.job, ...addresses, treeCount, rows }]));
    }
    feed.load(chunk * chunkRows, chunk * chunkRows + rows);
  }

  function collect(chunk: number): void {
    const start = chunk * chunkRows;
    margins.set(buffers[chunk % 2].result.values.subarray(0, rowsOf(chunk) * outputs), start * outputs);
    finish?.(start, start + rowsOf(chunk));
  }

  load(0);
  for (let chunk = 0; chunk < chunks; chunk++) {
    yield {
      address: buffers[chunk % 2].job.address,
      blocks: Math.ceil(rowsOf(chunk) / BLOCK_ROWS),
      meanwhile() {
        if (chunk > 0) collect(chunk - 1);
        if (chunk + 1 < chunks) load(chunk + 1);
      },
    };
  }
  collect(chunks - 1);
}
