import { Span, spanAt } from "./support/span";

export const BYTE_CODES = 256;

/** One feature's bin in each of some rows. Bins 0 up to `valueBins` hold values, and bin `valueBins` is missing. */
@unmanaged
export class Column {
  valueBins: i32;
  /** A byte a row, or two if `wide`. A sparse column has two bytes for each of its `entries`. */
  bins: usize;
  /** Set for a sparse column: the rising rows that have an entry. All others are in `commonBin`. */
  rows: Span<i32>;
  entries: i32;
  commonBin: i32;
  wide: bool;
  hasMissing: bool;
  padding: u16;

  @inline
  get byteBins(): Span<u8> {
    return spanAt<u8>(this.bins);
  }

  @inline
  get wideBins(): Span<u16> {
    return spanAt<u16>(this.bins);
  }
}
