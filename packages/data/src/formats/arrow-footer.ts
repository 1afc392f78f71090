/**
 * Cuts an Arrow file into small ones of one record batch each. flechette decodes only whole files, and needs the
 * dictionaries before the batch, whereas Polars writes them last. The layout is that of Arrow's File.fbs.
 */
import type { Seekable } from "../bytes/input.js";
import { join } from "../join.js";

const MAGIC = new TextEncoder().encode("ARROW1\0\0");
/** The footer's length, then "ARROW1". */
const TRAILER_BYTES = 10;
/** Where the footer's vtable lists its two vectors of blocks. */
const SLOT = { dictionaries: 8, batches: 10 };
const BLOCK = { size: 24, offset: 0, metadataLength: 8, bodyLength: 16 };

/** The positions of a vector's blocks in the footer. Its length is stored in the four bytes before the first. */
function blocksOf(footer: DataView, slot: number): number[] {
  const table = footer.getInt32(0, true);
  const vtable = table - footer.getInt32(table, true);
  const field = slot < footer.getUint16(vtable, true) ? footer.getUint16(vtable + slot, true) : 0;
  if (field === 0) return [];
  const vector = table + field + footer.getInt32(table + field, true);
  const length = footer.getUint32(vector, true);
  if (length * BLOCK.size > footer.byteLength) throw new Error("its footer is damaged");
  return Array.from({ length }, (_, index) => vector + 4 + index * BLOCK.size);
}

async function readBlock(file: Seekable, footer: DataView, block: number): Promise<Uint8Array> {
  const start = Number(footer.getBigInt64(block + BLOCK.offset, true));
  const body = Number(footer.getBigInt64(block + BLOCK.bodyLength, true));
  return new Uint8Array(await file.read(start, start + footer.getInt32(block + BLOCK.metadataLength, true) + body));
}

export async function* singleBatchFiles(file: Seekable): AsyncGenerator<Uint8Array, void, void> {
  const trailer = await file.read(Math.max(0, file.size - TRAILER_BYTES), file.size);
  if (new TextDecoder().decode(trailer.slice(4)) !== "ARROW1") throw new Error("it is cut short");
  const footerLength = new DataView(trailer).getUint32(0, true);
  const footer = new DataView(await file.read(file.size - TRAILER_BYTES - footerLength, file.size));
  const [dictionaries, batches] = [blocksOf(footer, SLOT.dictionaries), blocksOf(footer, SLOT.batches)];
  if (batches.length === 0) return yield new Uint8Array(await file.read(0, file.size));

  const parts: Uint8Array[] = [MAGIC];
  const rewritten = new DataView(footer.buffer.slice(0));
  let offset = MAGIC.length;
  for (const block of dictionaries) {
    rewritten.setBigInt64(block + BLOCK.offset, BigInt(offset), true);
    parts.push(await readBlock(file, footer, block));
    offset += parts[parts.length - 1].length;
  }
  rewritten.setUint32(batches[0] - 4, 1, true);
  rewritten.setBigInt64(batches[0] + BLOCK.offset, BigInt(offset), true);
  for (const block of batches) {
    yield join(Uint8Array, [...parts, await readBlock(file, footer, block), new Uint8Array(rewritten.buffer)]);
  }
}
