/** A trained model as plain data: what is saved, exported and explained. */
import type { Label } from "./data.js";
import type { Schema } from "./schema.js";

/** The `feature` of a node that does not split. */
export const LEAF = -1;

/** A leaf that adds `Σ coefficient × value` to its constant, or gives the node's `value` if one of these is missing. */
export interface LinearLeaf {
  readonly constant: number;
  readonly features: Int32Array;
  readonly coefficients: Float64Array;
}

/**
 * Parallel arrays with an entry a node. The root is node 0, and children come after their parent.
 *
 * A missing value goes to the side that `missingLeft` names. Any other goes left if it is among the node's
 * `categories` or, where the node has none, if it is at most the `threshold`.
 */
export interface Tree {
  /** The first output that the tree adds to. */
  readonly output: number;
  /** How many outputs a leaf adds to: 1, except for vector leaves. */
  readonly width: number;
  readonly feature: Int32Array;
  readonly threshold: Float64Array;
  readonly missingLeft: Uint8Array;
  readonly left: Int32Array;
  readonly right: Int32Array;
  /** Rising codes, by node. Nodes may share an array, which is then stored and tested once. */
  readonly categories?: ReadonlyMap<number, Int32Array>;
  /** Nodes × width, with the learning rate and any tree weight applied. Only the leaves' entries count. */
  readonly value: Float64Array;
  /** By leaf node. */
  readonly linear?: ReadonlyMap<number, LinearLeaf>;
  /** The share of the training data that reached a node, which SHAP weighs branches by: its hessians or its rows. */
  readonly cover: Float64Array;
  readonly gain: Float64Array;
}

/** A linear model's terms. A missing value or an unseen category adds nothing. */
export interface LinearTerms {
  /** Feature `f` has the terms from `starts[f]` up to `starts[f + 1]`: one for a number, one a label for a category. */
  readonly starts: Int32Array;
  /** Terms × outputs. */
  readonly weights: Float64Array;
  /** Features × outputs, added where the feature is missing. */
  readonly missing?: Float64Array;
  /** Each term's mean in the training data, which SHAP measures from. */
  readonly means?: Float64Array;
  /** By feature: the share of the training data in which it is missing. */
  readonly missingShares?: Float64Array;
}

/** What turns a row's margins into its prediction. */
export type OutputTransform =
  | { readonly type: "identity" }
  | { readonly type: "sigmoid"; readonly scale: number }
  | { readonly type: "softmax" }
  | { readonly type: "exp" }
  | { readonly type: "expm1" }
  | { readonly type: "softplus" }
  /** 1 above zero, otherwise 0. */
  | { readonly type: "step" }
  /** `sign(x) × x²`. */
  | { readonly type: "signedSquare" }
  /** The outputs in rising order, so that quantiles never cross. */
  | { readonly type: "sorted" }
  /** Each output after the first is the one before plus a positive gap, as in XGBoost's expectiles. */
  | { readonly type: "cumulativeSoftplus" };

export type Json = string | number | boolean | null | readonly Json[] | { readonly [key: string]: Json };

/** An objective as data: a built-in's name, with the settings that its factory takes. */
export interface ObjectiveSpec {
  readonly name: string;
  readonly [setting: string]: Json | undefined;
}

/** One metric on one set of rows, after each round. NaN where the metric is undefined. */
export interface LearningCurve {
  readonly set: string;
  readonly metric: string;
  readonly values: readonly number[];
}

/** How a model came to be. Prediction reads none of it. */
export interface TrainingRecord {
  readonly objective?: ObjectiveSpec;
  /** The names of the label columns. */
  readonly targets?: readonly string[];
  /** The names of the columns that were added to the margins. */
  readonly offsets?: readonly string[];
  readonly history?: readonly LearningCurve[];
  /** The settings that shaped the model. Never `threads`: the same model has the same bytes. */
  readonly settings?: { readonly [option: string]: Json };
  /** The loss on rows that the model was not fitted to, beside that of the best constant. */
  readonly estimate?: { readonly metric: string; readonly value: number; readonly constant: number };
}

/** A row's margins are the intercept, plus every tree, plus the linear terms. */
export interface ModelData {
  readonly schema: Schema;
  /** One entry an output. */
  readonly intercept: Float64Array;
  readonly transform: OutputTransform;
  /** A classifier's labels, in output order. With one output, that output is the probability of the second. */
  readonly classes?: readonly Label[];
  readonly trees: readonly Tree[];
  /** How many trees there were at the end of each round. */
  readonly roundEnds: readonly number[];
  /** Set for a forest, whose trees are scaled to average over all rounds: fewer rounds scale them up again. */
  readonly averaged?: boolean;
  readonly linear?: LinearTerms;
  readonly training: TrainingRecord;
}
