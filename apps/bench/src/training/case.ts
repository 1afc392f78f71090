import type { TrainOptions } from "boostwood";
import type { Matrix, Problem, Sample } from "../problem.js";
import { listTables, loadTable, tableProblem } from "../tables.js";

export type Params = Readonly<Record<string, unknown>>;

/** How boostwood gets the rows. The peers always get the ready matrix. */
export type InputForm = "matrix" | "float64" | "table" | "arrays" | "records";

/** Each library's settings are what it needs beyond a plain run. `false` says that it lacks the feature. */
export interface TrainingCase {
  readonly name: string;
  /** `undefined` where the table is not at hand. */
  problem(tables: string | undefined): Problem<Matrix> | Promise<Problem<Matrix> | undefined>;
  /** Scores predictions (rows × outputs) of the test rows. Default: RMSE or log loss. */
  readonly loss?: (test: Sample<Matrix>, predictions: Float64Array) => number;
  /** Default: 100. */
  readonly rounds?: number;
  /** Scores the test rows after each round. */
  readonly validate?: boolean;
  /** The peers take so long that it runs on the last thread count only. */
  readonly slow?: boolean;
  readonly inputs?: readonly InputForm[];
  readonly boostwood?: TrainOptions;
  /** `rounds` here replaces the case's. */
  readonly xgboost?: Params | false;
  readonly lightgbm?: Params | false;
  readonly quantised?: false;
}

export function realTable(name: string): TrainingCase["problem"] {
  return async (tables) => {
    const entry = listTables(tables).find((listed) => listed.name === name);
    return entry && tableProblem(await loadTable(entry));
  };
}
