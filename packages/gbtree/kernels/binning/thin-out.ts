/** Turns a dense column that is mostly zero, or mostly missing, into a list of its other values. */
import { partStart, Span } from "../support/span";
import { RawColumn } from "./raw-column";

const PROBES = 64;
/** Listing the others pays if this many of the probes find the value. */
const DOMINANT_PROBES = 52;
const GROUP_PAIRS = 16;
const GROUP_ROWS = 2 * GROUP_PAIRS;

/** Two rows' bits, set for those that are not missing, or else not zero. */
// @inline
function differing(values: v128, isMissing: bool): i32 {
  return i64x2.bitmask(isMissing ? f64x2.eq(values, values) : f64x2.ne(values, f64x2.splat(0)));
}

// @inline
function listOthers(column: RawColumn, rows: Span<i32>, isMissing: bool): void {
  const values = column.values;
  const end = column.count;
  let count = 0;
  for (let first = 0; first < end; first += GROUP_ROWS) {
    let others = 0;
    if (first + GROUP_ROWS <= end) {
      // @unroll
      for (let pair = 0; pair < GROUP_PAIRS; pair++) {
        others |= differing(v128.load(values.at(first), pair * sizeof<v128>()), isMissing) << (2 * pair);
      }
    } else {
      for (let row = first; row < end; row++)
        others |= (differing(f64x2.splat(values[row]), isMissing) & 1) << (row - first);
    }
    for (; others; others &= others - 1) {
      const row = first + ctz(others);
      rows[count] = row;
      values[count++] = values[row];
    }
  }
  values[count] = 0;
  column.rows = rows;
  column.count = count;
  column.absentValue = isMissing ? NaN : 0;
}

/** `rows` is room for all of them. */
export function thinOut(column: RawColumn, rows: Span<i32>): void {
  if (column.rows.exists || column.count < PROBES) return;
  let zeros = 0;
  let gaps = 0;
  for (let probe = 0; probe < PROBES; probe++) {
    const value = column.values[partStart(column.count, probe, PROBES)];
    zeros += i32(value == 0);
    gaps += i32(isNaN(value));
  }
  if (zeros >= DOMINANT_PROBES) listOthers(column, rows, false);
  else if (gaps >= DOMINANT_PROBES) listOthers(column, rows, true);
}
