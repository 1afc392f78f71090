/** The most rows that a block may have: row and cohort numbers are 16 bits wide. */
export const MAX_BLOCK_ROWS = 16_384;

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
const CELLS_PER_ROW = 8;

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
    for (let row = 0; row < rows; row++) {
      const cell = before[row] * keyCount + keys[row];
      let found = cells[cell];
      if (found === 0) {
        sample[count] = row;
        cells[cell] = found = ++count;
      }
      ofRow[row] = found - 1;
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
    for (let row = 0; row < rows; row++) keys[row] = ranks[ofRow[row]];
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

  /** Cohorts this small save less than finding them costs. */
  private isScattered(cohorts: Cohorts): boolean {
    return cohorts.count * 3 > this.rows;
  }
}
