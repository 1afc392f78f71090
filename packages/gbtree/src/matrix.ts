/** Lays the features out in a histogram, and packs their bins into the row-major forms that fill it. */
import type { FieldValues, Struct, Workspace } from "@boostwood/runtime";
import type { BinnedColumns } from "./binning/bin-columns.js";
import { setFeatureRules } from "./feature-rules.js";
import { chooseStorage, type FeatureStorage, type Part } from "./feature-storage.js";
import {
  EntriesLayout,
  FeatureBlockLayout,
  FeatureLayout,
  kernelModule,
  MatrixLayout,
  StretchLayout,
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

type BlockFields = FieldValues<typeof FeatureBlockLayout>;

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
  readonly blocks: BlockFields[] = [];
  histogramSlots = 0;
  blockSlots = 0;
  usedSlots = 0;
  updatesPerRow = 0;
  private readonly storage: FeatureStorage;
  private readonly entries: Struct<typeof EntriesLayout>;

  constructor(
    private readonly workspace: Workspace,
    private readonly binned: BinnedColumns,
    settings: TreeSettings,
  ) {
    const { rows, columns, bins, commonShares } = binned;
    const mostEntries = commonShares.some((share) => share >= 0.5) ? rows : 0;
    this.entries = workspace.struct(EntriesLayout, {
      rows: workspace.allocate(4 * mostEntries),
      bins: workspace.allocate(2 * mostEntries),
    });
    this.storage = chooseStorage(workspace, binned, this.entries, settings);
    this.features = workspace.structs(FeatureLayout, bins.length);
    bins.forEach(({ categorical }, index) => {
      const slots = this.storage.slots[index];
      this.features.at(index).set({ index, categorical, slots, column: columns.at(index), impliedBin: -1 });
    });
    this.struct = workspace.struct(MatrixLayout, {
      rows,
      columns,
      features: this.features,
      featureCount: bins.length,
    });
  }

  async addByteColumns(): Promise<void> {
    const { workspace } = this;
    const { columnSlots, passColumns, transpose } = workspace.load(kernelModule);
    const { byteColumns } = this.storage;
    const { rows } = this.binned;
    const rowStride = rowStrideFor(byteColumns.length);
    const rowBytes = workspace.allocate(rows * rowStride);
    this.struct.set({ rowBytes, rowStride });
    this.updatesPerRow += byteColumns.length;

    const free = workspace.mark();
    const sources: { address: number }[] = [];
    for (const parts of byteColumns) {
      sources.push({ address: this.columnCodes(parts, sources.length * columnSlots()) });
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

    for (let firstByte = 0, blocks = Math.ceil(byteColumns.length / passColumns()); blocks > 0; blocks--) {
      const bytes = Math.ceil((byteColumns.length - firstByte) / blocks);
      const columns = byteColumns.slice(firstByte, firstByte + bytes);
      const features = columns.flat().flatMap((part) => part.features);
      const stretches = columns.map((parts) => parts.map((part) => part.codes));
      this.addBlock(features, stretches, columnSlots(), { firstByte, bytes });
      firstByte += bytes;
    }
  }

  addWideColumns(): void {
    for (const feature of this.storage.wide) {
      this.features.at(feature).set({ firstSlot: this.histogramSlots });
      const slots = this.storage.slots[feature];
      this.addBlock([feature], [[slots]], slots, { wideBins: this.binned.columns.at(feature).get("bins") });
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
    const blockSlots = await addEntries(starts.at(1), sparseSlots);
    this.addBlock(sparse, [[blockSlots]], blockSlots, {});
    this.struct.set({ sparseStarts: starts, sparseSlots });
    this.updatesPerRow += SPARSE_UPDATES * (1 + entries / rows);
  }

  /** Places a byte column's features where separating its parts leaves their bins, and returns the address of its codes. */
  private columnCodes(parts: readonly Part[], firstSlot: number): number {
    if (parts.length === 1) return this.partCodes(parts[0], firstSlot);
    const { workspace } = this;
    const { rows } = this.binned;
    const joint = workspace.allocate(rows);
    let placeValue = 1;
    parts.forEach((part, index) => {
      const free = workspace.mark();
      const digits = this.partCodes(part, index === 0 ? firstSlot : firstSlot + placeValue);
      workspace.load(kernelModule).addToJoint(joint, digits, placeValue, rows);
      placeValue *= part.codes;
      free();
    });
    return joint;
  }

  private partCodes({ features, bundled }: Part, firstSlot: number): number {
    if (!bundled) {
      this.features.at(features[0]).set({ firstSlot });
      return this.binned.columns.at(features[0]).get("bins");
    }
    const codes = this.workspace.allocate(this.binned.rows);
    let firstCode = 1;
    for (const feature of features) {
      this.workspace.load(kernelModule).addToBundle(this.listEntries(feature, firstSlot + firstCode), codes, firstCode);
      firstCode += this.storage.slots[feature];
    }
    return codes;
  }

  /** Places a feature whose common bin is implied, and returns the address of its other rows' entries. */
  private listEntries(feature: number, firstSlot: number): number {
    const column = this.binned.columns.at(feature);
    this.features.at(feature).set({ firstSlot, impliedBin: column.get("commonBin") });
    this.workspace.load(kernelModule).listEntries(this.entries.address, column.address, this.binned.rows);
    return this.entries.address;
  }

  /** Each stretch is given as the codes of its parts, and they lie `pitch` slots apart. */
  private addBlock(
    features: readonly number[],
    stretches: readonly number[][],
    pitch: number,
    source: BlockFields,
  ): void {
    const { workspace } = this;
    const structs = workspace.structs(StretchLayout, stretches.length);
    const members = features.map((feature) => this.features.at(feature));
    this.blocks.push({
      ...source,
      firstSlot: this.histogramSlots,
      features: addressesOf(workspace, members),
      featureCount: features.length,
      stretches: structs,
      stretchCount: stretches.length,
    });
    stretches.forEach((parts, index) => {
      const codes = parts.reduce((product, partCodes) => product * partCodes);
      const highest = parts[parts.length - 1];
      structs.at(index).set({
        firstSlot: this.histogramSlots + index * pitch,
        codes,
        slots: parts.length === 1 ? codes : codes / highest + highest,
        partCodes: workspace.copy(Int32Array, parts),
        parts: parts.length,
      });
      this.usedSlots += codes;
    });
    this.histogramSlots += stretches.length * pitch;
    this.blockSlots = Math.max(this.blockSlots, stretches.length * pitch);
  }
}

export async function buildMatrix(
  workspace: Workspace,
  binned: BinnedColumns,
  settings: TreeSettings,
): Promise<TrainingMatrix> {
  const builder = new MatrixBuilder(workspace, binned, settings);
  await builder.addByteColumns();
  builder.addWideColumns();
  await builder.addSparseRows();
  const { struct, features, histogramSlots, blockSlots, usedSlots, updatesPerRow } = builder;
  setFeatureRules(workspace, features, binned, settings);

  const blocks = workspace.structs(FeatureBlockLayout, builder.blocks.length);
  builder.blocks.forEach((fields, index) => blocks.at(index).set(fields));
  struct.set({ blocks, blockCount: builder.blocks.length, usedSlots, updatesPerRow });
  return { struct, binned, histogramSlots, blockSlots };
}
