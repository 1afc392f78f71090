import type { Feature, Schema } from "@boostwood/model";

/** The options that settle how a file is written, declared as training's options are, for the flags and the docs. */
export const readOptions = {
  format: {
    type: "choice",
    choices: ["csv", "libsvm", "json", "jsonl", "parquet", "arrow"],
    help: "The file's format. Default: what its first bytes show",
  },
  delimiter: {
    type: "choice",
    choices: [",", ";", "tab", "|"],
    help: "What separates cells. Default: the one that gives the most rows the same width",
  },
  header: { type: "boolean", help: "Whether a row of names comes first. Without one, the names are f0, f1 and so on" },
  skipLines: { type: "integer", min: 0, help: "Lines to skip above the header. Default: any title" },
  decimal: { type: "choice", choices: [".", ","], help: "The decimal mark, where numbers such as 1,234 leave it open" },
  dateOrder: { type: "choice", choices: ["dmy", "mdy"], help: "Day or month first, where dates leave it open" },
} as const;

type Choice<Name extends "format" | "delimiter" | "decimal" | "dateOrder"> =
  (typeof readOptions)[Name]["choices"][number];

export type FormatName = Choice<"format">;

export const defaultLimits = {
  columns: 100_000,
  sparseColumns: 20_000_000,
  /** In characters. */
  cellLength: 1_000_000,
  rowLength: 32_000_000,
  emptyRows: 10_000_000,
  /** In one column. */
  categories: 2_000_000,
  /** Held at once. */
  cells: 1_500_000_000,
  /** What training on the table would need of WebAssembly's memory. */
  trainingBytes: 4 * 2 ** 30,
  /** Of a file that is read whole, after gzip. */
  bytes: 32 * 2 ** 30,
};

export type Limits = Readonly<typeof defaultLimits>;

export interface ReadOptions {
  readonly format?: FormatName;
  readonly delimiter?: Choice<"delimiter"> | "\t";
  readonly header?: boolean;
  readonly skipLines?: number;
  readonly decimal?: Choice<"decimal">;
  readonly dateOrder?: Choice<"dateOrder">;
  /** A label that `TextDecoder` knows. Default: UTF-8, or UTF-16 after its byte-order mark. */
  readonly encoding?: string;
  /** Further cells that mean "no value", in any column. */
  readonly missing?: readonly string[];
  /** Columns that are categories, whatever they hold. */
  readonly categorical?: readonly string[];
  /** Columns that are not read. */
  readonly ignore?: readonly string[];
  /** Reads the columns of a model as it was trained on them, and no others but `include`. */
  readonly schema?: Schema;
  /** Columns to read beside the schema's, such as the target: by name, or with their type. */
  readonly include?: readonly (string | Feature)[];
  readonly limits?: Partial<Limits>;
}

export interface BatchOptions extends Omit<ReadOptions, "categorical" | "include"> {
  readonly schema: Schema;
  /** Columns to hand over as the file spells them. */
  readonly keep?: readonly string[];
}

export type ReadSettings = ReadOptions &
  Pick<BatchOptions, "keep"> & { readonly limits: Limits; readonly missing: readonly string[] };

const LISTS = ["missing", "categorical", "ignore", "include", "keep"];
const NAMES = [...Object.keys(readOptions), ...LISTS, "encoding", "schema", "limits"];

function isEncoding(label: unknown): boolean {
  try {
    return Boolean(new TextDecoder(label as string));
  } catch {
    return false;
  }
}

/** What the option should be, if the value is not that. */
function expectation(name: string, value: unknown): string | undefined {
  if (name === "encoding") return isEncoding(value) ? undefined : 'an encoding such as "windows-1252" or "shift_jis"';
  if (name === "schema") return Array.isArray((value as Schema | null)?.features) ? undefined : "a model's data.schema";
  if (name === "limits") {
    const fits = ([limit, most]: [string, unknown]): boolean => limit in defaultLimits && Number(most) > 0;
    const isValid = typeof value === "object" && value !== null && Object.entries(value).every(fits);
    return isValid ? undefined : `positive numbers for any of ${Object.keys(defaultLimits).join(", ")}`;
  }
  if (LISTS.includes(name)) {
    const fits = (item: unknown): boolean =>
      typeof item === "string" || (name === "include" && typeof item === "object");
    return Array.isArray(value) && value.every(fits) ? undefined : "a list of strings";
  }
  if (!Object.hasOwn(readOptions, name)) return undefined;
  const option = readOptions[name as keyof typeof readOptions];
  if (option.type === "boolean") return typeof value === "boolean" ? undefined : "true or false";
  if (option.type === "integer") return Number.isInteger(value) && Number(value) >= 0 ? undefined : "0, 1, 2 or more";
  const choices: readonly unknown[] = option.choices;
  return choices.includes(value === "\t" ? "tab" : value) ? undefined : `one of "${choices.join('", "')}"`;
}

export function settingsFromOptions(options: ReadOptions): ReadSettings {
  for (const [name, value] of Object.entries(options)) {
    if (!NAMES.includes(name)) throw new Error(`Reading has no option "${name}". It has ${NAMES.join(", ")}.`);
    const expected = value === undefined ? undefined : expectation(name, value);
    if (!expected) continue;
    const given = name === "schema" ? "" : `, not ${JSON.stringify(value)}`;
    throw new Error(`The option "${name}" must be ${expected}${given}.`);
  }
  const missing = [...new Set([...(options.schema?.missing ?? []), ...(options.missing ?? [])])];
  return { ...options, missing, limits: { ...defaultLimits, ...options.limits } };
}
