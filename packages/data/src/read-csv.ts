import type { Table } from "@boostwood/model";
import { assembleTable } from "./assemble.js";
import { gunzipWithWebStreams, openInput, type ByteSource } from "./bytes/input.js";
import { settingsFromOptions, type ReadOptions } from "./options.js";

/** `readTable` for CSV and TSV alone, so that a bundle holds no other format's code. */
export async function readCsv(source: ByteSource, options: Omit<ReadOptions, "format"> = {}): Promise<Table> {
  const settings = settingsFromOptions(options);
  const { openCsv } = await import("./formats/csv.js");
  const input = await openInput(source, settings.limits.bytes, gunzipWithWebStreams);
  try {
    return await assembleTable(await openCsv(input, settings), settings, input.progress);
  } finally {
    await input.close();
  }
}
