import { Span, spanAt } from "../support/span";
import { RawColumn } from "./raw-column";

/** Pads the cuts with infinity to one less than a power of two, and returns the bytes in half of that power. */
export function padCuts(column: RawColumn): usize {
  const padded = 1 << (32 - clz(max(column.cutCount, 1)));
  for (let index = column.cutCount; index < padded; index++) column.cuts[index] = Infinity;
  return (padded as usize) * (sizeof<f64>() / 2);
}

// @inline
function descend(cursor: usize, step: usize, value: f64): usize {
  return cursor + (step & -usize(load<f64>(cursor + step) < value));
}

/** The search's cursor rests on the last cut below the value. */
// @inline
function binAt(column: RawColumn, cursor: usize, value: f64): i32 {
  let bin = ((cursor - column.cuts.at(-1)) >> alignof<f64>()) as i32;
  if (column.categorical) bin = select(bin, column.cutCount, column.cuts[bin] == value);
  return bin + ((column.cutCount + 1 - bin) & -i32(isNaN(value)));
}

export function binOf(column: RawColumn, firstStep: usize, value: f64): i32 {
  let cursor = column.cuts.at(-1);
  for (let step = firstStep; step >= sizeof<f64>(); step >>= 1) cursor = descend(cursor, step, value);
  return binAt(column, cursor, value);
}

/** Four binary searches at a time, to overlap their chains of loads. Writes up to three bins past the end. */
function binValues<Bin>(column: RawColumn, firstStep: usize, bins: Span<Bin>): void {
  const values = column.values;
  const origin = column.cuts.at(-1);
  for (let index = 0, count = column.count; index < count; index += 4) {
    const a = values[index];
    const b = values[index + 1];
    const c = values[index + 2];
    const d = values[index + 3];
    let atA = origin;
    let atB = origin;
    let atC = origin;
    let atD = origin;
    for (let step = firstStep; step >= sizeof<f64>(); step >>= 1) {
      atA = descend(atA, step, a);
      atB = descend(atB, step, b);
      atC = descend(atC, step, c);
      atD = descend(atD, step, d);
    }
    bins[index] = binAt(column, atA, a) as Bin;
    bins[index + 1] = binAt(column, atB, b) as Bin;
    bins[index + 2] = binAt(column, atC, c) as Bin;
    bins[index + 3] = binAt(column, atD, d) as Bin;
  }
}

function spread<Bin>(column: RawColumn, entryBins: Span<u16>, absentBin: i32, rows: i32): void {
  const bins = spanAt<Bin>(column.target.bins);
  for (let row = 0; row < rows; row++) bins[row] = absentBin as Bin;
  for (let entry = 0; entry < column.count; entry++) bins[column.rows[entry]] = entryBins[entry] as Bin;
}

/** Fills the column's target with bins. The values are used up. */
export function assignBins(column: RawColumn, firstStep: usize, rows: i32): void {
  const target = column.target;
  if (!column.rows.exists) {
    if (target.wide) binValues<u16>(column, firstStep, target.wideBins);
    else binValues<u8>(column, firstStep, target.byteBins);
    return;
  }
  const absentBin = binOf(column, firstStep, column.absentValue);
  if (target.rows.exists) {
    target.commonBin = absentBin;
    memory.copy(target.rows.at(0), column.rows.at(0), column.count * sizeof<i32>());
    binValues<u16>(column, firstStep, target.wideBins);
    return;
  }
  const entryBins = spanAt<u16>(column.values.at(0));
  binValues<u16>(column, firstStep, entryBins);
  if (target.wide) spread<u16>(column, entryBins, absentBin, rows);
  else spread<u8>(column, entryBins, absentBin, rows);
}
