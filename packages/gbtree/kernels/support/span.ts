/** Of a row's number in a list of rows. */
export const ROW_BYTES = 4;

/** An array in linear memory. It is only an address: nothing is stored or checked. */
@unmanaged
export class Span<T> {
  @inline
  @operator("[]")
  get(index: i32): T {
    return load<T>(this.at(index));
  }

  @inline
  @operator("[]=")
  set(index: i32, value: T): void {
    store<T>(this.at(index), value);
  }

  @inline
  at(index: i32): usize {
    return changetype<usize>(this) + ((index as usize) << alignof<T>());
  }

  @inline
  from(index: i32): Span<T> {
    return changetype<Span<T>>(this.at(index));
  }

  @inline
  get exists(): bool {
    return changetype<usize>(this) != 0;
  }
}

/** Structs laid end to end. */
@unmanaged
export class Structs<T> {
  @inline
  @operator("[]")
  get(index: i32): T {
    return changetype<T>(changetype<usize>(this) + (index as usize) * offsetof<T>());
  }
}

// @inline
export function spanAt<T>(address: usize): Span<T> {
  return changetype<Span<T>>(address);
}

// @inline
export function ceilingDivide(dividend: i32, divisor: i32): i32 {
  return (dividend + divisor - 1) / divisor;
}

/** Where part `part` begins when `count` things are dealt into `parts` even runs. */
// @inline
export function partStart(count: i32, part: i32, parts: i32): i32 {
  return (((count as i64) * part) / parts) as i32;
}

/** How many of the rising `values` are below `limit`. */
export function countBelow(values: Span<i32>, count: i32, limit: i32): i32 {
  let low = 0;
  while (low < count) {
    const middle = (low + count) >>> 1;
    if (values[middle] < limit) low = middle + 1;
    else count = middle;
  }
  return low;
}
