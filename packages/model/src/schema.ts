import type { Label, NumberColumn } from "./data.js";

export interface NumberFeature {
  readonly name: string;
  readonly type: "number";
  /** A date is milliseconds since 1970 in UTC, and a time is milliseconds since midnight. */
  readonly unit?: "date" | "time";
  /** As in the training file. It settles what "1.500" or "01/02/2024" means in a file that leaves that open. */
  readonly written?: NumberColumn["written"];
  /** Rounds each value to float32. This and the next two apply in the order listed. */
  readonly float32?: boolean;
  /** A value no further from zero than this is zero. */
  readonly flush?: number;
  readonly zeroIsMissing?: boolean;
}

/** How a number is read as a category's code. A code that no category has is not missing: it is just in no set. */
export interface CodeRule {
  /** Rounds to float32 first. */
  readonly float32?: boolean;
  /** "floor" reads -0.5 as no category, "trunc" as category 0. Left out, every fraction is no category. */
  readonly rounding?: "floor" | "trunc";
}

/** A category's code is its index in `labels`. An unseen label counts as missing. */
export interface CategoryFeature {
  readonly name: string;
  readonly type: "category";
  readonly labels: readonly Label[];
  /** Set where a number is a code rather than a label: in matrices and typed arrays, and wherever no label is a number. */
  readonly codes?: CodeRule;
  /** Refuses an unseen label instead. */
  readonly unseen?: "error";
}

/** A category that arrives as its code, as in an imported model that stores no labels. */
export interface CodeFeature extends CodeRule {
  readonly name: string;
  readonly type: "code";
  /** Why there are no labels, for the error that text in this column gets. */
  readonly hint?: string;
}

export type Feature = NumberFeature | CategoryFeature | CodeFeature;

/** A categorical feature derived from several others. A combination that is not listed counts as missing. */
export interface Cross {
  /** Indices of category features. */
  readonly features: readonly number[];
  /** Combinations × features, as codes (-1 for missing). The cross's code is the combination's index. */
  readonly combinations: Int32Array;
}

/** How a model reads its input. Trees number the features first and the crosses after them. */
export interface Schema {
  readonly features: readonly Feature[];
  readonly crosses?: readonly Cross[];
  /** False where the names are made up (`f0`, `f1`…) because the model was trained on positions. */
  readonly named: boolean;
  /** Set where the names had their spaces turned into underscores, so that "a b" is a name for "a_b" too. */
  readonly underscored?: boolean;
  /** Rising positions that training left out of rows without names. Such rows may come with or without them. */
  readonly skipped?: readonly number[];
  /** Cells that meant "no value" in the training file, and so do in any file that is read for the model. */
  readonly missing?: readonly string[];
  /** What an entry that a sparse row does not store means, unless the matrix says. */
  readonly absent: "zero" | "missing";
}
