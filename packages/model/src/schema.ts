import type { Label } from "./data.js";

export interface NumberFeature {
  readonly name: string;
  readonly type: "number";
  readonly unit?: "date" | "time";
}

/** A category's code is its index in `labels`. An unseen label counts as missing. */
export interface CategoryFeature {
  readonly name: string;
  readonly type: "category";
  readonly labels: readonly Label[];
}

/** A category that arrives as its code, as in an imported model that stores no labels. */
export interface CodeFeature {
  readonly name: string;
  readonly type: "code";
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
  /** What an entry that a sparse row does not store means, unless the matrix says. */
  readonly absent: "zero" | "missing";
}
