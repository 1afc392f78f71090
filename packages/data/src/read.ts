import type { Table } from "@boostwood/model";
import { gunzipWithWebStreams } from "./bytes/input.js";
import type { BatchOptions, ReadOptions } from "./options.js";
import { readBatchesWith, readDataWith, tableOf, type Batch, type FileData, type Source } from "./reader.js";

/** Reads a file of any format, LibSVM included. */
export function readData(source: Source, options: ReadOptions = {}): Promise<FileData> {
  return readDataWith(gunzipWithWebStreams, source, options);
}

/** Reads CSV, TSV, JSON, JSON Lines, Parquet or Arrow, plain or gzipped. */
export async function readTable(source: Source, options: ReadOptions = {}): Promise<Table> {
  return tableOf(await readData(source, options));
}

/** Reads a model's columns some rows at a time, in memory that does not grow with the file. */
export function readBatches(source: Source, options: BatchOptions): AsyncGenerator<Batch> {
  return readBatchesWith(gunzipWithWebStreams, source, options);
}
