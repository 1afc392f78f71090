/** Hands a value to another process as files: JSON, with each typed array's bytes beside it. See peers/bench.py. */
import { readFileSync, writeFileSync } from "node:fs";

const ARRAY_TYPES = {
  float64: Float64Array,
  float32: Float32Array,
  int32: Int32Array,
  uint32: Uint32Array,
  uint8: Uint8Array,
};
type ArrayType = keyof typeof ARRAY_TYPES;

export function writeValue(path: string, value: unknown): void {
  let arrays = 0;
  const json = JSON.stringify({ value }, (key, item: unknown) => {
    if (!ArrayBuffer.isView(item)) return item;
    const type = Object.entries(ARRAY_TYPES).find(([, constructor]) => item instanceof constructor)?.[0];
    if (type === undefined) throw new Error(`"${key}" is a ${item.constructor.name}, which cannot be handed over.`);
    writeFileSync(`${path}.${arrays}`, new Uint8Array(item.buffer, item.byteOffset, item.byteLength));
    return { $array: type, file: arrays++ };
  });
  writeFileSync(path, json);
}

export function readValue(path: string): unknown {
  const parsed = JSON.parse(readFileSync(path, "utf8"), (_, item: { $array?: ArrayType; file: number } | null) => {
    if (item?.$array === undefined) return item;
    const { buffer, byteOffset, byteLength } = readFileSync(`${path}.${item.file}`);
    // A small file is a slice of a buffer that Node shares out.
    const whole = byteLength === buffer.byteLength ? buffer : buffer.slice(byteOffset, byteOffset + byteLength);
    return new ARRAY_TYPES[item.$array](whole);
  }) as { value: unknown };
  return parsed.value;
}
