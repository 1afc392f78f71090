/** The forms in which rows reach training and prediction. */

/** A class or a category, as the user wrote it. `1` and `"1"` are different labels. */
export type Label = string | number | boolean;
export type FloatArray = Float32Array | Float64Array;

export interface NumberColumn {
  readonly name: string;
  readonly type: "number";
  /** NaN is missing. */
  readonly values: FloatArray;
  /** Set where the values are dates or times of day, turned into numbers. */
  readonly unit?: "date" | "time";
  /** The decimal mark or the order of day and month in the file that they came from, unless it was plain. */
  readonly written?: "." | "," | "dmy" | "mdy";
}

export interface CategoryColumn {
  readonly name: string;
  readonly type: "category";
  /** Indices into `labels`; -1 is missing. */
  readonly codes: Int32Array;
  readonly labels: readonly Label[];
}

export type Column = NumberColumn | CategoryColumn;

export interface Table {
  readonly kind: "table";
  readonly rows: number;
  readonly columns: readonly Column[];
  /** What a reader left out of the file. */
  readonly notes?: readonly string[];
  /** The cells that the reader was told mean "no value". */
  readonly missing?: readonly string[];
}

/** Numbers in row-major order. NaN is missing. */
export interface DenseMatrix {
  readonly kind: "dense";
  readonly rows: number;
  readonly columns: number;
  readonly values: FloatArray;
}

/** Compressed sparse rows: row `r` has the entries from `rowStarts[r]` up to `rowStarts[r + 1]`, by rising column. */
export interface SparseMatrix {
  readonly kind: "sparse";
  readonly rows: number;
  readonly columns: number;
  readonly rowStarts: Int32Array;
  readonly indices: Int32Array;
  readonly values: FloatArray;
  /** What an entry that is not stored means. Left out, the model decides: zero, but missing for XGBoost's models. */
  readonly absent?: "zero" | "missing";
}

export type Cell = Label | bigint | Date | null | undefined;
export type RecordRow = Readonly<Record<string, Cell>>;
export type ArrayRow = ArrayLike<Cell>;

export type Data = Table | DenseMatrix | SparseMatrix | readonly RecordRow[] | readonly ArrayRow[];

export interface ColumnMatrix {
  readonly kind: "columns";
  readonly rows: number;
  readonly columns: number;
  /** One array a feature. */
  readonly values: readonly FloatArray[];
}

/**
 * Data as a schema encodes it: one column a feature, a category as its index among the feature's labels, NaN for
 * missing or unseen. It may be the user's own arrays, so it is never written to.
 */
export type FeatureMatrix = DenseMatrix | ColumnMatrix | Required<SparseMatrix>;
