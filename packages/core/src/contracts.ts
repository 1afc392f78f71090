/** The plugin contracts. A built-in objective, metric or booster uses nothing that a user's own could not. */
import type { FeatureMatrix, Label, ModelData, ObjectiveSpec, OutputTransform, Schema } from "@boostwood/model";
import type { Block, Workspace } from "@boostwood/runtime";
import type { OptionTable, Settings } from "./option.js";

/** What a model is fitted to or scored against. Arrays with several columns hold one whole column after another. */
export interface Targets {
  readonly rows: number;
  /** Label columns × rows. A class is its index in `classes`. */
  readonly labels: Float64Array;
  readonly labelColumns: number;
  readonly classes?: readonly Label[];
  /** Positive, with class weights applied. Rows of weight 0 are gone before any plugin sees them. */
  readonly weights?: Float64Array;
  /** Group `g` has the rows from `groupStarts[g]` up to `groupStarts[g + 1]`. */
  readonly groupStarts?: Int32Array;
  /** Outputs × rows, added to the margins. */
  readonly offsets?: Float64Array;
}

/** Rows that are encoded and checked, ready for any number of runs. */
export interface Dataset {
  readonly schema: Schema;
  readonly features: FeatureMatrix;
  readonly targets: Targets;
  /** Present on a dataset that serves many runs: a booster keeps here what it derives from the rows, such as bins. */
  readonly cache?: Map<string, unknown>;
}

/** The buffers of one run. Each is outputs × rows. */
export interface GradientBuffers {
  readonly workspace: Workspace;
  readonly targets: Targets;
  readonly outputs: number;
  readonly margins: Block;
  /** The loss's first derivatives, times the row weights. */
  readonly gradients: Block;
  /** Its second derivatives, times the row weights. Never negative. */
  readonly hessians: Block;
}

/** One leaf of a finished tree, for an objective that sets leaf values itself. */
export interface LeafSample {
  readonly output: number;
  /** The training rows in the leaf, rising. */
  readonly rows: Int32Array;
  readonly targets: Targets;
  /** This output's margins before the tree, by row. */
  readonly margins: Float64Array;
}

/** A loss. A run calls `checkTargets`, `outputs`, `intercept` and `start` once, in that order. */
export interface Objective {
  /** The name and settings, which a model records. */
  readonly spec: ObjectiveSpec;
  /** "binary" and "multiclass" get their labels as class indices; "probability" gets numbers from 0 to 1. */
  readonly task: "regression" | "binary" | "multiclass" | "probability" | "ranking" | "survival";
  readonly transform: OutputTransform;
  /** What validation watches unless the user names metrics. */
  readonly metric: Metric;
  /** Throws for a label that the loss is not defined at. `nameRow` gives a row as the user knows it. */
  checkTargets?(targets: Targets, nameRow: (row: number) => string): void;
  outputs(targets: Targets): number;
  /** The best constant margin of each output. */
  intercept(targets: Targets): Float64Array;
  /** Returns the function that fills the gradients and hessians from the current margins. */
  start(buffers: GradientBuffers): () => void | Promise<void>;
  /** A leaf's value before the learning rate, where a Newton step is not good enough. */
  refitLeaf?(leaf: LeafSample): number;
  /** The weighted sum of the loss, for checking the derivatives. */
  loss?(margins: Float64Array, targets: Targets): number;
  /** Declares that the hessians are a stand-in for the second derivatives, so that the check allows it. */
  readonly approximateHessian?: boolean;
}

/** What a metric scores. */
export interface Scored {
  readonly targets: Targets;
  readonly outputs: number;
  readonly transform: OutputTransform;
  /** Outputs × rows. */
  readonly margins: Float64Array;
  /** Outputs × rows, after the transform. Computed when first read. */
  readonly predictions: Float64Array;
  /** What the model was trained with, where that is known. */
  readonly objective?: ObjectiveSpec;
}

export interface Metric {
  readonly name: string;
  readonly direction: "minimize" | "maximize";
  /** NaN where the metric is undefined, such as AUC on one class. That never counts as best. */
  evaluate(scored: Scored): number;
}

/** What the loop hands a booster. The margins start at the intercept, plus any offsets and earlier model. */
export interface BoostingContext<BoosterSettings> extends GradientBuffers {
  readonly dataset: Dataset;
  readonly objective: Objective;
  readonly settings: BoosterSettings;
  readonly seed: number;
  /** The number of this run's first round: above 0 when it continues a model. */
  readonly firstRound: number;
  /** The model that the rounds are added to: an earlier one, or just the intercept. */
  readonly base: ModelData;
  /** Other rows whose margins (outputs × rows) the booster keeps up to date. */
  readonly validation: readonly { readonly dataset: Dataset; readonly margins: Block }[];
  /** Fills the gradients and hessians from the current margins. */
  updateGradients(): Promise<void>;
}

/** What a run adds to the model. `bias` is added to the intercept. */
export type Learned = Pick<ModelData, "trees" | "roundEnds" | "averaged" | "linear"> & { readonly bias?: Float64Array };

export interface BoosterRun {
  /** Learns one round and adds it to all margins. "converged" ends the run after this round. */
  boost(round: number): Promise<"converged" | void>;
  /** Cheaply marks the state after the latest round. The result builds that state's model, even after later rounds. */
  checkpoint(): () => Learned;
}

export interface Booster<Table extends OptionTable = OptionTable> {
  readonly name: string;
  /** The booster's own options, `learningRate` among them. */
  readonly options: Table;
  /** Throws for settings that contradict each other or the data. `given` names the options that the user set. */
  check?(settings: Settings<Table>, given: ReadonlySet<string>, dataset: Dataset, objective: Objective): void;
  start(context: BoostingContext<Settings<Table>>): Promise<BoosterRun>;
}
