import { Span, spanAt } from "../support/span";
import { BinFinder } from "./bin-finder";
import { RawColumn } from "./raw-column";

// @inline
function descend(cursor: usize, step: usize, value: f64): usize {
  return cursor + (step & -usize(load<f64>(cursor + step) < value));
}

/** The search's cursor rests on the last cut below the value, and before the first for a missing one. */
// @inline
function binAt(column: RawColumn, cursor: usize, value: f64): i32 {
  let bin = ((cursor - column.cuts.at(-1)) >> alignof<f64>()) as i32;
  if (column.categorical) bin = select(bin, column.cutCount, column.cuts[bin] == value);
  return select(column.cutCount + 1, bin, isNaN(value));
}

export function binOf(column: RawColumn, finder: BinFinder, value: f64): i32 {
  let cursor = finder.starts[i32x4.extract_lane(finder.cellsOf(f64x2.splat(value)), 0)] as usize;
  for (let step = finder.firstStep; step >= sizeof<f64>(); step >>= 1) cursor = descend(cursor, step, value);
  return binAt(column, cursor, value);
}

/** Two searches at a time, to overlap their chains of loads. Writes up to one bin past the end. */
function binValues<Bin>(column: RawColumn, finder: BinFinder, bins: Span<Bin>): void {
  const values = column.values;
  for (let index = 0, count = column.count; index < count; index += 2) {
    const a = values[index];
    const b = values[index + 1];
    const cells = finder.cellsOf(v128.load(values.at(index)));
    let atA = finder.starts[i32x4.extract_lane(cells, 0)] as usize;
    let atB = finder.starts[i32x4.extract_lane(cells, 2)] as usize;
    let step = finder.firstStep;
    do {
      atA = descend(atA, step, a);
      atB = descend(atB, step, b);
      step >>= 1;
    } while (step >= sizeof<f64>());
    bins[index] = binAt(column, atA, a) as Bin;
    bins[index + 1] = binAt(column, atB, b) as Bin;
  }
}

function spread<Bin>(column: RawColumn, entryBins: Span<u16>, absentBin: i32, rows: i32): void {
  const bins = spanAt<Bin>(column.target.bins);
  const absent = sizeof<Bin>() == 1 ? i8x16.splat(absentBin as i8) : i16x8.splat(absentBin as i16);
  for (let cursor = bins.at(0), stop = bins.at(rows); cursor < stop; cursor += sizeof<v128>())
    v128.store(cursor, absent);
  for (let entry = 0; entry < column.count; entry++) bins[column.rows[entry]] = entryBins[entry] as Bin;
}

/** Fills the column's target with bins. The values are used up. */
export function assignBins(column: RawColumn, finder: BinFinder, rows: i32): void {
  const target = column.target;
  if (!column.rows.exists) {
    if (target.wide) binValues<u16>(column, finder, target.wideBins);
    else binValues<u8>(column, finder, target.byteBins);
    return;
  }
  const absentBin = binOf(column, finder, column.absentValue);
  if (target.rows.exists) {
    target.commonBin = absentBin;
    memory.copy(target.rows.at(0), column.rows.at(0), column.count * sizeof<i32>());
    binValues<u16>(column, finder, target.wideBins);
    return;
  }
  const entryBins = spanAt<u16>(column.values.at(0));
  binValues<u16>(column, finder, entryBins);
  if (target.wide) spread<u16>(column, entryBins, absentBin, rows);
  else spread<u8>(column, entryBins, absentBin, rows);
}
