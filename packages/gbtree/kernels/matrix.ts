/** The training rows as the grower sees them. */
import { Column } from "./column";
import { Span, Structs } from "./support/span";

@unmanaged
export class Feature {
  index: i32;
  column: Column;
  /** Where its bins begin in a histogram. There is always one for missing values, if the feature has any. */
  firstSlot: i32;
  slots: i32;
  /** The bin that is never added up but found from the node's total, or -1. */
  impliedBin: i32;
  /** 1 or -1 where predictions must rise or fall with the feature. */
  monotone: i32;
  /** A bit for each interaction group that it is in. */
  groups: Span<u32>;
  categorical: i32;
  /** The rows that a category needs in a node to be set apart with others. */
  minCategoryRows: i32;
}

/** The slots of one stored column, or of all the sparse rows. */
@unmanaged
export class Stretch {
  firstSlot: i32;
  /** How many slots rows add to, and how many hold features' bins once the parts are separated. */
  codes: i32;
  slots: i32;
  /** A joint column's code is a number with a digit for each part. These are the digits' ranges, the lowest first. */
  partCodes: Span<i32>;
  parts: i32;
}

/** Features whose histograms are built in one pass over the rows. */
@unmanaged
export class FeatureBlock {
  features: Span<Feature>;
  featureCount: i32;
  stretches: Structs<Stretch>;
  stretchCount: i32;
  firstSlot: i32;
  /** Its columns of the matrix's `rowBytes`. With none, it is one wide column or else the sparse rows. */
  firstByte: i32;
  bytes: i32;
  wideBins: Span<u16>;
}

@unmanaged
export class Matrix {
  /** The mean number of histogram updates that a row causes. */
  updatesPerRow: f64;
  rows: i32;
  features: Structs<Feature>;
  featureCount: i32;
  columns: Structs<Column>;
  blocks: Structs<FeatureBlock>;
  blockCount: i32;
  /** The slots that a histogram costs: those of all stretches together. */
  usedSlots: i32;
  /** Row-major: a byte for each feature, or for several that share one. */
  rowBytes: Span<u8>;
  rowStride: i32;
  /** Row `r` adds to the histogram slots from `sparseStarts[r]` up to `sparseStarts[r + 1]`. */
  sparseStarts: Span<i32>;
  sparseSlots: Span<i32>;
}
