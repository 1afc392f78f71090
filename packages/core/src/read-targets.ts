/** Reads labels, weights, groups and offsets, whether they are columns of the data or arrays beside it. */
import { columnNames, columnOf, rowCount, selectRows, type Column, type Data } from "@boostwood/model";
import { findColumn } from "./check-options.js";
import type { Task } from "./classes.js";
import type { Targets } from "./contracts.js";
import { rowNamer, type NameRow } from "./messages.js";
import { checkPresent, columnFromSizes, columnsOf, isList, keysOf } from "./row-values.js";
import { readGroups, readNumbers, readWeights } from "./row-values.js";
import { rowsWhere, runStarts, sortByKey, takeValues } from "./take-rows.js";
import type { DataOptions, RowOptions } from "./train-options.js";

export type TargetOptions = RowOptions & Pick<DataOptions, "target">;

type Role = "target" | "weights" | "groups" | "offsets";

/** The names of the columns that are not features but have another role. */
export type RoleColumns = Readonly<Partial<Record<Role, readonly string[]>>>;

export interface ReadTargets {
  /** With the labels as they were written: numbers, or codes into `classes` where there is text. */
  readonly targets: Targets;
  /** The data's rows that these are, unless they are all of them in order. */
  readonly sourceRows: Int32Array | undefined;
  readonly nameRow: NameRow;
  readonly roles: RoleColumns;
}

function findRoles(names: readonly string[], options: TargetOptions): RoleColumns {
  const roles: Partial<Record<Role, string[]>> = {};
  for (const role of ["target", "weights", "groups", "offsets"] as const) {
    const keys = keysOf(role, options[role]);
    if (keys) roles[role] = keys.map((key) => names[findColumn(names, key, role)]);
  }
  return roles;
}

function takeColumns(columns: readonly Column[], rows: number, kept: Int32Array | undefined): readonly Column[] {
  return kept ? selectRows({ kind: "table", rows, columns }, kept).columns : columns;
}

function readLabels(columns: readonly Column[], nameRow: NameRow, task?: Task): Pick<Targets, "labels" | "classes"> {
  const [first] = columns;
  if (columns.length > 1 || first.type === "number") {
    // A survival interval may be open-ended.
    return { labels: readNumbers("label", columns, nameRow, task === "survival" ? Infinity : undefined) };
  }
  checkPresent("label", first, nameRow);
  return { labels: new Float64Array(first.codes), classes: first.labels };
}

/** Rows of weight 0 are dropped first, and the rows of each group are brought together. */
export function readTargets(
  data: Data,
  options: TargetOptions,
  { task, setName = "", names = columnNames(data) }: { task?: Task; setName?: string; names?: readonly string[] } = {},
): ReadTargets {
  const rows = rowCount(data);
  if (rows === 0) throw new RangeError(`There are no rows in ${setName || "the data"}.`);
  if ((options.target === undefined) === (options.labels === undefined)) {
    const problem = options.target === undefined ? "There is nothing to predict" : "The labels are given twice";
    throw new TypeError(
      `${problem}${setName && ` in ${setName}`}: set either "target" to a column or "labels" to an array.`,
    );
  }
  const roles = findRoles(names, options);
  const columnsFor = (role: Role, option: keyof RowOptions): readonly Column[] | undefined => {
    const given = options[option];
    if (roles[role]) return roles[role].map((name) => columnOf(data, name));
    if (role === "groups" && isList(given) && given.length !== rows) return [columnFromSizes(given, rows)];
    return given === undefined ? undefined : columnsOf(option, given, rows, role === "offsets");
  };

  const weightColumns = columnsFor("weights", "weights");
  const weights = weightColumns && readWeights(weightColumns, rowNamer(undefined, setName));
  let kept = weights?.includes(0) ? rowsWhere(rows, (row) => weights[row] > 0) : undefined;

  const groupColumns = columnsFor("groups", "groups");
  let groups = groupColumns && readGroups(takeColumns(groupColumns, rows, kept)[0], rowNamer(kept, setName));
  if (groups?.some((group, row, all) => group < all[row - 1])) {
    const order = sortByKey(
      groups.map((_, row) => row),
      groups,
      groups.length,
    );
    groups = takeValues(groups, order);
    kept = kept ? takeValues(kept, order) : order;
  }

  const nameRow = rowNamer(kept, setName);
  const labelColumns = takeColumns(columnsFor("target", "labels")!, rows, kept);
  const offsetColumns = columnsFor("offsets", "offsets");
  const targets: Targets = {
    rows: kept?.length ?? rows,
    ...readLabels(labelColumns, nameRow, task),
    labelColumns: labelColumns.length,
    weights: weights && kept ? takeValues(weights, kept) : weights,
    groupStarts: groups && runStarts(groups),
    offsets: offsetColumns && readNumbers("offset", takeColumns(offsetColumns, rows, kept), nameRow),
  };
  return { targets, sourceRows: kept, nameRow, roles };
}
