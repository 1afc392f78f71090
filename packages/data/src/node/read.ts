/** The readers for Node, which also take a path, and decompress on another thread. */
import type { Table } from "@boostwood/model";
import { createReadStream, existsSync } from "node:fs";
import { open, readFile, stat } from "node:fs/promises";
import { totalmem } from "node:os";
import { pipeline } from "node:stream";
import { fileURLToPath } from "node:url";
import { createGunzip } from "node:zlib";
import type { ByteSource, Chunks } from "../bytes/input.js";
import { defaultLimits, type BatchOptions, type ReadOptions } from "../options.js";
import { readBatchesWith, readDataWith, tableOf, type Batch, type FileData, type Source } from "../reader.js";
import { fileError } from "./file-error.js";

export type NodeSource = Source | string | URL;

const READ_BYTES = 1 << 18;
const INFLATED_BYTES = 1 << 21;
/** A cell takes 8 bytes, and as many again while its column is put together. */
const PEAK_BYTES_A_CELL = 16;

function gunzip(chunks: Chunks): Chunks {
  // zlib fills one chunk in each turn of the event loop, so it needs large ones to keep ahead of the parser.
  // Errors reach the reader through the stream.
  const options = { chunkSize: INFLATED_BYTES, readableHighWaterMark: 2 * INFLATED_BYTES };
  return pipeline(chunks, createGunzip(options), () => {});
}

async function readRange(path: string, start: number, end: number): Promise<ArrayBuffer> {
  const file = await open(path);
  try {
    const bytes = new Uint8Array(end - start);
    let filled = 0;
    while (filled < bytes.length) {
      const { bytesRead } = await file.read(bytes, filled, Math.min(bytes.length - filled, 1 << 30), start + filled);
      if (bytesRead === 0) throw new Error(`${path} ends too early.`);
      filled += bytesRead;
    }
    return bytes.buffer;
  } finally {
    await file.close();
  }
}

async function* fileChunks(path: string): Chunks {
  try {
    yield* createReadStream(path, { highWaterMark: READ_BYTES });
  } catch (cause) {
    throw fileError("read", path, cause);
  }
}

async function openPath(path: string): Promise<ByteSource> {
  const stats = await stat(path).catch((cause) => Promise.reject(fileError("read", path, cause)));
  if (!stats.isFile()) return fileChunks(path);
  return { size: stats.size, chunks: () => fileChunks(path), read: (start, end) => readRange(path, start, end) };
}

function pathOf(source: NodeSource): string | undefined {
  return source instanceof URL ? fileURLToPath(source) : typeof source === "string" ? source : undefined;
}

async function resolve(source: NodeSource): Promise<Source> {
  const path = pathOf(source);
  return path === undefined ? (source as Source) : openPath(path);
}

function withinMemory(options: ReadOptions): ReadOptions {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  const cells = Math.min(defaultLimits.cells, Math.floor(memory / PEAK_BYTES_A_CELL));
  return { ...options, limits: { cells, ...options.limits } };
}

/** All of a file, or an error that says in plain words why not. */
export function readFileBytes(path: string | URL): Promise<Uint8Array> {
  return readFile(path).catch((cause) => Promise.reject(fileError("read", pathOf(path)!, cause)));
}

/** Reads a file of any format. A LibSVM file without `qid` gets its groups from a .query file beside it. */
export async function readData(source: NodeSource, options: ReadOptions = {}): Promise<FileData> {
  const file = await readDataWith(gunzip, await resolve(source), withinMemory(options));
  const path = pathOf(source);
  if (path === undefined || file.data.kind === "table" || file.groups) return file;
  const queryPath = [path, path.replace(/\.gz$/, "")].map((stem) => `${stem}.query`).find(existsSync);
  if (!queryPath) return file;
  const { groupsFromSizes } = await import("../formats/libsvm.js");
  return { ...file, groups: groupsFromSizes(await readFile(queryPath, "utf8"), file.data.rows) };
}

/** Reads CSV, TSV, JSON, JSON Lines, Parquet or Arrow, plain or gzipped. */
export async function readTable(source: NodeSource, options: ReadOptions = {}): Promise<Table> {
  return tableOf(await readData(source, options));
}

/** Reads a model's columns some rows at a time, in memory that does not grow with the file. */
export async function* readBatches(source: NodeSource, options: BatchOptions): AsyncGenerator<Batch> {
  yield* readBatchesWith(gunzip, await resolve(source), options);
}
