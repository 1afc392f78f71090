export * from "@boostwood/compat";
export { dataOptionHelp, describeValues, foldOptions, runOptionHelp, trainOptions } from "@boostwood/core";
export type { Option, Options, OptionTable, Settings } from "@boostwood/core";
export type { Booster, BoosterRun, BoostingContext, Dataset, Learned } from "@boostwood/core";
export type { GradientBuffers, LeafSample, Metric, Objective, Scored, Targets } from "@boostwood/core";
export type { CrossValidation, FoldScores, PreparedDataset, Progress, Score, ValidationSet } from "@boostwood/core";
export { localExecutor, predictBatches, type PredictBatchesOptions } from "@boostwood/core";
export type { Executor, Experiment, FoldJob, FoldResult, JobRunner, Scorer } from "@boostwood/core";
export * from "@boostwood/data";
export * from "@boostwood/explain";
export * from "@boostwood/gblinear";
export * from "@boostwood/gbtree";
export {
  applyTransform,
  classifyMargins,
  columnNames,
  columnOf,
  createModel,
  matrix,
  rowCount,
  selectRows,
  sparseMatrix,
  toTable,
} from "@boostwood/model";
export type * from "@boostwood/model";
export * from "@boostwood/objectives";
export { automaticOptions, type AutomaticOptions } from "@boostwood/tune";
export { searchOptions, type Interval, type Search, type SearchOptions, type Space, type Trial } from "@boostwood/tune";
export { permutationImportance, scoreRows, type LabelOptions, type PermutationOptions } from "./explaining.js";
export { loadModel, saveModel, type SaveOptions } from "./model-files.js";
export { predictOnThreads, type ThreadedPredictOptions } from "./predict-on-threads.js";
export { boosters, type BoosterName, type PluginChoices, type TrainOptions } from "./plugins.js";
export {
  crossValidate,
  evaluate,
  prepareDataset,
  train,
  tune,
  type EvaluateOptions,
  type PrepareOptions,
} from "./training.js";
