/** Arrow and Feather files. */
import { CompressionType, getCompressionCodec, setCompressionCodec, tableFromIPC } from "@uwdata/flechette";
import type { Table } from "@uwdata/flechette";
import { decompressZstd } from "hyparquet-compressors";
import lz4 from "lz4js";
import { seekableOf, startsWith, type Input } from "../bytes/input.js";
import type { ReadSettings } from "../options.js";
import { count, messageOf } from "../wording.js";
import { singleBatchFiles } from "./arrow-footer.js";
import { arrowBatches } from "./arrow-table.js";
import type { RawFile } from "./batch.js";

const DECODERS = [
  [CompressionType.LZ4_FRAME, (bytes: Uint8Array, length: number) => lz4.decompress(bytes, length)],
  [CompressionType.ZSTD, (bytes: Uint8Array) => decompressZstd(bytes)],
] as const;

/** flechette takes codecs only through a global map, so the program's own are put back afterwards. */
function decode(bytes: Uint8Array, maxBytes: number): Table {
  const previous = DECODERS.map(([type]) => getCompressionCodec(type));
  let total = 0;
  for (const [type, decompress] of DECODERS) {
    setCompressionCodec(type, {
      encode: (plain) => plain,
      decode(compressed, length) {
        if ((total += length) <= maxBytes) return decompress(compressed, length);
        throw new Error(`it decompresses to more than the limit of ${count(maxBytes)} bytes`);
      },
    });
  }
  try {
    return tableFromIPC(bytes, { useBigInt: true });
  } finally {
    DECODERS.forEach(([type], index) => setCompressionCodec(type, previous[index]!));
  }
}

/** A file has a footer that lists its batches. A stream has none, and is decoded whole. */
async function* tablesOf(input: Input, { limits }: ReadSettings): AsyncGenerator<Table> {
  const file = await seekableOf(input);
  try {
    const parts = startsWith(input.head, "ARROW1")
      ? singleBatchFiles(file)
      : [new Uint8Array(await file.read(0, file.size))];
    for await (const bytes of parts) yield decode(bytes, limits.bytes);
  } catch (cause) {
    throw new Error(`The Arrow file cannot be read: ${messageOf(cause)}.`, { cause });
  }
}

export function openArrow(input: Input, settings: ReadSettings): RawFile {
  return { batches: arrowBatches(tablesOf(input, settings)) };
}
