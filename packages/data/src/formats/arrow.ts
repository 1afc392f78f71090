/** Arrow and Feather files. */
import { CompressionType, getCompressionCodec, setCompressionCodec, tableFromIPC } from "@uwdata/flechette";
import type { Table } from "@uwdata/flechette";
import { decompressZstd } from "hyparquet-compressors";
import lz4 from "lz4js";
import { allBytes, type Input } from "../bytes/input.js";
import type { ReadSettings } from "../options.js";
import { count, messageOf } from "../wording.js";
import { openArrowTable } from "./arrow-table.js";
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
  } catch (cause) {
    throw new Error(`The Arrow file cannot be read: ${messageOf(cause)}.`, { cause });
  } finally {
    DECODERS.forEach(([type], index) => setCompressionCodec(type, previous[index]!));
  }
}

export async function openArrow(input: Input, { limits }: ReadSettings): Promise<RawFile> {
  return openArrowTable(decode(await allBytes(input), limits.bytes));
}
