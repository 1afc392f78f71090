/** Chooses how each feature is stored for building histograms. The choice changes the speed, never the model. */
import type { Block, Struct, Workspace } from "@boostwood/runtime";
import { BYTE_CODES, type BinnedColumns } from "./binning/bin-columns.js";
import { kernelModule, type EntriesLayout } from "./generated/kernels.js";
import type { TreeSettings } from "./options.js";
import { treeLimits } from "./tree-limits.js";

/** One feature's bins or, if `bundled`, those of features that never leave their common bins in the same row. */
export interface Part {
  readonly features: readonly number[];
  readonly codes: number;
  readonly bundled: boolean;
}

export interface FeatureStorage {
  /** By feature: its histogram slots, or 0 if it cannot split. */
  readonly slots: readonly number[];
  /** The parts of each byte column. Its code is a number with a digit for each, the first part's lowest. */
  readonly byteColumns: readonly (readonly Part[])[];
  /** Features with too many bins for a byte. */
  readonly wide: readonly number[];
  /** Features that are listed by row, where they are outside their common bin. */
  readonly sparse: readonly number[];
}

interface Bundle {
  readonly features: number[];
  /** Code 0 is for rows in which all its features are in their common bins. */
  codes: number;
  /** The share of rows with another code. */
  density: number;
}

/** What a row's sparse list costs, and each entry in it, in updates of a byte column. */
const SPARSE_ROW_COST = 8;
const SPARSE_ENTRY_COST = 4;
/** How many of the latest bundles a feature tries to join. */
const OPEN_BUNDLES = 32;
/** Every node pays for each code of a joint column, so these are limited by the rows that a leaf has. */
const JOINT_CODES_PER_ROW = 1.5;

function countSlots({ columns, bins }: BinnedColumns, feature: number): number {
  const slots = columns.at(feature).get("valueBins") + columns.at(feature).get("hasMissing");
  // A categorical feature has a bin for all other categories besides.
  return slots >= (bins[feature].categorical ? 3 : 2) ? slots : 0;
}

function findBundles(
  workspace: Workspace,
  { rows, columns }: BinnedColumns,
  entries: Struct<typeof EntriesLayout>,
  features: readonly number[],
  slots: readonly number[],
): Bundle[] {
  const { listEntries, claimRows } = workspace.load(kernelModule);
  const free = workspace.mark();
  const bundles: Bundle[] = [];
  const open: { bundle: Bundle; taken: Block<Uint32Array> }[] = [];
  for (const feature of features) {
    const density = listEntries(entries.address, columns.at(feature).address, rows) / rows;
    let home = open.find(
      ({ bundle, taken }) => bundle.codes + slots[feature] <= BYTE_CODES && claimRows(entries.address, taken.address),
    );
    if (!home) {
      const taken =
        open.length === OPEN_BUNDLES ? open.pop()!.taken : workspace.array(Uint32Array, Math.ceil(rows / 32));
      taken.values.fill(0);
      claimRows(entries.address, taken.address);
      home = { bundle: { features: [], codes: 1, density: 0 }, taken };
      bundles.push(home.bundle);
      // Newest first: the columns of one category usually stand side by side.
      open.unshift(home);
    }
    home.bundle.features.push(feature);
    home.bundle.codes += slots[feature];
    home.bundle.density += density;
  }
  free();
  return bundles;
}

/** Gives parts with few codes one column between them, so that one histogram update serves them all. */
function joinParts(parts: readonly Part[], mostCodes: number): Part[][] {
  const rising = [...parts].sort((a, b) => a.codes - b.codes);
  const columns: Part[][] = [];
  for (let smallest = 0, largest = rising.length - 1; smallest <= largest; largest--) {
    const column = [rising[largest]];
    for (let { codes } = column[0]; smallest < largest && codes * rising[smallest].codes <= mostCodes; smallest++) {
      codes *= rising[smallest].codes;
      column.push(rising[smallest]);
    }
    columns.push(column);
  }
  return columns;
}

export function chooseStorage(
  workspace: Workspace,
  binned: BinnedColumns,
  entries: Struct<typeof EntriesLayout>,
  settings: TreeSettings,
): FeatureStorage {
  const slots = binned.bins.map((_, feature) => countSlots(binned, feature));
  const { bundleFeatures } = settings;
  const wide: number[] = [];
  const sparse: number[] = [];
  const candidates: number[] = [];
  const loners: Bundle[] = [];
  const isListed = (feature: number): boolean => binned.columns.at(feature).get("rows") !== 0;

  slots.forEach((count, feature) => {
    if (count === 0) return;
    const density = 1 - binned.commonShares[feature];
    if (bundleFeatures && density <= 0.5 && 2 * count < BYTE_CODES) candidates.push(feature);
    else if (isListed(feature)) sparse.push(feature);
    else if (count > BYTE_CODES) wide.push(feature);
    else loners.push({ features: [feature], codes: count, density });
  });

  const groups = [...loners, ...findBundles(workspace, binned, entries, candidates, slots)];
  const saving = groups.reduce((total, { density }) => total + Math.max(0, 1 - density * SPARSE_ENTRY_COST), 0);
  const listsPay = sparse.length > 0 || saving > SPARSE_ROW_COST;
  const parts: Part[] = [];
  for (const { features, codes, density } of groups) {
    if (listsPay && density * SPARSE_ENTRY_COST < 1) sparse.push(...features);
    else if (features.length > 1 || isListed(features[0])) parts.push({ features, codes, bundled: true });
    else parts.push({ features, codes: slots[features[0]], bundled: false });
  }
  const leafRows = binned.rows / treeLimits(binned, settings).maxLeaves;
  const jointCodes = bundleFeatures ? Math.min(BYTE_CODES, JOINT_CODES_PER_ROW * leafRows) : 0;
  return { slots, byteColumns: joinParts(parts, jointCodes), wide, sparse };
}
