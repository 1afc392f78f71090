/** Reads any format. The code of each is loaded when a file first needs it. */
import type { CategoryColumn, SparseMatrix, Table } from "@boostwood/model";
import { assembleBatches, assembleTable } from "./assemble.js";
import { openInput, type ByteSource, type Gunzip, type Input } from "./bytes/input.js";
import { isArrowTable, openArrowTable, type ArrowTable } from "./formats/arrow-table.js";
import type { Format } from "./formats/batch.js";
import { detectFormat } from "./formats/detect.js";
import { settingsFromOptions, type BatchOptions, type FormatName, type ReadOptions } from "./options.js";

export type Source = ByteSource | ArrowTable;

/** A table, or a LibSVM file's matrix with its labels and query ids, named as the options of `train` are. */
export interface FileData {
  readonly data: Table | SparseMatrix;
  readonly labels?: Float64Array;
  readonly groups?: Float64Array;
}

export interface Batch {
  readonly data: Table | SparseMatrix;
  /** The columns named in `keep`, as text. */
  readonly kept: readonly CategoryColumn[];
}

async function tableFormat(name: Exclude<FormatName, "libsvm">): Promise<Format> {
  if (name === "csv") return (await import("./formats/csv.js")).openCsv;
  if (name === "parquet") return (await import("./formats/parquet.js")).openParquet;
  if (name === "arrow") return (await import("./formats/arrow.js")).openArrow;
  return (await import("./formats/json.js")).openJson;
}

function formatOf(input: Input, { format }: ReadOptions): FormatName {
  return format ?? detectFormat(input.head);
}

export async function readDataWith(gunzip: Gunzip, source: Source, options: ReadOptions): Promise<FileData> {
  const settings = settingsFromOptions(options);
  if (isArrowTable(source)) return { data: await assembleTable(openArrowTable(source), settings, () => 1) };
  const input = await openInput(source, settings.limits.bytes, gunzip);
  try {
    const format = formatOf(input, options);
    if (format === "libsvm") return await (await import("./formats/libsvm.js")).readLibSvm(input, settings);
    const open = await tableFormat(format);
    return { data: await assembleTable(await open(input, settings), settings, input.progress) };
  } finally {
    await input.close();
  }
}

export function tableOf({ data }: FileData): Table {
  if (data.kind === "table") return data;
  throw new Error("A LibSVM file holds a sparse matrix and its labels, not a table. Read it with readData.");
}

export async function* readBatchesWith(
  gunzip: Gunzip,
  source: Source,
  options: BatchOptions,
): AsyncGenerator<Batch, void> {
  if (!options?.schema) throw new Error('Reading in batches needs the option "schema", such as model.data.schema.');
  const settings = { ...settingsFromOptions(options), include: [] };
  if (isArrowTable(source)) return yield* assembleBatches(openArrowTable(source), settings);
  const input = await openInput(source, Infinity, gunzip);
  try {
    const format = formatOf(input, options);
    if (format !== "libsvm")
      return yield* assembleBatches(await (await tableFormat(format))(input, settings), settings);
    if (options.keep?.length) throw new Error('A LibSVM file has no named columns for the option "keep".');
    const { libSvmBatches } = await import("./formats/libsvm.js");
    for await (const { data } of libSvmBatches(input, settings)) yield { data, kept: [] };
  } finally {
    await input.close();
  }
}
