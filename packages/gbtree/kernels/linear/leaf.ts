import { Structs } from "../support/span";

/** The splits nearest to the leaf count. The fit's cost grows with the square of this. */
export const MAX_TERMS = 12;

export function maxTerms(): i32 {
  return MAX_TERMS;
}

@unmanaged
export class Term {
  slope: f64;
  feature: i32;
  padding: i32;
}

/** A leaf's linear model. Without terms, or for a row that misses one, the node's plain value stands. */
@unmanaged
export class LinearLeaf {
  constant: f64;
  terms: Structs<Term>;
  termCount: i32;
}
