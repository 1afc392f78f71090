import { Column } from "../column";
import { Span } from "../support/span";

/** One feature's values on their way to becoming bins. */
@unmanaged
export class RawColumn {
  /** What the rows that `rows` leaves out hold. */
  absentValue: f64;
  /** Output: the share of the weight that the commonest value has. */
  commonShare: f64;
  values: Span<f64>;
  /** Set for sparse input: the row of each value. */
  rows: Span<i32>;
  count: i32;
  /** Rising. A number's bin is the count of cuts below it. A category's is its place among them, or the one after. */
  cuts: Span<f64>;
  cutCount: i32;
  /** Above 0 where the cuts are still to be found. */
  maxBins: i32;
  target: Column;
  categorical: i32;
}
