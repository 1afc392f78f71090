/** A folder of real tables, described by its index.json, and the rule that splits them. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Column, Table } from "boostwood";
import { readTable } from "boostwood/node";
import type { Problem, Sample, Task } from "./problem.js";

export interface TableEntry {
  readonly name: string;
  /** Absolute, once listed. */
  readonly file: string;
  readonly task: Task;
  readonly target: string;
  readonly categorical: readonly string[];
}

export interface LabelledTable {
  readonly entry: TableEntry;
  /** The feature columns, as `readTable` gives them. */
  readonly features: Table;
  /** Classes are numbered in order of first appearance. */
  readonly labels: Float64Array;
  /** 0 for regression. */
  readonly classes: number;
}

/** Row numbers, rising. */
export interface Split {
  readonly train: Int32Array;
  readonly test: Int32Array;
}

const FOLDS = 5;

/** The folder's regression and classification tables. No folder has none. */
export function listTables(folder: string | undefined): TableEntry[] {
  if (folder === undefined) return [];
  const index = JSON.parse(readFileSync(join(folder, "index.json"), "utf8")) as TableEntry[];
  return index
    .filter(({ task }) => ["regression", "binary", "multiclass"].includes(task))
    .map((entry) => ({ ...entry, file: join(folder, entry.file) }));
}

export async function loadTable(entry: TableEntry): Promise<LabelledTable> {
  const table = await readTable(entry.file);
  const target = table.columns.find(({ name }) => name === entry.target);
  if (target === undefined) throw new Error(`${entry.file} has no column "${entry.target}".`);
  const features = { ...table, columns: table.columns.filter((column) => column !== target) };
  if (entry.task === "regression") return { entry, features, labels: numbersOf(target), classes: 0 };
  const labels = codesOf(target);
  return { entry, features, labels, classes: new Set(labels).size };
}

/** Sorts the rows by class, then by a hash of their number, and deals them into five folds. Each is tested on once. */
export function fiveSplits({ labels, classes }: Pick<LabelledTable, "labels" | "classes">): Split[] {
  const rows = Int32Array.from(labels.keys());
  const hash = (row: number): number => Math.imul(row, 2654435761) >>> 0;
  const folds = new Uint8Array(rows.length);
  rows
    .toSorted((a, b) => (classes > 0 ? labels[a] - labels[b] : 0) || hash(a) - hash(b))
    .forEach((row, position) => (folds[row] = position % FOLDS));
  return Array.from({ length: FOLDS }, (_, fold) => ({
    train: rows.filter((row) => folds[row] !== fold),
    test: rows.filter((row) => folds[row] === fold),
  }));
}

/** The splits that a table's test loss is averaged over: all five under 10,000 rows, else the first. */
export function scoredSplits(table: Pick<LabelledTable, "labels" | "classes">): Split[] {
  return fiveSplits(table).slice(0, table.labels.length < 10_000 ? FOLDS : 1);
}

/** The table as float32 matrices, with categories as codes. */
export function tableProblem(table: LabelledTable, split: Split = fiveSplits(table)[0]): Problem {
  const { entry, features, labels, classes } = table;
  const categorical = features.columns.flatMap(({ name, type }, index) =>
    type === "category" || entry.categorical.includes(name) ? [index] : [],
  );
  const cells = features.columns.map((column, index) => (categorical.includes(index) ? codesOf : numbersOf)(column));
  const columns = cells.length;

  function sample(rows: Int32Array): Sample {
    const values = new Float32Array(rows.length * columns);
    rows.forEach((row, position) => cells.forEach((cell, column) => (values[position * columns + column] = cell[row])));
    const data = { kind: "dense", rows: rows.length, columns, values } as const;
    return { data, labels: Float64Array.from(rows, (row) => labels[row]) };
  }
  return { task: entry.task, classes, categorical, train: sample(split.train), test: sample(split.test) };
}

function numbersOf(column: Column): Float64Array {
  if (column.type === "number") return Float64Array.from(column.values);
  return Float64Array.from(column.codes, (code) => (code < 0 ? NaN : code));
}

/** Numbers the distinct values in order of first appearance. */
function codesOf(column: Column): Float64Array {
  const codes = new Map<number, number>();
  return numbersOf(column).map((value) => {
    if (!Number.isNaN(value) && !codes.has(value)) codes.set(value, codes.size);
    return codes.get(value) ?? NaN;
  });
}
