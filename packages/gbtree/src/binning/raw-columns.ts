/** Copies feature values, whatever their layout, into the float64 columns that the binning kernel reads. */
import type { FeatureMatrix, SparseMatrix } from "@boostwood/model";
import type { Block, Workspace } from "@boostwood/runtime";

export interface RawColumn {
  readonly values: Block;
  /** For sparse input, the row of each value. */
  readonly rows?: Block<Int32Array>;
}

export interface ColumnSource {
  /** What a sparse column holds in the rows that it does not list. */
  readonly absentValue: number;
  /** How many values a column has: one a row, unless it is sparse. */
  count(feature: number): number;
  copy(workspace: Workspace, first: number, end: number): RawColumn[];
}

/** Rows of a row-major matrix that stay in the cache while several columns are read from them. */
const STRIP_ROWS = 256;

export function columnSource(features: FeatureMatrix): ColumnSource {
  if (features.kind === "sparse") return sparseSource(features);
  const { rows, columns } = features;
  return {
    absentValue: NaN,
    count: () => rows,
    copy(workspace, first, end) {
      const copies = Array.from({ length: end - first }, () => workspace.unfilledArray(Float64Array, rows));
      if (features.kind === "columns") {
        copies.forEach((copy, index) => copy.values.set(features.values[first + index]));
      } else {
        const targets = copies.map((copy) => copy.values);
        for (let start = 0; start < rows; start += STRIP_ROWS) {
          copyStrip(
            features.values,
            start * columns + first,
            columns,
            targets,
            start,
            Math.min(rows, start + STRIP_ROWS),
          );
        }
      }
      return copies.map((values) => ({ values }));
    },
  };
}

function copyStrip(
  source: ArrayLike<number>,
  corner: number,
  stride: number,
  targets: readonly Float64Array[],
  start: number,
  end: number,
): void {
  for (let column = 0; column < targets.length; column++) {
    const target = targets[column];
    for (let row = start, at = corner + column; row < end; row++, at += stride) target[row] = source[at];
  }
}

function sparseSource({ rows, columns, rowStarts, indices, values, absent }: Required<SparseMatrix>): ColumnSource {
  const starts = new Int32Array(columns + 1);
  for (let entry = rowStarts[0]; entry < rowStarts[rows]; entry++) starts[indices[entry] + 1]++;
  for (let column = 0; column < columns; column++) starts[column + 1] += starts[column];
  const cursors = starts.slice();
  const columnRows = new Int32Array(starts[columns]);
  const columnValues = new Float64Array(starts[columns]);
  for (let row = 0; row < rows; row++) {
    for (let entry = rowStarts[row]; entry < rowStarts[row + 1]; entry++) {
      const place = cursors[indices[entry]]++;
      columnRows[place] = row;
      columnValues[place] = values[entry];
    }
  }
  return {
    absentValue: absent === "zero" ? 0 : NaN,
    count: (feature) => starts[feature + 1] - starts[feature],
    copy: (workspace, first, end) =>
      Array.from({ length: end - first }, (_, index) => {
        const [start, stop] = [starts[first + index], starts[first + index + 1]];
        return {
          values: workspace.copy(Float64Array, columnValues.subarray(start, stop)),
          rows: workspace.copy(Int32Array, columnRows.subarray(start, stop)),
        };
      }),
  };
}
