/** Records and arrays as columns of cells, in one pass: visiting a row costs more than reading one more of its cells. */
import type { ArrayRow, RecordRow } from "./data.js";
import { checkRow, hasNames, type Rows } from "./shape.js";

/** Numbers are kept apart from other cells, so that they are never boxed. */
class CellColumn {
  readonly numbers: Float64Array;
  private others: unknown[] | undefined;

  constructor(rows: number) {
    this.numbers = new Float64Array(rows).fill(NaN);
  }

  setOther(row: number, cell: unknown): void {
    if (cell !== null && cell !== undefined) (this.others ??= new Array<unknown>(this.numbers.length))[row] = cell;
  }

  cells(): Float64Array | unknown[] {
    const { numbers, others } = this;
    for (let row = 0; others && row < numbers.length; row++) others[row] ??= numbers[row];
    return others ?? numbers;
  }
}

function readArrays(rows: readonly ArrayRow[], positions: readonly number[], columns: readonly CellColumn[]): void {
  for (let row = 0; row < rows.length; row++) {
    const cells = rows[row];
    checkRow(cells, row, rows[0].length);
    for (let column = 0; column < columns.length; column++) {
      const cell = cells[positions[column]];
      if (typeof cell === "number") columns[column].numbers[row] = cell;
      else columns[column].setOther(row, cells[positions[column]]);
    }
  }
}

function readRecords(records: readonly RecordRow[], columnByKey: ReadonlyMap<string, CellColumn>): void {
  const latestKeys: string[] = [];
  const latestColumns: (CellColumn | undefined)[] = [];
  for (let row = 0; row < records.length; row++) {
    const record = records[row];
    let position = 0;
    for (const key in record) {
      if (position === latestKeys.length || key !== latestKeys[position]) {
        latestKeys[position] = key;
        latestColumns[position] = columnByKey.get(key);
      }
      const column = latestColumns[position++];
      if (!column) continue;
      const cell = record[key];
      if (typeof cell === "number") column.numbers[row] = cell;
      else column.setOther(row, cell);
    }
  }
}

/** The cells at some positions among `names`. A missing cell is NaN, and a column of only numbers is a Float64Array. */
export function transposeRows(
  rows: Rows,
  names: readonly string[],
  positions: readonly number[],
): (Float64Array | unknown[])[] {
  if (positions.length === 0) return [];
  const columns = positions.map(() => new CellColumn(rows.length));
  if (hasNames(rows)) {
    readRecords(rows as readonly RecordRow[], new Map(positions.map((position, i) => [names[position], columns[i]])));
  } else {
    readArrays(rows as readonly ArrayRow[], positions, columns);
  }
  return columns.map((column) => column.cells());
}

/** For each position, 1 if any row has something there that is neither a number nor missing. */
export function findNonNumbers(rows: readonly ArrayRow[]): Uint8Array {
  const found = new Uint8Array(rows[0].length);
  for (let row = 0; row < rows.length; row++) {
    const cells = rows[row];
    checkRow(cells, row, found.length);
    for (let position = 0; position < found.length; position++) {
      if (typeof (cells[position] ?? NaN) !== "number") found[position] = 1;
    }
  }
  return found;
}
