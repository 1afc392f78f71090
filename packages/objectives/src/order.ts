/** Below this, insertion beats another level of buckets. */
const INSERTION_LIMIT = 40;

export interface Sorted {
  /** The values, falling. */
  readonly values: Float64Array;
  /** The index that each came from. Equal values keep their order. */
  readonly indices: Int32Array;
}

export function entries(length: number): Sorted {
  return { values: new Float64Array(length), indices: new Int32Array(length) };
}

/** What sorting up to `length` values works in. */
export interface Spare extends Sorted {
  readonly places: Int32Array;
  readonly cursors: Int32Array;
}

export function spareFor(length: number): Spare {
  return { ...entries(length), places: new Int32Array(length), cursors: new Int32Array(length) };
}

export function everyRow(rows: number): Int32Array {
  const indices = new Int32Array(rows);
  for (let row = 0; row < rows; row++) indices[row] = row;
  return indices;
}

/** Sorts all the values or, given `groupStarts`, each group of them apart. */
export function sortFalling(values: Float64Array, groupStarts: ArrayLike<number> = [0, values.length]): Sorted {
  const sorted = { values: values.slice(), indices: everyRow(values.length) };
  const spare = spareFor(values.length);
  for (let group = 1; group < groupStarts.length; group++) {
    sortRun(sorted, spare, groupStarts[group - 1], groupStarts[group]);
  }
  return sorted;
}

/** A bucket sort in place: several times as fast as a comparison sort on scores, which are spread fairly evenly. */
export function sortRun(sorted: Sorted, spare: Spare, start: number, end: number): void {
  if (end - start > INSERTION_LIMIT) distribute(sorted, spare, start, end);
  insertionSort(sorted, start, end);
}

/** Leaves each value within `INSERTION_LIMIT` places of its own. */
function distribute(sorted: Sorted, spare: Spare, start: number, end: number): void {
  const { values, indices } = sorted;
  let low = Infinity;
  let high = -Infinity;
  for (let index = start; index < end; index++) {
    if (values[index] < low) low = values[index];
    if (values[index] > high) high = values[index];
  }
  if (!(low < high)) return;
  const scale = (end - start - 1) / (high - low);
  if (!(scale > 0 && scale < Infinity)) return compareSort(sorted, start, end);

  const { places, cursors, values: spareValues, indices: spareIndices } = spare;
  const count = end - start;
  // In separate loops, no store waits long for its address. Fused, they take a third longer.
  for (let index = 0; index < count; index++) {
    places[index] = (high - values[start + index]) * scale;
    cursors[index] = 0;
  }
  for (let index = 0; index < count; index++) cursors[places[index]]++;
  const crowded: [start: number, end: number][] = [];
  for (let bucket = 0, next = start; bucket < count; bucket++) {
    const size = cursors[bucket];
    if (size > INSERTION_LIMIT) crowded.push([next, next + size]);
    cursors[bucket] = next;
    next += size;
  }
  for (let index = 0; index < count; index++) places[index] = cursors[places[index]]++;
  for (let index = 0; index < count; index++) {
    const place = places[index];
    const row = indices[start + index];
    spareValues[place] = values[start + index];
    spareIndices[place] = row;
  }
  for (let index = start; index < end; index++) {
    values[index] = spareValues[index];
    indices[index] = spareIndices[index];
  }
  for (const [from, to] of crowded) distribute(sorted, spare, from, to);
}

/** For values whose range is too wide or too narrow to divide. */
function compareSort({ values, indices }: Sorted, start: number, end: number): void {
  const entries = Array.from(values.subarray(start, end), (value, index) => [value, indices[start + index]]);
  entries.sort(([a], [b]) => b - a);
  entries.forEach((entry, index) => ([values[start + index], indices[start + index]] = entry));
}

function insertionSort({ values, indices }: Sorted, start: number, end: number): void {
  for (let next = start + 1; next < end; next++) {
    const value = values[next];
    if (!(values[next - 1] < value)) continue;
    const index = indices[next];
    let place = next;
    for (; place > start && values[place - 1] < value; place--) {
      values[place] = values[place - 1];
      indices[place] = indices[place - 1];
    }
    values[place] = value;
    indices[place] = index;
  }
}

/** Each value's rank among the distinct values of its group: 0 for the highest. */
export function ranksOf(scores: Float64Array, groupStarts: ArrayLike<number> = [0, scores.length]): Int32Array {
  const { values, indices } = sortFalling(scores, groupStarts);
  const ranks = new Int32Array(scores.length);
  for (let group = 1; group < groupStarts.length; group++) {
    for (let place = groupStarts[group - 1] + 1; place < groupStarts[group]; place++) {
      ranks[indices[place]] = ranks[indices[place - 1]] + Number(values[place] !== values[place - 1]);
    }
  }
  return ranks;
}
