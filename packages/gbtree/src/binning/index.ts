import type { Dataset } from "@boostwood/core";
import type { Workspace } from "@boostwood/runtime";
import { ColumnLayout } from "../generated/kernels.js";
import type { TreeSettings } from "../options.js";
import { binColumns, type BinnedColumns } from "./bin-columns.js";
import { planBins } from "./binning-plan.js";

/** Binned columns copied out of one workspace, which can be put into any other. */
type StoredColumns = (workspace: Workspace) => BinnedColumns;

function store(source: Workspace, { columns, ...description }: BinnedColumns): StoredColumns {
  const stored = description.bins.map((_, feature) => {
    const column = columns.at(feature);
    const entries = column.get("entries");
    const sparse = column.get("rows") !== 0;
    const bytes = sparse ? 2 * entries : description.rows * (column.get("wide") ? 2 : 1);
    return {
      fields: source.arrayAt(Uint8Array, column.address, ColumnLayout.size).values.slice(),
      bins: source.arrayAt(Uint8Array, column.get("bins"), bytes).values.slice(),
      rows: sparse ? source.arrayAt(Int32Array, column.get("rows"), entries).values.slice() : undefined,
    };
  });
  return restorer(stored, description);
}

/** Apart from `store`, so that the closure keeps no workspace alive. */
function restorer(
  stored: readonly { fields: Uint8Array; bins: Uint8Array; rows?: Int32Array }[],
  description: Omit<BinnedColumns, "columns">,
): StoredColumns {
  return (workspace) => {
    const columns = workspace.structs(ColumnLayout, stored.length);
    stored.forEach(({ fields, bins, rows }, feature) => {
      const column = columns.at(feature);
      workspace.arrayAt(Uint8Array, column.address, ColumnLayout.size).values.set(fields);
      column.set({ bins: workspace.copy(Uint8Array, bins), rows: rows && workspace.copy(Int32Array, rows) });
    });
    return { ...description, columns };
  };
}

/** Bins the training rows, or takes the bins that an earlier run left in the dataset's cache. */
export async function binDataset(
  workspace: Workspace,
  dataset: Dataset,
  settings: TreeSettings,
): Promise<BinnedColumns> {
  const key = `gbtree bins ${JSON.stringify([settings.maxBins, ...(settings.maxBinsByColumn ?? [])])}`;
  const cached = dataset.cache?.get(key) as StoredColumns | undefined;
  if (cached) return cached(workspace);
  const binned = await binColumns(workspace, dataset.features, planBins(dataset, settings), dataset.targets.weights);
  dataset.cache?.set(key, store(workspace, binned));
  return binned;
}
