/** The category sets of a forest as tables of bits, so that one look-up of a code answers every split on it. */
import { findSorted } from "./columns.js";
import type { Tree } from "./model-data.js";

/** Keeps a table's size in proportion to the codes that its sets hold, however many sets a column has. */
const MAX_SETS = 1024;
/** The batch kernel reads rows a vector at a time. */
const SETS_PER_VECTOR = 128;
/** Larger sets are costly to compare, and count as one only where nodes share the array. */
const COMPARED_SET_SIZE = 16;
/** How many unused codes a table may list, for the gain of finding a code without a search. */
const SPARE_CODES = 256;

interface CategorySet {
  readonly codes: Int32Array;
  readonly hasMissing: boolean;
}

/** Some of the sets on one column. */
export interface SetGroup {
  readonly column: number;
  readonly setCount: number;
  /** Rising. */
  readonly codes: Int32Array;
  /** A row for each code, then for any other code, then for missing. Bit `s` is set if it goes left at set `s`. */
  readonly members: Uint8Array;
  readonly rowBytes: number;
}

export interface SetPlace {
  readonly group: number;
  readonly set: number;
}

export interface CategorySets {
  readonly groups: readonly SetGroup[];
  /** For each tree, by node. */
  readonly places: readonly (ReadonlyMap<number, SetPlace> | undefined)[];
}

/** The row of `members` for an encoded value. */
export function memberRow(codes: Int32Array, value: number): number {
  if (Number.isNaN(value)) return codes.length + 1;
  const guess = value | 0;
  const row = guess >= 0 && guess < codes.length && codes[guess] === value ? guess : findSorted(codes, value);
  return row < 0 ? codes.length : row;
}

function listCodes(sets: readonly CategorySet[]): Int32Array {
  const total = sets.reduce((sum, { codes }) => sum + codes.length, 0);
  const largest = sets.reduce((most, { codes }) => Math.max(most, codes.at(-1) ?? 0), 0);
  if (largest < total + SPARE_CODES) return new Int32Array(largest + 1).map((_, code) => code);
  return Int32Array.from(new Set(sets.flatMap(({ codes }) => [...codes]))).sort();
}

function tabulate(column: number, sets: readonly CategorySet[]): SetGroup {
  const codes = listCodes(sets);
  const rowBytes = Math.ceil(sets.length / SETS_PER_VECTOR) * (SETS_PER_VECTOR / 8);
  const members = new Uint8Array((codes.length + 2) * rowBytes);
  sets.forEach((set, index) => {
    const bit = 1 << (index & 7);
    for (const code of set.codes) members[memberRow(codes, code) * rowBytes + (index >> 3)] |= bit;
    if (set.hasMissing) members[memberRow(codes, NaN) * rowBytes + (index >> 3)] |= bit;
  });
  return { column, setCount: sets.length, codes, members, rowBytes };
}

export function groupCategorySets(trees: readonly Tree[]): CategorySets {
  const groups: { column: number; sets: CategorySet[] }[] = [];
  const openGroups = new Map<number, number>();
  const numbers = new Map<Int32Array | string, number>();
  const shared = new Map<string, SetPlace>();

  function place(column: number, set: CategorySet): SetPlace {
    const identity = set.codes.length <= COMPARED_SET_SIZE ? set.codes.join() : set.codes;
    if (!numbers.has(identity)) numbers.set(identity, numbers.size);
    const key = `${column} ${numbers.get(identity)} ${set.hasMissing}`;
    if (shared.has(key)) return shared.get(key)!;
    let group = openGroups.get(column);
    if (group === undefined || groups[group].sets.length === MAX_SETS) {
      openGroups.set(column, (group = groups.push({ column, sets: [] }) - 1));
    }
    const placed = { group, set: groups[group].sets.push(set) - 1 };
    shared.set(key, placed);
    return placed;
  }

  const places = trees.map(({ categories, feature, missingLeft }) => {
    const placeNode = ([node, codes]: [number, Int32Array]): [number, SetPlace] => [
      node,
      place(feature[node], { codes, hasMissing: missingLeft[node] !== 0 }),
    ];
    return categories?.size ? new Map(Array.from(categories, placeNode)) : undefined;
  });
  return { groups: groups.map(({ column, sets }) => tabulate(column, sets)), places };
}
