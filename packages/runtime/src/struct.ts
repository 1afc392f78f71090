import type { Heap } from "./heap.js";

type FieldType = "bool" | "u8" | "i32" | "u32" | "f32" | "f64";

/** The field offsets of a kernel's `@unmanaged` class, as the kernel build generates them. */
export interface Layout {
  readonly size: number;
  readonly fields: Readonly<Record<string, { readonly offset: number; readonly type: FieldType }>>;
}

/** A block or struct stands for its address, and `undefined` for 0. */
export type FieldValue = number | boolean | { readonly address: number } | undefined;
export type FieldValues<L extends Layout> = { readonly [Name in keyof L["fields"]]?: FieldValue };

/** An instance of a kernel's `@unmanaged` class, read and written by field name. */
export class Struct<L extends Layout> {
  constructor(
    private readonly heap: Heap,
    private readonly layout: L,
    readonly address: number,
  ) {}

  /** The struct `index` places after this one, in an array of them. */
  at(index: number): Struct<L> {
    return new Struct(this.heap, this.layout, this.address + index * this.layout.size);
  }

  set(values: FieldValues<L>): this {
    const { data } = this.heap;
    for (const name in values) {
      const { offset, type } = this.layout.fields[name];
      const given: FieldValue = values[name];
      const value = typeof given === "object" ? given.address : Number(given ?? 0);
      if (type === "f64") data.setFloat64(this.address + offset, value, true);
      else if (type === "f32") data.setFloat32(this.address + offset, value, true);
      else if (type === "i32" || type === "u32") data.setUint32(this.address + offset, value, true);
      else data.setUint8(this.address + offset, value);
    }
    return this;
  }

  get(name: keyof L["fields"] & string): number {
    const { data } = this.heap;
    const { offset, type } = this.layout.fields[name];
    if (type === "f64") return data.getFloat64(this.address + offset, true);
    if (type === "f32") return data.getFloat32(this.address + offset, true);
    if (type === "i32") return data.getInt32(this.address + offset, true);
    if (type === "u32") return data.getUint32(this.address + offset, true);
    return data.getUint8(this.address + offset);
  }
}
