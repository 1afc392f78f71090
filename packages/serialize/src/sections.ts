/** The body of the binary form: arrays in a fixed order, each in the narrowest type that loses nothing. */
import { damaged, type NumberArray } from "./document.js";

interface ArrayType {
  readonly BYTES_PER_ELEMENT: number;
  new (values: ArrayLike<number>): NumberArray;
  new (buffer: ArrayBufferLike, offset: number, length: number): NumberArray;
}

/** A section's type is its index here. */
const TYPES: readonly ArrayType[] = [Uint8Array, Int8Array, Int16Array, Int32Array, Float32Array, Float64Array];
const FIRST_FLOAT_TYPE = 4;
/** A section starts with its type and its length. Sections are padded to this size too, so they are read in place. */
const ALIGNMENT = 8;

function padded(bytes: number): number {
  return Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;
}

function narrowestType(values: Float64Array): number {
  let least = 0;
  let most = 0;
  let whole = true;
  let single = true;
  for (let i = 0; i < values.length && (whole || single); i++) {
    const value = values[i];
    whole &&= Object.is(value | 0, value);
    single &&= Math.fround(value) === value || Number.isNaN(value);
    if (value < least) least = value;
    if (value > most) most = value;
  }
  if (!whole) return TYPES.indexOf(single ? Float32Array : Float64Array);
  return TYPES.findIndex((type) => String(new type([least, most])) === String([least, most]));
}

export function writeSection(numbers: ArrayLike<number>): Uint8Array {
  const values = numbers instanceof Float64Array ? numbers : Float64Array.from(numbers);
  const typeIndex = narrowestType(values);
  const type = TYPES[typeIndex];
  const bytes = new Uint8Array(ALIGNMENT + padded(values.length * type.BYTES_PER_ELEMENT));
  new Uint32Array(bytes.buffer, 0, 2).set([typeIndex, values.length]);
  new type(bytes.buffer, ALIGNMENT, values.length).set(values);
  return bytes;
}

export class SectionReader {
  private readonly bytes: Uint8Array;
  private position = 0;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes.byteOffset % ALIGNMENT === 0 ? bytes : new Uint8Array(bytes);
  }

  /** A view of the file. Given a `length`, a section of any other is refused. */
  numbers(name: string, length?: number, types = TYPES.length): NumberArray {
    const { buffer, byteOffset, byteLength } = this.bytes;
    const start = this.position + ALIGNMENT;
    if (start > byteLength) throw damaged(`it ends before the ${name}`);
    const [typeIndex, count] = new Uint32Array(buffer, byteOffset + this.position, 2);
    if (typeIndex >= types || count !== (length ?? count)) throw damaged(`the ${name} have the wrong type or length`);
    const type = TYPES[typeIndex];
    this.position = start + padded(count * type.BYTES_PER_ELEMENT);
    if (this.position > byteLength) throw damaged(`it ends within the ${name}`);
    return new type(buffer, byteOffset + start, count);
  }

  text(name: string): string {
    return new TextDecoder().decode(this.numbers(name, undefined, 1));
  }

  integers(name: string, length?: number): Int32Array {
    return new Int32Array(this.numbers(name, length, FIRST_FLOAT_TYPE));
  }

  floats(name: string, length?: number): Float64Array {
    return new Float64Array(this.numbers(name, length));
  }

  /** Where each of several lists starts, and then where the last one ends, from a section of their sizes. */
  starts(name: string, length?: number): number[] {
    const starts = [0];
    for (const size of this.integers(name, length)) {
      if (size < 0) throw damaged(`one of the ${name} is negative`);
      starts.push(starts[starts.length - 1] + size);
    }
    return starts;
  }

  end(): void {
    if (this.position !== this.bytes.length) throw damaged("it goes on after its last section");
  }
}
