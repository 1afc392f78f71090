/** Turns whatever holds a file into a stream of its bytes, with any gzip undone. */
import { join } from "../join.js";
import { count, messageOf } from "../wording.js";

export type Chunks = AsyncIterable<Uint8Array>;

/** Bytes that can be read in order or at any position, such as a file on disk. */
export interface Seekable {
  readonly size: number;
  chunks(): Chunks | Iterable<Uint8Array>;
  read(start: number, end: number): Promise<ArrayBuffer>;
}

export type ByteSource =
  Uint8Array | ArrayBuffer | Blob | ReadableStream<Uint8Array> | AsyncIterable<Uint8Array | string> | Seekable;

export interface Input {
  /** The first bytes, which `chunks` gives as well. */
  readonly head: Uint8Array;
  /** Can be iterated once. */
  readonly chunks: Chunks;
  /** Set where the bytes are not compressed and can be read out of order. */
  readonly seekable?: Seekable;
  /** The share of the source that has been read: 1 where its size is not known. */
  readonly progress: () => number;
  readonly close: () => Promise<void>;
}

export type Gunzip = (chunks: Chunks) => Chunks;

const HEAD_BYTES = 4096;
const CHUNK_BYTES = 1 << 20;
const GZIP_MAGIC = "\x1f\x8b";

export function startsWith(bytes: Uint8Array, magic: string): boolean {
  return [...magic].every((character, index) => bytes[index] === character.charCodeAt(0));
}

function seekableFromBytes(bytes: Uint8Array): Seekable {
  return {
    size: bytes.length,
    chunks: () => [bytes],
    read: (start, end) => Promise.resolve(new Uint8Array(bytes.subarray(start, end)).buffer),
  };
}

/** For formats that keep their index at the end. A stream has to be held whole for that. */
export async function seekableOf({ chunks, seekable }: Input): Promise<Seekable> {
  if (seekable) return seekable;
  const parts: Uint8Array[] = [];
  for await (const chunk of chunks) parts.push(chunk);
  return seekableFromBytes(join(Uint8Array, parts));
}

/** Safari's streams cannot be iterated. */
async function* chunksOfStream(stream: ReadableStream<Uint8Array>): Chunks {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    await reader.cancel();
  }
}

export function gunzipWithWebStreams(chunks: Chunks): Chunks {
  const iterator = chunks[Symbol.asyncIterator]();
  const compressed = new ReadableStream<BufferSource>({
    async pull(controller) {
      const next = await iterator.next();
      if (next.done) controller.close();
      else controller.enqueue(next.value as Uint8Array<ArrayBuffer>);
    },
  });
  return chunksOfStream(compressed.pipeThrough(new DecompressionStream("gzip")));
}

function seekableFromSource(source: ByteSource): Seekable | undefined {
  if (typeof source !== "object" || source === null) {
    throw new Error('Expected bytes, a Blob or a stream. To read a path, import from "boostwood/node".');
  }
  if ("chunks" in source && "size" in source) return source;
  if ("byteLength" in source) return seekableFromBytes(ArrayBuffer.isView(source) ? source : new Uint8Array(source));
  if (!("arrayBuffer" in source && "size" in source)) return undefined;
  return {
    size: source.size,
    chunks: () => chunksOfStream(source.stream()),
    read: (start, end) => source.slice(start, end).arrayBuffer(),
  };
}

/** Cuts large chunks, so that what is made from one chunk is always small. */
async function* boundedChunks(
  chunks: AsyncIterable<Uint8Array | string> | Iterable<Uint8Array>,
  onBytes: (bytes: number) => void,
): Chunks {
  for await (const chunk of chunks) {
    const bytes = typeof chunk === "string" ? new TextEncoder().encode(chunk) : chunk;
    for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
      const part = bytes.subarray(start, start + CHUNK_BYTES);
      onBytes(part.length);
      yield part;
    }
  }
}

async function peek(chunks: Chunks): Promise<Pick<Input, "head" | "chunks" | "close">> {
  const iterator = chunks[Symbol.asyncIterator]();
  const first: Uint8Array[] = [];
  for (let size = 0; size < HEAD_BYTES; size += first[first.length - 1].length) {
    const next = await iterator.next();
    if (next.done) break;
    first.push(next.value);
  }
  async function* replay(): Chunks {
    yield* first;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  const head = join(
    Uint8Array,
    first.map((chunk) => chunk.subarray(0, HEAD_BYTES)),
  );
  return { head, chunks: replay(), close: async () => void (await iterator.return?.()) };
}

async function* decompress(chunks: Chunks, gunzip: Gunzip): Chunks {
  try {
    yield* gunzip(chunks);
  } catch (cause) {
    throw new Error(`The gzip data is damaged or cut short (${messageOf(cause) || "no detail"}).`, { cause });
  }
}

function chunksOf(source: ByteSource): AsyncIterable<Uint8Array | string> {
  if ("getReader" in source) return chunksOfStream(source);
  if (Symbol.asyncIterator in source) return source;
  throw new Error("Expected bytes, a Blob, a stream or an Arrow table.");
}

export async function openInput(source: ByteSource, maxBytes: number, gunzip: Gunzip): Promise<Input> {
  const seekable = seekableFromSource(source);
  const checkSize = (bytes: number): void => {
    if (bytes <= maxBytes) return;
    throw new Error(`The data is larger than the limit of ${count(maxBytes)} bytes. Read fewer rows or columns.`);
  };
  checkSize(seekable?.size ?? 0);

  let stored = 0;
  const progress = (): number => (seekable ? stored / seekable.size : 1);
  const outer = await peek(boundedChunks(seekable?.chunks() ?? chunksOf(source), (n) => checkSize((stored += n))));
  if (!startsWith(outer.head, GZIP_MAGIC)) return { ...outer, seekable, progress };

  let decompressed = 0;
  const inner = await peek(boundedChunks(decompress(outer.chunks, gunzip), (n) => checkSize((decompressed += n))));
  return { ...inner, progress, close: () => inner.close().finally(outer.close) };
}
