/** Tells the kernels the limits that hold for single features. */
import type { Struct, Workspace } from "@boostwood/runtime";
import type { BinnedColumns } from "./binning/bin-columns.js";
import type { FeatureLayout } from "./generated/kernels.js";
import type { TreeSettings } from "./options.js";

/** A category with fewer rows than this in a node says more about their noise than about itself. */
const USUAL_MIN_ROWS = 10;

/** The default of `minSamplesCategory` for one feature: lower than usual where that would leave most rows out. */
function defaultCategoryRows(workspace: Workspace, { rows, columns, bins }: BinnedColumns, feature: number): number {
  const column = columns.at(feature);
  const categories = bins[feature].cuts.length;
  if (rows / categories >= 2 * USUAL_MIN_ROWS) return USUAL_MIN_ROWS;

  const isListed = column.get("rows") !== 0;
  const count = isListed ? column.get("entries") : rows;
  const type = isListed || column.get("wide") ? Uint16Array : Uint8Array;
  const { values } = workspace.arrayAt<Uint16Array | Uint8Array>(type, column.get("bins"), count);
  const sizes = new Float64Array(categories + 2);
  for (let index = 0; index < count; index++) sizes[values[index]]++;
  sizes[column.get("commonBin")] += rows - count;

  // The size of the category that the middle row is in.
  const rising = sizes.subarray(0, categories).sort();
  let left = rising.reduce((total, size) => total + size, 0) / 2;
  const typical = rising.find((size) => (left -= size) <= 0) ?? 0;
  return Math.max(1, Math.min(USUAL_MIN_ROWS, Math.floor(typical / 2)));
}

export function interactionWords({ interactions }: TreeSettings): number {
  return Math.ceil((interactions?.length ?? 0) / 32);
}

export function setFeatureRules(
  workspace: Workspace,
  features: Struct<typeof FeatureLayout>,
  binned: BinnedColumns,
  settings: TreeSettings,
): void {
  settings.monotone?.forEach((monotone, feature) => features.at(feature).set({ monotone }));
  const words = interactionWords(settings);
  const groups = workspace.array(Uint32Array, words * binned.bins.length);
  settings.interactions?.forEach((members, group) => {
    for (const feature of members) groups.values[feature * words + (group >> 5)] |= 1 << group;
  });
  binned.bins.forEach(({ categorical }, feature) => {
    if (words > 0) features.at(feature).set({ groups: groups.at(feature * words) });
    if (!categorical) return;
    const minCategoryRows = settings.minSamplesCategory ?? defaultCategoryRows(workspace, binned, feature);
    features.at(feature).set({ minCategoryRows });
  });
}
