export interface Distinct {
  /** By first appearance. */
  readonly values: readonly number[];
  readonly counts: readonly number[];
}

/** A Map is several times slower than this table of recent values, which small whole numbers never leave. */
const RECENT_SLOTS = 256;

/** The different numbers among `entries`, or nothing past `limit` of them. `codes` gets each entry's place among them. */
export function distinct(
  entries: ArrayLike<number>,
  limit = Infinity,
  codes?: Float64Array | Int32Array,
): Distinct | undefined {
  const codeOf = new Map<number, number>();
  const recentValues = new Float64Array(RECENT_SLOTS).fill(NaN);
  const recentCodes = new Int32Array(RECENT_SLOTS);
  const counts: number[] = [];
  for (let index = 0; index < entries.length; index++) {
    const value = entries[index];
    const slot = value & (RECENT_SLOTS - 1);
    if (recentValues[slot] !== value) {
      if (!codeOf.has(value)) codeOf.set(value, counts.push(0) - 1);
      if (counts.length > limit) return undefined;
      recentValues[slot] = value;
      recentCodes[slot] = codeOf.get(value)!;
    }
    if (codes) codes[index] = recentCodes[slot];
    counts[recentCodes[slot]]++;
  }
  return { values: [...codeOf.keys()], counts };
}
