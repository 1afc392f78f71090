import { Span } from "./span";

const INSERTION_SORT_LIMIT = 8;

/** Turns a float's bits into an integer that sorts as the float does, and back again. */
// @inline
export function flipOrder(bits: i64): i64 {
  return bits ^ ((bits >> 63) >>> 1);
}

// @inline
function swap(keys: Span<i64>, a: i32, b: i32): void {
  const kept = keys[a];
  keys[a] = keys[b];
  keys[b] = kept;
}

function insertionSort(keys: Span<i64>, start: i32, end: i32): void {
  for (let next = start + 1; next < end; next++) {
    // The key sinks all the way by min and max: a mispredicted exit costs more than the extra steps.
    let sinking = keys[next];
    for (let place = next; place > start; place--) {
      const other = keys[place - 1];
      const difference = (other ^ sinking) & -i64(other > sinking);
      keys[place] = sinking ^ difference;
      sinking = other ^ difference;
    }
    keys[start] = sinking;
  }
}

/** Partitions around a median of three without branches, and returns where the pivot ends up. */
function partition(keys: Span<i64>, start: i32, end: i32): i32 {
  const last = end - 1;
  const quarter = (end - start) >> 2;
  const a = start + quarter;
  const b = a + quarter;
  const c = b + quarter;
  const ab = keys[a] < keys[b];
  swap(keys, b + quarter * (i32(ab != keys[b] < keys[c]) * (2 * i32(ab == keys[a] < keys[c]) - 1)), last);
  const pivot = keys[last];
  let boundary = keys.at(start);
  for (let cursor = boundary, stop = keys.at(last); cursor < stop; cursor += sizeof<i64>()) {
    const key = load<i64>(cursor);
    store<i64>(cursor, load<i64>(boundary));
    store<i64>(boundary, key);
    boundary += usize(key < pivot) << alignof<i64>();
  }
  const place = ((boundary - keys.at(0)) >> alignof<i64>()) as i32;
  swap(keys, place, last);
  return place;
}

/** Sorts distinct keys, except that those which belong from `skipStart` up to `skipEnd` may stay in any order. */
export function sortEnds(keys: Span<i64>, start: i32, end: i32, skipStart: i32, skipEnd: i32): void {
  while (start < skipStart || end > skipEnd) {
    if (end - start <= INSERTION_SORT_LIMIT) return insertionSort(keys, start, end);
    const pivot = partition(keys, start, end);
    // Recursing into the smaller side bounds the stack.
    if (pivot - start < end - pivot) {
      sortEnds(keys, start, pivot, skipStart, skipEnd);
      start = pivot + 1;
    } else {
      sortEnds(keys, pivot + 1, end, skipStart, skipEnd);
      end = pivot;
    }
  }
}

export function sort(keys: Span<i64>, count: i32): void {
  sortEnds(keys, 0, count, count, 0);
}
