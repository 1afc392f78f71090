/** From the user's data to checked, encoded rows. */
import { columnNames, encodeFeatures, hasNames, inferSchema, selectRows, toTable } from "@boostwood/model";
import type { Data, FeatureMatrix, Schema } from "@boostwood/model";
import { findColumn, isColumnKey, refuseUnknown } from "./check-options.js";
import { applyClassWeights, asClasses, encodeForTask, inferTask, weightByClass, type Task } from "./classes.js";
import type { Dataset, Objective, Targets } from "./contracts.js";
import { rowNamer, show } from "./messages.js";
import { readTargets, type ReadTargets, type RoleColumns } from "./read-targets.js";
import { takeTargets, takeValues } from "./take-rows.js";
import { dataOptionHelp, type DataOptions, type Plugins, type RunOptions } from "./train-options.js";

/** A dataset that `train` and its relatives take in place of data. Apart from its cache, it is plain data. */
export interface PreparedDataset extends Dataset {
  readonly kind: "dataset";
  /** The objective's task, or else the one that the labels suggest. */
  readonly task: Task;
  readonly roles: RoleColumns;
  /** The factor on each class's rows, which `targets.weights` includes. */
  readonly classWeights?: Float64Array;
  /** The user's rows that these are, unless they are all of them in order. */
  readonly sourceRows?: Int32Array;
  /** How many rows the user's data has. */
  readonly sourceRowCount: number;
}

export type PrepareOptions = DataOptions & Partial<Pick<Plugins, "objective">> & Pick<RunOptions, "initialModel">;

/** Below this many rows, a column of text that never repeats may be chance. */
const FEWEST_ROWS_FOR_IDS = 20;

function isDataset(data: unknown): data is PreparedDataset {
  return (data as PreparedDataset | undefined)?.kind === "dataset";
}

function namedColumns(names: readonly string[], options: DataOptions, option: "categorical" | "ignore"): string[] {
  const keys: unknown = options[option] ?? [];
  if (!Array.isArray(keys) || !keys.every(isColumnKey)) {
    throw new TypeError(`The option "${option}" must be a list of columns, but is ${show(keys)}.`);
  }
  return keys.map((key) => names[findColumn(names, key, option)]);
}

/** Text that differs in every row names the rows, and predicts nothing about new ones. */
function withoutIds(schema: Schema, rows: number, categorical: readonly string[], { onNote }: DataOptions): Schema {
  if (!schema.named || rows < FEWEST_ROWS_FOR_IDS) return schema;
  const ids = schema.features.filter(
    (feature) => feature.type === "category" && feature.labels.length === rows && !categorical.includes(feature.name),
  );
  if (ids.length === 0 || ids.length === schema.features.length) return schema;
  for (const { name } of ids) onNote?.(`Left out the column "${name}", whose text differs in every row.`);
  return { ...schema, features: schema.features.filter((feature) => !ids.includes(feature)) };
}

function readFeatures(
  data: Data,
  { sourceRows, roles, targets }: ReadTargets,
  choices: { categorical: string[]; ignore: string[] },
  options: PrepareOptions,
): { schema: Schema; features: FeatureMatrix } {
  let schema = options.initialModel?.data.schema;
  let ignore = [...choices.ignore, ...Object.values(roles).flat()];
  const categorical = choices.categorical.filter((name) => !ignore.includes(name));
  // Records are slow to read, so they are read once.
  if (!schema && Array.isArray(data) && hasNames(data)) [data, ignore] = [toTable(data, { categorical, ignore }), []];
  if (sourceRows) data = selectRows(data, sourceRows);
  schema ??= withoutIds(inferSchema(data, { categorical, ignore }), targets.rows, categorical, options);
  return { schema, features: encodeFeatures(schema, data) };
}

function settleTask(read: ReadTargets, categorical: readonly string[], options: PrepareOptions): [Task, Targets] {
  const { nameRow, roles } = read;
  const { initialModel, objective, classWeights } = options;
  const classes = initialModel?.classes ?? options.classes;
  if (classes !== undefined && !Array.isArray(classes)) {
    throw new TypeError(`The option "classes" must be a list of labels, but is ${show(classes)}.`);
  }
  const isDeclared =
    classes !== undefined ||
    (!objective && classWeights !== undefined) ||
    roles.target?.some((name) => categorical.includes(name));
  const targets = isDeclared || read.targets.classes ? asClasses(read.targets, nameRow, classes) : read.targets;
  const declaredTask = isDeclared ? (targets.classes!.length > 2 ? "multiclass" : "binary") : undefined;
  const task = objective?.task ?? declaredTask ?? inferTask(targets, nameRow);
  return [task, encodeForTask(targets, task, nameRow)];
}

function readDataset(data: Data, options: PrepareOptions): PreparedDataset {
  const names = columnNames(data);
  const read = readTargets(data, options, { task: options.objective?.task, names });
  const categorical = namedColumns(names, options, "categorical");
  const ignore = namedColumns(names, options, "ignore");
  const [task, targets] = settleTask(read, categorical, options);
  const classWeights = options.classWeights === undefined ? undefined : weightByClass(targets, options.classWeights);
  return {
    kind: "dataset",
    task,
    ...readFeatures(data, read, { categorical, ignore }, options),
    targets: applyClassWeights(targets, classWeights),
    roles: read.roles,
    classWeights,
    sourceRows: read.sourceRows,
    sourceRowCount: "kind" in data ? data.rows : data.length,
  };
}

/** The options that say how to read data. A prepared dataset has already been read. */
export const readingOptions = Object.keys(dataOptionHelp).filter((name) => name !== "onNote") as (keyof DataOptions)[];

/** A prepared dataset may have been read for another task than the objective's. */
function forObjective(dataset: PreparedDataset, objective: Objective | undefined): PreparedDataset {
  if (!objective) return dataset;
  const nameRow = rowNamer(dataset.sourceRows);
  const { task } = objective;
  const targets = dataset.task === task ? dataset.targets : encodeForTask(dataset.targets, task, nameRow);
  objective.checkTargets?.(targets, nameRow);
  return { ...dataset, task, targets };
}

/** Reads data, which then keeps no bins after its call, or takes a dataset that is already prepared. */
export function readOnce(data: Data | PreparedDataset, options: PrepareOptions): PreparedDataset {
  if (options.initialModel !== undefined && options.initialModel?.data?.schema === undefined) {
    throw new TypeError(`The option "initialModel" must be a model, but is ${show(options.initialModel)}.`);
  }
  if (!isDataset(data)) return readDataset(data, options);
  const late = readingOptions.find((name) => options[name] !== undefined);
  if (late)
    throw new TypeError(`The dataset is already prepared. Give the option "${late}" to prepareDataset instead.`);
  return data;
}

/** The dataset for one call, checked by the objective. */
export function toDataset(data: Data | PreparedDataset, options: PrepareOptions): PreparedDataset {
  return forObjective(readOnce(data, options), options.objective);
}

/** Checks and encodes data once for many runs, which then also share its bins. Leave the data unchanged meanwhile. */
export function prepareDataset(data: Data, options: PrepareOptions): PreparedDataset {
  refuseUnknown(options, [...Object.keys(dataOptionHelp), "objective", "initialModel"]);
  return { ...toDataset(data, options), cache: new Map() };
}

/** Some rising rows of a dataset. It keeps bins of its own if the whole does. */
export function subset(dataset: PreparedDataset, rows: Int32Array): PreparedDataset {
  return {
    ...dataset,
    features: selectRows(dataset.features, rows),
    targets: takeTargets(dataset.targets, rows),
    sourceRows: dataset.sourceRows ? takeValues(dataset.sourceRows, rows) : rows,
    cache: dataset.cache && new Map(),
  };
}
