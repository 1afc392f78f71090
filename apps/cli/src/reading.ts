/** The flags that say how a data file is written, and reading by them. */
import { readOptions, type BatchOptions, type Batch, type FileData, type ReadOptions } from "boostwood";
import { readBatches, readData, type NodeSource } from "boostwood/node";
import type { Command } from "commander";
import { inFile } from "./errors.js";
import { addTableFlags, parseList, pickFlags, type Flags } from "./flags.js";
import { note } from "./terminal.js";

export const DATA_HELP = 'CSV, TSV, JSON, JSON Lines, Parquet, Arrow or LibSVM, gzipped or not; "-" for stdin';

export function addReadingFlags(command: Command): void {
  addTableFlags(command, "Reading the data:", readOptions);
  // A shell passes \t on as two characters.
  const delimiter = command.options.find(({ long }) => long === "--delimiter")!;
  delimiter.argParser((text) => (text === "\\t" ? "tab" : text));
  command
    .option("--encoding <name>", "The text encoding, such as windows-1252. Default: UTF-8, or UTF-16 with its mark")
    .option("--missing <cells>", 'Further cells that mean "no value"', parseList)
    .option("--ignore <columns>", "Columns that are not read", parseList);
}

function readingOptionsOf(flags: Flags): ReadOptions {
  return pickFlags(flags, [...Object.keys(readOptions), "encoding", "missing", "ignore"]);
}

function sourceOf(path: string): NodeSource {
  if (path !== "-") return path;
  if (process.stdin.isTTY) throw new Error("Name a data file, or pipe one in.");
  return process.stdin;
}

function tellNotes({ data }: FileData): void {
  if (data.kind === "table") data.notes?.forEach(note);
}

export async function readDataFile(path: string, flags: Flags, options: ReadOptions = {}): Promise<FileData> {
  try {
    const file = await readData(sourceOf(path), { ...readingOptionsOf(flags), ...options });
    tellNotes(file);
    return file;
  } catch (error) {
    throw inFile(path, error);
  }
}

export async function* readDataBatches(path: string, flags: Flags, options: BatchOptions): AsyncGenerator<Batch> {
  try {
    for await (const batch of readBatches(sourceOf(path), { ...readingOptionsOf(flags), ...options })) {
      tellNotes(batch);
      yield batch;
    }
  } catch (error) {
    throw inFile(path, error);
  }
}
