/** Building the bytes that the kernel reads. */

export const BLOCK_ROWS = 128;
export const MASK_BYTES = 16;
export const CACHE_LINE = 64;
/** The end of the buffers in kernels/scratch.ts. */
const FIXED_SCRATCH_BYTES = 16_384;

interface Layout {
  readonly size: number;
  readonly fields: Readonly<Record<string, { readonly offset: number; readonly type: string }>>;
}

export type Fields<L extends Layout> = { readonly [Name in keyof L["fields"]]?: number | boolean };

/** Instances of a kernel's class, one after another. */
export function pack<L extends Layout>(layout: L, structs: readonly Fields<L>[]): Uint8Array {
  const view = new DataView(new ArrayBuffer(layout.size * structs.length));
  structs.forEach((struct, index) => writeStruct(view, index * layout.size, layout, struct));
  return new Uint8Array(view.buffer);
}

export function writeStruct<L extends Layout>(view: DataView, start: number, layout: L, struct: Fields<L>): void {
  for (const name in struct) {
    const { offset, type } = layout.fields[name];
    const value = Number(struct[name]);
    if (type === "f64") view.setFloat64(start + offset, value, true);
    else if (type === "bool") view.setUint8(start + offset, value);
    else view.setUint32(start + offset, value, true);
  }
}

export function roundUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}

/** A plan's bytes and its layout of scratch space, as they grow. Offset 0 is never used, so that it can mean "none". */
export class Image {
  size = MASK_BYTES;
  scratchBytes = FIXED_SCRATCH_BYTES;
  private readonly parts: [offset: number, bytes: Uint8Array][] = [];

  /** Returns the array's offset. The array may still be filled in, until `join`. */
  append({ buffer, byteOffset, byteLength }: ArrayBufferView): number {
    const offset = this.size;
    this.parts.push([offset, new Uint8Array(buffer, byteOffset, byteLength)]);
    this.size += roundUp(byteLength, MASK_BYTES);
    return offset;
  }

  reserveScratch(bytes: number): number {
    return (this.scratchBytes += bytes) - bytes;
  }

  join(): Uint8Array {
    const bytes = new Uint8Array(this.size);
    for (const [offset, part] of this.parts) bytes.set(part, offset);
    return bytes;
  }
}
