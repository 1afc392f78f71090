/** Lays the features out in a histogram, and packs their bins into the row-major forms that fill it. */
import type { FieldValues, Struct, Workspace } from "@boostwood/runtime";
import type { BinnedColumns } from "./binning/bin-columns.js";
import { chooseStorage, type FeatureStorage } from "./feature-storage.js";
import {
  EntriesLayout,
  FeatureBlockLayout,
  FeatureLayout,
  kernelModule,
  MatrixLayout,
  TransposeJobLayout,
} from "./generated/kernels.js";
import type { TreeSettings } from "./options.js";
import { addressesOf, isWorthSharing } from "./threads.js";

export interface TrainingMatrix {
  readonly struct: Struct<typeof MatrixLayout>;
  readonly binned: BinnedColumns;
  /** The length of a whole histogram, and of the longest block's part of it. */
  readonly histogramSlots: number;
  readonly blockSlots: number;
}

interface PlannedBlock {
  readonly features: readonly number[];
  readonly slots: number;
  readonly fields: FieldValues<typeof FeatureBlockLayout>;
}

/** The slots in use in one block: 32 KB, which is what an L1 cache holds. */
const BLOCK_SLOTS = 2048;
const TRANSPOSE_TASK_BYTES = 2 ** 20;
/** The costs of a wide column and of a sparse entry, in updates of a byte column. */
const WIDE_UPDATES = 3;
const SPARSE_UPDATES = 4;

/** Rounds up to a power of two where that wastes little, so that a row does not straddle cache lines. */
function rowStrideFor(bytes: number): number {
  const padded = 2 ** Math.ceil(Math.log2(bytes));
  return bytes < 64 && padded <= bytes * 1.25 ? padded : bytes;
}

class MatrixBuilder {
  readonly struct: Struct<typeof MatrixLayout>;
  readonly features: Struct<typeof FeatureLayout>;
  readonly blocks: PlannedBlock[] = [];
  histogramSlots = 0;
  updatesPerRow = 0;
  private readonly storage: FeatureStorage;
  private readonly entries: Struct<typeof EntriesLayout>;

  constructor(
    private readonly workspace: Workspace,
    private readonly binned: BinnedColumns,
    bundleFeatures: boolean,
  ) {
    const { rows, columns, bins, commonShares } = binned;
    const mostEntries = commonShares.some((share) => share >= 0.5) ? rows : 0;
    this.entries = workspace.struct(EntriesLayout, {
      rows: workspace.allocate(4 * mostEntries),
      bins: workspace.allocate(2 * mostEntries),
    });
    this.storage = chooseStorage(workspace, binned, this.entries, bundleFeatures);
    this.features = workspace.structs(FeatureLayout, bins.length);
    bins.forEach(({ categorical }, index) => {
      const slots = this.storage.slots[index];
      this.features.at(index).set({ index, categorical, slots, column: columns.at(index), impliedBin: -1 });
    });
    const usedSlots = this.storage.slots.reduce((total, slots) => total + slots, 0);
    this.struct = workspace.struct(MatrixLayout, {
      rows,
      columns,
      usedSlots,
      features: this.features,
      featureCount: bins.length,
    });
  }

  async addByteColumns(): Promise<void> {
    const { workspace, binned } = this;
    const { addToBundle, columnSlots, passColumns, transpose } = workspace.load(kernelModule);
    const { plain, bundles, slots } = this.storage;
    const { rows } = binned;
    const members = [...plain.map((feature) => [feature]), ...bundles];
    const rowStride = rowStrideFor(members.length);
    const rowBytes = workspace.allocate(rows * rowStride);
    this.struct.set({ rowBytes, rowStride });
    this.updatesPerRow += members.length;

    const free = workspace.mark();
    const sources = plain.map((feature, column) => {
      this.features.at(feature).set({ firstSlot: column * columnSlots() });
      return { address: binned.columns.at(feature).get("bins") };
    });
    for (const bundle of bundles) {
      const address = workspace.allocate(rows);
      let firstCode = 1;
      for (const feature of bundle) {
        addToBundle(this.listEntries(feature, sources.length * columnSlots() + firstCode), address, firstCode);
        firstCode += slots[feature];
      }
      sources.push({ address });
      await workspace.breathe();
    }
    const rowsPerTask = Math.ceil(TRANSPOSE_TASK_BYTES / Math.max(rowStride, 1));
    const columns = addressesOf(workspace, sources);
    const job = workspace.struct(TransposeJobLayout, {
      columns,
      columnCount: sources.length,
      rows,
      rowsPerTask,
      rowBytes,
      rowStride,
    });
    await workspace.run(transpose, job, Math.ceil(rows / rowsPerTask), isWorthSharing(rows * rowStride));
    free();

    const usedSlots = members.flat().reduce((total, feature) => total + slots[feature], 0);
    const blocks = Math.ceil(Math.max(usedSlots / BLOCK_SLOTS, members.length / passColumns()));
    for (let block = 0, firstByte = 0; block < blocks; block++) {
      const bytes = Math.ceil((members.length - firstByte) / (blocks - block));
      this.addBlock(members.slice(firstByte, firstByte + bytes).flat(), bytes * columnSlots(), { firstByte, bytes });
      firstByte += bytes;
    }
  }

  addWideColumns(): void {
    for (const feature of this.storage.wide) {
      this.features.at(feature).set({ firstSlot: this.histogramSlots });
      this.addBlock([feature], this.storage.slots[feature], { wideBins: this.binned.columns.at(feature).get("bins") });
      this.updatesPerRow += WIDE_UPDATES;
    }
  }

  async addSparseRows(): Promise<void> {
    const { workspace } = this;
    const { sparse, slots } = this.storage;
    if (sparse.length === 0) return;
    const { addToSparseRows } = workspace.load(kernelModule);
    const { rows } = this.binned;
    const starts = workspace.array(Int32Array, rows + 2);
    /** Runs twice: to count each row's entries, and then to write them. */
    const addEntries = async (cursors: number, target: number): Promise<number> => {
      let firstSlot = this.histogramSlots;
      for (const feature of sparse) {
        addToSparseRows(this.listEntries(feature, firstSlot), cursors, target, firstSlot);
        firstSlot += slots[feature];
        await workspace.breathe();
      }
      return firstSlot - this.histogramSlots;
    };
    // Row `r` is counted two places on. Summed, the place before holds its start, and writing moves that to its end.
    await addEntries(starts.at(2), 0);
    const totals = starts.values;
    for (let place = 2; place < totals.length; place++) totals[place] += totals[place - 1];
    const entries = totals[rows + 1];
    const sparseSlots = workspace.allocate(4 * entries);
    this.addBlock(sparse, await addEntries(starts.at(1), sparseSlots), {});
    this.struct.set({ sparseStarts: starts, sparseSlots });
    this.updatesPerRow += SPARSE_UPDATES * (1 + entries / rows);
  }

  /** Places a feature whose common bin is implied, and returns the address of its other rows' entries. */
  private listEntries(feature: number, firstSlot: number): number {
    const column = this.binned.columns.at(feature);
    this.features.at(feature).set({ firstSlot, impliedBin: column.get("commonBin") });
    this.workspace.load(kernelModule).listEntries(this.entries.address, column.address, this.binned.rows);
    return this.entries.address;
  }

  private addBlock(features: readonly number[], slots: number, fields: PlannedBlock["fields"]): void {
    this.blocks.push({ features, slots, fields: { ...fields, firstSlot: this.histogramSlots } });
    this.histogramSlots += slots;
  }
}

export function interactionWords({ interactions }: TreeSettings): number {
  return Math.ceil((interactions?.length ?? 0) / 32);
}

function addConstraints(
  workspace: Workspace,
  features: Struct<typeof FeatureLayout>,
  count: number,
  settings: TreeSettings,
): void {
  settings.monotone?.forEach((monotone, feature) => features.at(feature).set({ monotone }));
  const words = interactionWords(settings);
  const groups = workspace.array(Uint32Array, words * count);
  settings.interactions?.forEach((members, group) => {
    for (const feature of members) groups.values[feature * words + (group >> 5)] |= 1 << group;
  });
  for (let feature = 0; words > 0 && feature < count; feature++)
    features.at(feature).set({ groups: groups.at(feature * words) });
}

export async function buildMatrix(
  workspace: Workspace,
  binned: BinnedColumns,
  settings: TreeSettings,
): Promise<TrainingMatrix> {
  const builder = new MatrixBuilder(workspace, binned, settings.bundleFeatures);
  await builder.addByteColumns();
  builder.addWideColumns();
  await builder.addSparseRows();
  const { struct, features, histogramSlots, updatesPerRow } = builder;
  addConstraints(workspace, features, binned.bins.length, settings);

  const blocks = workspace.structs(FeatureBlockLayout, builder.blocks.length);
  builder.blocks.forEach((block, index) => {
    const members = block.features.map((feature) => features.at(feature));
    blocks.at(index).set({ ...block.fields, features: addressesOf(workspace, members), featureCount: members.length });
  });
  struct.set({ blocks, blockCount: builder.blocks.length, updatesPerRow });
  const blockSlots = builder.blocks.reduce((most, { slots }) => Math.max(most, slots), 0);
  return { struct, binned, histogramSlots, blockSlots };
}
