import type { Dataset } from "@boostwood/core";
import type { Block, Struct, Workspace } from "@boostwood/runtime";
import type { BinnedColumns } from "./binning/bin-columns.js";
import { columnSource } from "./binning/raw-columns.js";
import { MarginsLayout } from "./generated/kernels.js";
import { addressesOf } from "./threads.js";

/** Rows whose margins follow the trees: the training rows, or a validation set. */
export interface RowSet {
  readonly binned: BinnedColumns;
  /** Outputs × rows. */
  readonly margins: Block;
  /** Each feature's values, which only linear leaves need. */
  readonly rawColumns: readonly Block[];
  /** The same, as the kernels add to them. */
  readonly target: Struct<typeof MarginsLayout>;
}

export function rowSet(
  workspace: Workspace,
  { dataset, margins }: { readonly dataset: Dataset; readonly margins: Block },
  binned: BinnedColumns,
  linearLeaves: boolean,
): RowSet {
  const copies = linearLeaves ? columnSource(dataset.features).copy(workspace, 0, binned.bins.length) : [];
  const rawColumns = copies.map(({ values }) => values);
  const target = workspace.struct(MarginsLayout, {
    values: margins,
    rows: binned.rows,
    rawColumns: linearLeaves ? addressesOf(workspace, rawColumns) : undefined,
  });
  return { binned, margins, rawColumns, target };
}
