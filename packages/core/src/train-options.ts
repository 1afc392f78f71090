/** The options that are the same for every booster. */
import type { Cell, Data, Label, Model } from "@boostwood/model";
import type { Booster, Metric, Objective } from "./contracts.js";
import type { ColumnKey, Options, OptionTable } from "./option.js";

export const trainOptions = {
  rounds: {
    type: "integer",
    min: 0,
    help: "Boosting rounds. Left out, the rounds and other settings are chosen for you",
  },
  earlyStopping: {
    type: "integer",
    min: 1,
    help: "Stop after this many rounds without a better validation score, and keep the best round",
  },
  trainingMetrics: {
    type: "boolean",
    help: "Score the training rows each round. Default: only where metrics are named and there is no validation",
  },
  seed: { type: "integer", default: 0, help: "Fixes every random choice" },
  threads: { type: "integer", min: 1, help: "It changes the speed, never the model. Default: all cores" },
} as const satisfies OptionTable;

/** One number a row, or several: as a list of columns or of rows. Offsets may also be flat, one row after another. */
export type Numbers = ArrayLike<number> | readonly ArrayLike<number>[];

/** What is known about the rows besides their features. */
export interface RowOptions {
  readonly labels?: ArrayLike<Cell> | Numbers;
  readonly weights?: ColumnKey | ArrayLike<number>;
  readonly groups?: ColumnKey | ArrayLike<Cell>;
  readonly offsets?: ColumnKey | readonly string[] | Numbers;
}

export type ClassWeights = "balanced" | Readonly<Record<string, number>> | ReadonlyMap<Label, number>;

export interface DataOptions extends RowOptions {
  readonly target?: ColumnKey | readonly ColumnKey[];
  readonly categorical?: readonly ColumnKey[];
  readonly ignore?: readonly ColumnKey[];
  readonly classes?: readonly Label[];
  readonly classWeights?: ClassWeights;
  readonly onNote?: (note: string) => void;
}

export const dataOptionHelp: Readonly<Record<keyof DataOptions, string>> = {
  target: "The column to predict, or a list of several",
  labels: "The values to predict, where they are not in the data: one a row, or a list of several columns",
  weights: "A column or an array of row weights. Rows of weight 0 are left out",
  groups: "Rows that belong together, such as a query's: a column, an id for each row, or the sizes of runs of rows",
  offsets: "A column or an array that is added to the margins in training, one for each output",
  categorical: "Numeric columns that hold categories. Listing the target makes the task classification",
  ignore: "Columns that are not features",
  classes: "The class labels, in output order. Default: those in the data, sorted",
  classWeights: 'A weight for each class, or "balanced" to weigh classes inversely to their size',
  onNote: "Called with a sentence for each thing that you may not expect, such as a column of ids that is left out",
};

/** Validation rows. They need `labels` and the like only where those are not columns. */
export interface ValidationSet extends RowOptions {
  readonly data: Data;
  readonly name?: string;
}

export interface Score {
  readonly set: string;
  readonly metric: string;
  readonly value: number;
}

export interface Progress {
  /** The rounds done so far. */
  readonly round: number;
  /** The most that there will be. */
  readonly rounds: number;
  readonly scores: readonly Score[];
  /** Which part of a longer job this is, such as a fold. */
  readonly stage?: string;
}

export interface Plugins<Table extends OptionTable = OptionTable> {
  readonly booster: Booster<Table>;
  readonly objective: Objective;
  readonly metrics?: readonly Metric[];
}

export interface RunOptions extends Options<typeof trainOptions> {
  readonly validation?: Data | ValidationSet | readonly ValidationSet[] | number;
  readonly intercept?: number | ArrayLike<number>;
  readonly initialModel?: Model;
  readonly signal?: AbortSignal;
  /** May return "stop", or a promise of it. */
  readonly onRound?: (progress: Progress) => unknown;
}

export const runOptionHelp: Readonly<Record<Exclude<keyof (Plugins & RunOptions), keyof typeof trainOptions>, string>> =
  {
    booster: '"gbtree" (the default), "gblinear" or a plugin',
    objective: "The loss: a name, a name with settings, or a plugin. Default: inferred from the target",
    metrics: "Names or plugins, scored each round. Early stopping watches the first. Default: the objective's own",
    validation: "Rows to score each round: data, `{ data, labels, name, … }`, a list of those, or a share to hold out",
    intercept: "The starting margin of each output. Default: the best constant",
    initialModel: "A model to add rounds to",
    signal: "An `AbortSignal` that cancels the work",
    onRound: 'Called after each round with its number and scores. Returning "stop" ends training and keeps the model',
  };

export type TrainOptions<Table extends OptionTable = OptionTable> = Plugins<Table> &
  DataOptions &
  RunOptions &
  (string extends keyof Table ? unknown : Options<Table>);

/** Every option that `train` takes with this booster. */
export function trainOptionNames(booster: Booster): string[] {
  return [dataOptionHelp, runOptionHelp, trainOptions, booster?.options ?? {}].flatMap(Object.keys);
}
