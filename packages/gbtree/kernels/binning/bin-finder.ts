import { ROUNDER } from "../sums";
import { Span } from "../support/span";
import { RawColumn } from "./raw-column";

export const GRID_CELLS = 8192;
const CELLS_PER_CUT = 8;

/**
 * Finds a value's place among a column's cuts. An even grid over their range says where to start, and a binary search
 * among the cuts of that one cell does the rest. For most columns, that is a single step.
 */
@unmanaged
export class BinFinder {
  origin: f64;
  cellsPerUnit: f64;
  lastCell: f64;
  /** By cell: the address before its first cut. */
  starts: Span<u32>;
  /** In bytes. The steps halve from this, and together cover the fullest cell. */
  firstStep: usize;

  /** The cells of two values, in lanes 0 and 2. They never fall as a value rises, and a missing value's is the first. */
  @inline
  cellsOf(values: v128): v128 {
    const places = f64x2.mul(f64x2.sub(values, f64x2.splat(this.origin)), f64x2.splat(this.cellsPerUnit));
    const inside = f64x2.pmin(f64x2.pmax(f64x2.splat(0), places), f64x2.splat(this.lastCell));
    return f64x2.add(inside, f64x2.splat(ROUNDER));
  }
}

/** Also pads the cuts with infinity, as far as a search can reach: to at most three times their number. */
export function prepareFinder(finder: BinFinder, column: RawColumn): void {
  const cuts = column.cuts;
  const cutCount = column.cutCount;
  const cells = max(min(min(cutCount * CELLS_PER_CUT, column.count >> 2), GRID_CELLS), 1);
  const cellsPerUnit = cutCount > 1 ? (cells - 1) / (cuts[cutCount - 1] - cuts[0]) : 0;
  finder.origin = cuts[0];
  finder.cellsPerUnit = isFinite(cellsPerUnit) ? cellsPerUnit : 0;
  finder.lastCell = cells - 1;

  let fullest = 1;
  let cell = 0;
  for (let cut = 0, firstInCell = 0; cut < cutCount; cut++) {
    const itsCell = i32x4.extract_lane(finder.cellsOf(f64x2.splat(cuts[cut])), 0);
    if (itsCell >= cell) firstInCell = cut;
    while (cell <= itsCell) finder.starts[cell++] = cuts.at(cut - 1) as u32;
    fullest = max(fullest, cut + 1 - firstInCell);
  }
  while (cell < cells) finder.starts[cell++] = cuts.at(cutCount - 1) as u32;

  const reach = 1 << (32 - clz(fullest));
  for (let index = cutCount; index < cutCount + reach; index++) cuts[index] = Infinity;
  finder.firstStep = (reach as usize) * (sizeof<f64>() / 2);
}
