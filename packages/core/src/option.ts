/** An option is declared once. Its type, its check, its command-line flag and its line in the docs come from that. */

/** Bounds on a number: `min` and `max` are allowed values, `above` and `below` are not. */
export interface Range {
  readonly min?: number;
  readonly above?: number;
  readonly max?: number;
  readonly below?: number;
}

/** A column, by name or by position. */
export type ColumnKey = string | number;

interface Described {
  readonly help: string;
}

export type Option = Described &
  /** With `inWeights`, the default suits rows of weight 1, and shrinks with the mean weight where that is less. */
  (
    | ({ readonly type: "number" | "integer"; readonly default?: number; readonly inWeights?: true } & Range)
    | { readonly type: "boolean"; readonly default?: boolean }
    | { readonly type: "choice"; readonly choices: readonly string[]; readonly default?: string }
    /** An integer for each of some columns: `{ age: 1 }`, or an array with an entry for every feature. */
    | ({ readonly type: "integerByColumn" } & Range)
    /** Lists of columns: `[["a", "b"], ["c"]]`. */
    | { readonly type: "columnGroups" }
  );

export type OptionTable = Readonly<Record<string, Option>>;

type Scalar<O extends Option> = O extends { readonly choices: readonly (infer Choice)[] }
  ? Choice
  : O extends { readonly type: "boolean" }
    ? boolean
    : number;

type Given<O extends Option> = O extends { readonly type: "integerByColumn" }
  ? Readonly<Record<string, number>> | readonly number[]
  : O extends { readonly type: "columnGroups" }
    ? readonly (readonly ColumnKey[])[]
    : Scalar<O>;

type Resolved<O extends Option> = O extends { readonly type: "integerByColumn" }
  ? ReadonlyMap<number, number>
  : O extends { readonly type: "columnGroups" }
    ? readonly (readonly number[])[]
    : Scalar<O>;

/** The options of a table as a user writes them. */
export type Options<Table extends OptionTable> = { readonly [Name in keyof Table]?: Given<Table[Name]> };

/** The same after checking: defaults are filled in, and columns are feature indices. */
export type Settings<Table extends OptionTable> = {
  readonly [Name in keyof Table]: Table[Name] extends { readonly default: unknown }
    ? Resolved<Table[Name]>
    : Resolved<Table[Name]> | undefined;
};
