/** Typed arrays end to end. */
export function join<Whole extends Uint8Array | Int32Array | Float64Array>(
  Type: new (length: number) => Whole,
  parts: readonly ArrayLike<number>[],
): Whole {
  const whole = new Type(parts.reduce((length, part) => length + part.length, 0));
  let start = 0;
  for (const part of parts) {
    whole.set(part, start);
    start += part.length;
  }
  return whole;
}
