/** Feeding rows to the batch kernel, a chunk at a time, so that memory does not grow with their number. */
import type { ColumnMatrix, DenseMatrix, FloatArray, SparseMatrix } from "../data.js";
import type { Input, LazyRows } from "../encode.js";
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

/** Call `predictBlock(address, block, thread)` for each block before taking the next job. */
export interface KernelJob {
  readonly address: number;
  readonly blocks: number;
}

/** How a job finds its input, and the function that puts a range of rows there. */
interface Feed {
  readonly job: Fields<typeof JobLayout>;
  readonly load: (start: number, end: number) => void;
}

/** A thread's share of a chunk stays in its second-level cache. */
const CHUNK_BYTES = 2 ** 18;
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

function columnFeed(input: ColumnMatrix, used: readonly number[], chunkRows: number, host: KernelHost): Feed {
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
  const cells = input.kind === "sparse" ? input.rowStarts[input.rows] / input.rows : input.columns;
  const fitting = CHUNK_BYTES / ((cells + outputs) * Float64Array.BYTES_PER_ELEMENT);
  // Each column is copied by a call of its own, which has to be worth it too.
  const least = (threads > 1 || input.kind === "columns") && fitting >= 4 ? LEAST_SHARED_BLOCKS * BLOCK_ROWS : 1;
  const perThread = roundUp(Math.max(least, Math.min(fitting, MAX_CHUNK_ROWS)), BLOCK_ROWS);
  return Math.min(perThread * threads, roundUp(input.rows, BLOCK_ROWS));
}

/** Once all jobs have run, `margins` holds the sums of the first `treeCount` trees, as rows × outputs. */
export function* kernelJobs(
  plan: Plan,
  treeCount: number,
  input: Input,
  margins: Float64Array | Int32Array,
  host: KernelHost,
): Generator<KernelJob, void> {
  const { outputs, scratchBytes } = plan.job;
  const chunkRows = chunkRowsFor(input, outputs, host.threads);
  const job = host.array(Uint8Array, JobLayout.size);
  const planCopy = host.array(Uint8Array, plan.bytes.length);
  const scratch = host.array(Uint8Array, scratchBytes * host.threads);
  const result = host.array(Float64Array, chunkRows * outputs);
  const feed =
    input.kind === "sparse"
      ? sparseFeed(input, chunkRows, host)
      : input.kind === "columns"
        ? columnFeed(input, plan.columns, chunkRows, host)
        : denseFeed(input, chunkRows, host);
  planCopy.values.set(plan.bytes);

  const addresses = { plan: planCopy.address, scratch: scratch.address, margins: result.address };
  for (let start = 0; start < input.rows; start += chunkRows) {
    const rows = Math.min(chunkRows, input.rows - start);
    if (start === 0 || rows < chunkRows)
      job.values.set(pack(JobLayout, [{ ...plan.job, ...feed.job, ...addresses, treeCount, rows }]));
    feed.load(start, start + rows);
    yield { address: job.address, blocks: Math.ceil(rows / BLOCK_ROWS) };
    margins.set(result.values.subarray(0, rows * outputs), start * outputs);
  }
}
