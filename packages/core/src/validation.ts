/** Rows that are scored but not fitted, read the way that the training rows were. */
import { columnNames, encodeFeatures, selectRows, type Data, type Label } from "@boostwood/model";
import { refuseUnknown } from "./check-options.js";
import { applyClassWeights, asClasses, asNumbers } from "./classes.js";
import type { Objective, Targets } from "./contracts.js";
import { subset, type PreparedDataset } from "./dataset.js";
import { holdOut } from "./folds.js";
import { show } from "./messages.js";
import { readTargets, type ReadTargets, type TargetOptions } from "./read-targets.js";
import type { RunOptions, ValidationSet } from "./train-options.js";

export interface NamedDataset {
  readonly name: string;
  readonly dataset: PreparedDataset;
}

/** The rows to fit, and the rows to score. */
export interface Split {
  readonly dataset: PreparedDataset;
  readonly validation: readonly NamedDataset[];
}

/** The labels as a model with these classes, or with none, is scored against. */
export function matchLabels({ targets, nameRow }: ReadTargets, classes: readonly Label[] | undefined): Targets {
  return classes ? asClasses(targets, nameRow, classes) : asNumbers(targets, nameRow);
}

/** A record's cell is never a list or a table, so `data` tells a set from a record. */
function isSet(value: unknown): value is ValidationSet {
  const data = (value as Partial<ValidationSet> | undefined)?.data;
  return typeof data === "object" && data !== null && !(data instanceof Date);
}

function readSet(training: PreparedDataset, set: ValidationSet, name: string, objective?: Objective): PreparedDataset {
  refuseUnknown(set, ["data", "name", "labels", "weights", "groups", "offsets"]);
  const { roles, task, schema, targets: trained } = training;
  const setName = name === "validation" ? "the validation data" : `the validation set "${name}"`;
  const names = columnNames(set.data);
  const ifPresent = (role?: readonly string[]): string | undefined => role?.find((column) => names.includes(column));
  const options: TargetOptions = {
    target: set.labels === undefined ? roles.target : undefined,
    labels: set.labels,
    weights: set.weights ?? ifPresent(roles.weights),
    groups: set.groups ?? ifPresent(roles.groups),
    offsets: set.offsets ?? roles.offsets,
  };
  const require = (what: keyof TargetOptions): never => {
    throw new TypeError(`The option "validation" needs ${what}, as training has them: pass { data, ${what} }.`);
  };
  if (options.target === undefined && options.labels === undefined) require("labels");
  if (trained.offsets && options.offsets === undefined) require("offsets");
  if (task === "ranking" && trained.groupStarts && options.groups === undefined) require("groups");

  const read = readTargets(set.data, options, { task, setName, names });
  if (read.targets.labelColumns !== trained.labelColumns) {
    const counts = `${read.targets.labelColumns} label columns in ${setName}, but ${trained.labelColumns} in training`;
    throw new RangeError(`There are ${counts}.`);
  }
  const targets = applyClassWeights(matchLabels(read, trained.classes), training.classWeights);
  objective?.checkTargets?.(targets, read.nameRow);
  const features = encodeFeatures(schema, set.data);
  return {
    ...training,
    features: read.sourceRows ? selectRows(features, read.sourceRows) : features,
    targets,
    sourceRows: read.sourceRows,
    sourceRowCount: features.rows,
    cache: training.cache && new Map(),
  };
}

export function splitValidation(
  dataset: PreparedDataset,
  { validation, seed = 0, objective }: RunOptions & { readonly objective?: Objective },
): Split {
  if (validation === undefined) return { dataset, validation: [] };
  if (typeof validation === "number" && validation > 0 && validation < 1) {
    const { train, test } = holdOut(dataset.targets, validation, seed);
    return { dataset: subset(dataset, train), validation: [{ name: "validation", dataset: subset(dataset, test) }] };
  }
  if (typeof validation !== "object" || validation === null) {
    throw new TypeError(
      `The option "validation" must be data, or a share between 0 and 1, but is ${show(validation)}.`,
    );
  }
  const isList =
    Array.isArray(validation) && (isSet(validation[0]) || (validation[0] as { kind?: string })?.kind === "table");
  const entries = (isList ? validation : [validation]) as (Data | ValidationSet)[];
  const sets = entries.map((entry, index): NamedDataset => {
    const set = isSet(entry) ? entry : { data: entry };
    const name = set.name ?? (index === 0 ? "validation" : `validation${index + 1}`);
    return { name, dataset: readSet(dataset, set, name, objective) };
  });
  const names = ["training", ...sets.map((set) => set.name)];
  const repeated = names.find((name, index) => names.indexOf(name) < index);
  if (repeated !== undefined)
    throw new RangeError(`The name "${repeated}" is taken. Give each validation set its own.`);
  return { dataset, validation: sets };
}
