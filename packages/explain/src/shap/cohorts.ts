/** The most rows that a block may have: row and cohort numbers are 16 bits wide. */
export const MAX_BLOCK_ROWS = 16_384;
/**
 * Loops over a block take this many rows a step, since a turn of a loop costs V8 as much as a row does. Buffers are
 * padded to a multiple of it, and what the padding holds is never read back.
 */
export const STEP = 4;

/** A block's rows, grouped so that whatever is computed for one row of a cohort holds for all of it. */
export class Cohorts {
  count = 1;
  /** Each row's cohort. */
  readonly ofRow: Uint16Array;
  /** One row of each cohort. */
  readonly sample: Uint16Array;

  constructor(capacity: number) {
    this.ofRow = new Uint16Array(capacity);
    this.sample = new Uint16Array(capacity);
  }
}

/** Pairs of cohorts are looked up in a table of this many cells a row. */
const CELLS_PER_ROW = 32;
/** With more cohorts a row than this, sharing saves less than finding them costs. */
const SCATTERED = 0.6;

/** Puts a row in its cell's cohort, which it founds if it is the first there. Returns the new count of cohorts. */
function place(
  row: number,
  cell: number,
  cells: Uint16Array,
  ofRow: Uint16Array,
  sample: Uint16Array,
  count: number,
): number {
  let found = cells[cell];
  if (found === 0) {
    sample[count] = row;
    cells[cell] = found = ++count;
  }
  ofRow[row] = found - 1;
  return count;
}

/** Divides the cohorts of one block at a time. */
export class CohortDivider {
  rows = 0;
  /** All rows in one cohort. */
  readonly everyone: Cohorts;
  /** By old cohort and key: the new cohort plus one, or 0 while no row has had that pair. */
  private readonly cells: Uint16Array;
  private readonly keys: Uint16Array;
  private readonly ranks: Uint16Array;
  private readonly parts: Uint16Array;
  /** Every row on its own. */
  private readonly singles: Cohorts;

  constructor(capacity: number) {
    this.everyone = new Cohorts(capacity);
    this.cells = new Uint16Array(capacity * CELLS_PER_ROW);
    this.keys = new Uint16Array(capacity);
    this.ranks = new Uint16Array(capacity);
    this.parts = new Uint16Array(capacity);
    this.singles = new Cohorts(capacity);
    for (let row = 0; row < capacity; row++) this.singles.ofRow[row] = this.singles.sample[row] = row;
  }

  startBlock(rows: number): void {
    this.rows = this.singles.count = rows;
  }

  /** Parts rows whose keys, all below `keyCount`, differ. The result is `into`, or every row on its own. */
  divide(cohorts: Cohorts, keys: Uint16Array, keyCount: number, into: Cohorts): Cohorts {
    const { rows, cells } = this;
    if (this.isScattered(cohorts) || cohorts.count * keyCount > cells.length) return this.singles;
    cells.fill(0, 0, cohorts.count * keyCount);
    const before = cohorts.ofRow;
    const { ofRow, sample } = into;
    let count = 0;
    for (let row = 0; row < rows; row += STEP) {
      count = place(row, before[row] * keyCount + keys[row], cells, ofRow, sample, count);
      count = place(row + 1, before[row + 1] * keyCount + keys[row + 1], cells, ofRow, sample, count);
      count = place(row + 2, before[row + 2] * keyCount + keys[row + 2], cells, ofRow, sample, count);
      count = place(row + 3, before[row + 3] * keyCount + keys[row + 3], cells, ofRow, sample, count);
    }
    into.count = count;
    return into;
  }

  /** The cohorts of rows that are together in both `first` and `second`, each of which divides `common`. */
  intersect(first: Cohorts, second: Cohorts, common: Cohorts, into: Cohorts): Cohorts {
    if (first === common) return this.keep(second, into);
    if (second === common) return this.keep(first, into);
    if (this.isScattered(first) || this.isScattered(second)) return this.singles;
    // Numbering the second's cohorts within each common one keeps the keys, and so the table, small.
    const { rows, keys, ranks, parts } = this;
    parts.fill(0, 0, common.count);
    let keyCount = 1;
    for (let cohort = 0; cohort < second.count; cohort++) {
      const rank = parts[common.ofRow[second.sample[cohort]]]++;
      ranks[cohort] = rank;
      if (rank === keyCount) keyCount++;
    }
    const { ofRow } = second;
    for (let row = 0; row < rows; row += STEP) {
      keys[row] = ranks[ofRow[row]];
      keys[row + 1] = ranks[ofRow[row + 1]];
      keys[row + 2] = ranks[ofRow[row + 2]];
      keys[row + 3] = ranks[ofRow[row + 3]];
    }
    return this.divide(first, keys, keyCount, into);
  }

  /** The same cohorts, safe from being overwritten where they are now. */
  private keep(cohorts: Cohorts, into: Cohorts): Cohorts {
    if (cohorts === this.singles) return cohorts;
    into.count = cohorts.count;
    into.ofRow.set(cohorts.ofRow);
    into.sample.set(cohorts.sample);
    return into;
  }

  private isScattered(cohorts: Cohorts): boolean {
    return cohorts.count > SCATTERED * this.rows;
  }
}
