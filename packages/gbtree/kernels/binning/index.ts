import { BYTE_CODES } from "../column";
import { Span, Structs } from "../support/span";
import { assignBins, binOf } from "./assign";
import { BinFinder, GRID_CELLS, prepareFinder } from "./bin-finder";
import { chooseCuts } from "./cuts";
import { RawColumn } from "./raw-column";
import { thinOut } from "./thin-out";
import { countValues, ValueCounts } from "./value-counts";

@unmanaged
export class BinningJob {
  totalWeight: f64;
  rows: i32;
  weights: Span<f64>;
  columns: Structs<RawColumn>;
  /** One of each a thread. */
  counts: Span<ValueCounts>;
  finders: Span<BinFinder>;
  spareRows: Span<Span<i32>>;
}

export function gridCells(): i32 {
  return GRID_CELLS;
}

/** May read the spare zero after the values. */
function hasMissing(column: RawColumn, rows: i32): bool {
  let found = i64x2(0, 0);
  for (
    let cursor = column.values.at(0), stop = column.values.at(column.count);
    cursor < stop;
    cursor += sizeof<v128>()
  ) {
    found = v128.or(found, f64x2.ne(v128.load(cursor), v128.load(cursor)));
  }
  return v128.any_true(found) || (column.count < rows && isNaN(column.absentValue));
}

/** Finds the cuts, and returns the commonest value. */
function learnCuts(job: BinningJob, column: RawColumn, counts: ValueCounts): f64 {
  countValues(counts, column, job.weights, job.rows, job.totalWeight);
  column.cutCount = chooseCuts(counts, column.maxBins - i32(column.target.hasMissing), column.cuts);
  let commonest: f64 = NaN;
  let mostWeight = counts.missingWeight;
  for (let index = 0; index < counts.count; index++) {
    if (counts.weights[index] <= mostWeight) continue;
    mostWeight = counts.weights[index];
    commonest = counts.value(index);
  }
  column.commonShare = mostWeight / job.totalWeight;
  return commonest;
}

/** Task `index` turns one raw column into bins. */
export function binColumn(job: BinningJob, index: i32, thread: i32): void {
  const column = job.columns[index];
  const target = column.target;
  thinOut(column, job.spareRows[thread]);
  target.hasMissing = hasMissing(column, job.rows);
  const commonest = column.maxBins > 0 ? learnCuts(job, column, job.counts[thread]) : column.absentValue;
  const finder = job.finders[thread];
  prepareFinder(finder, column);
  target.valueBins = column.cutCount + 1;
  target.wide = target.valueBins + i32(target.hasMissing) > BYTE_CODES;
  target.commonBin = binOf(column, finder, commonest);
  assignBins(column, finder, job.rows);
}
