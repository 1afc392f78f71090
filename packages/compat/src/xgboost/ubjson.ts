/** Reads Universal Binary JSON, big-endian, with typed arrays for its typed arrays. */

/** XGBoost's documents are 8 levels deep. */
const MAX_DEPTH = 32;
const NUMBER_SIZES: ReadonlyMap<string, number> = /* @__PURE__ */ new Map(
  /* @__PURE__ */ Object.entries({ i: 1, U: 1, I: 2, l: 4, L: 8, d: 4, D: 8 }),
);

/**
 * The items of a list named `deferredKey` become functions that read them. Each result is good until the next call,
 * since they share one buffer: touching fresh memory for all of a model's trees takes longer than reading them.
 */
export const parseUbjson = (bytes: Uint8Array, deferredKey: string): unknown => new Reader(bytes, deferredKey).value(0);

function readWords(view: DataView, start: number, words: Int32Array): void {
  const { length } = words;
  for (let index = 0; index < length; index++) words[index] = view.getInt32(start + index * 4);
}

class Reader {
  private readonly view: DataView;
  private readonly decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  private mode: "read" | "skim" | "reread" = "read";
  /** The 32-bit numbers of the item that is read again, of which `usedWords` are taken. */
  private words = new Int32Array(0);
  private usedWords = 0;
  private position = 0;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly deferredKey: string,
  ) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  }

  value(depth: number): unknown {
    if (depth > MAX_DEPTH) throw new Error(`the UBJSON is nested more than ${MAX_DEPTH} levels deep`);
    const marker = this.marker();
    switch (marker) {
      case "{":
        return this.object(depth);
      case "[":
        return this.skip("$") ? this.typedArray() : this.array(() => this.value(depth + 1));
      case "S":
        return this.string();
      case "T":
        return true;
      case "F":
        return false;
      case "Z":
        return null;
      default:
        return this.number(marker, this.take(this.sizeOf(marker)));
    }
  }

  private object(depth: number): object {
    const object: Record<string, unknown> = {};
    while (!this.skip("}")) {
      const key = this.string();
      const isDeferred = key === this.deferredKey && this.mode === "read" && this.skip("[");
      const value = isDeferred ? this.array(() => this.defer(depth + 2)) : this.value(depth + 1);
      if (key !== "__proto__") object[key] = value;
    }
    return object;
  }

  private array(item: () => unknown): unknown[] {
    const items: unknown[] = [];
    if (this.skip("#")) for (let count = this.count(); count > 0; count--) items.push(item());
    else while (!this.skip("]")) items.push(item());
    return items;
  }

  private defer(depth: number): () => unknown {
    const start = this.position;
    this.mode = "skim";
    this.value(depth);
    this.mode = "read";
    const words = (this.position - start) >>> 2;
    return () => {
      if (words > this.words.length) this.words = new Int32Array(2 * words);
      [this.mode, this.position, this.usedWords] = ["reread", start, 0];
      return this.value(depth);
    };
  }

  private typedArray(): ArrayLike<number> | undefined {
    const type = this.marker();
    const size = this.sizeOf(type);
    if (!this.skip("#")) throw new Error(`the UBJSON array at byte ${this.position} has a type but no count`);
    const count = this.count();
    const start = this.take(count * size);
    if (this.mode === "skim") return undefined;
    if (type === "U") return this.bytes.subarray(start, start + count);
    if (size === 4) {
      const { view, mode, usedWords } = this;
      const words = mode === "read" ? new Int32Array(count) : this.words.subarray(usedWords, (this.usedWords += count));
      readWords(view, start, words);
      return type === "d" ? new Float32Array(words.buffer, words.byteOffset, count) : words;
    }
    const numbers = new Float64Array(count);
    for (let index = 0; index < count; index++) numbers[index] = this.number(type, start + index * size);
    return numbers;
  }

  private string(): string {
    const start = this.take(this.count());
    return this.mode === "skim" ? "" : this.decoder.decode(this.bytes.subarray(start, this.position));
  }

  private count(): number {
    const type = this.marker();
    const count = this.number(type, this.take(this.sizeOf(type)));
    if (Number.isInteger(count) && count >= 0) return count;
    throw new Error(`the UBJSON has a length of ${count} before byte ${this.position}`);
  }

  private number(type: string, at: number): number {
    switch (type) {
      case "i":
        return this.view.getInt8(at);
      case "U":
        return this.view.getUint8(at);
      case "I":
        return this.view.getInt16(at);
      case "l":
        return this.view.getInt32(at);
      case "L":
        return this.view.getInt32(at) * 2 ** 32 + this.view.getUint32(at + 4);
      case "d":
        return this.view.getFloat32(at);
      default:
        return this.view.getFloat64(at);
    }
  }

  private sizeOf(type: string): number {
    const size = NUMBER_SIZES.get(type);
    if (size) return size;
    throw new Error(`the UBJSON has the unknown marker ${JSON.stringify(type)} at byte ${this.position - 1}`);
  }

  private marker(): string {
    return String.fromCharCode(this.bytes[this.take(1)]);
  }

  /** Steps over the next byte if it is `marker`. */
  private skip(marker: string): boolean {
    const found = this.bytes[this.position] === marker.charCodeAt(0);
    if (found) this.position++;
    return found;
  }

  /** Steps over `length` bytes, and returns where they start. */
  private take(length: number): number {
    const start = this.position;
    if (length > this.bytes.length - start) throw new Error(`the file is cut short at byte ${this.bytes.length}`);
    this.position += length;
    return start;
  }
}
