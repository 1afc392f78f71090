import type { FeatureMatrix } from "@boostwood/model";
import type { Block, Struct, Workspace } from "@boostwood/runtime";
import {
  BinFinderLayout,
  BinningJobLayout,
  ColumnLayout,
  kernelModule,
  RawColumnLayout,
  TallyLayout,
  ValueCountsLayout,
} from "../generated/kernels.js";
import { isWorthSharing, perThread } from "../threads.js";
import type { BinPlan, FeatureBins } from "./binning-plan.js";
import { columnSource } from "./raw-columns.js";

/** Some rows' features as bins, a column at a time. */
export interface BinnedColumns {
  readonly rows: number;
  /** The first of a row of structs, one a feature. */
  readonly columns: Struct<typeof ColumnLayout>;
  readonly bins: readonly FeatureBins[];
  /** By feature: the share of rows in its common bin, where that is known, and otherwise 0. */
  readonly commonShares: Float64Array;
}

export const BYTE_CODES = 256;
/** A sparse column with fewer entries than this share of the rows keeps only those. */
const SPARSE_SHARE = 1 / 32;
/** A column with more distinct values than this for each bin has its cuts taken from a sample. */
const VALUES_PER_BIN = 80;
/** The fewest values copied for one job: enough to share between threads. */
const BATCH_VALUES = 2 ** 18;
/** A row-major input is read in whole cache lines by then. */
const MAX_BATCH_COLUMNS = 32;
/** The cost of binning a value, in histogram updates. */
const VALUE_WORK = 20;

/** Each batch is a pass over the input, so it takes as many columns as fit in the memory that training needs anyway. */
function batchColumns(columns: number, threads: number): number {
  const trainingBytesPerRow = 20 + columns;
  return threads * Math.max(1, Math.floor(Math.min(trainingBytesPerRow / 8, MAX_BATCH_COLUMNS) / threads));
}

function mostCuts(plan: BinPlan, count: number): number {
  return "cuts" in plan ? plan.cuts.length : Math.min(plan.maxBins - 1, count);
}

function allocateColumn(
  workspace: Workspace,
  column: Struct<typeof ColumnLayout>,
  plan: BinPlan,
  count: number,
  rows: number,
): void {
  if (count < rows * SPARSE_SHARE) {
    column.set({ entries: count, rows: workspace.allocate(4 * count), bins: workspace.allocate(2 * count) });
  } else {
    const codes = "cuts" in plan ? plan.cuts.length + 2 : plan.maxBins;
    column.set({ bins: workspace.allocate(codes > BYTE_CODES ? 2 * rows : rows) });
  }
}

function allocateValueCounts(workspace: Workspace, rows: number, plans: readonly BinPlan[]): Block<Uint32Array> {
  const mostBins = plans.reduce((most, plan) => Math.max(most, "maxBins" in plan ? plan.maxBins : 0), BYTE_CODES);
  const limit = Math.min(rows, mostBins * VALUES_PER_BIN);
  // A sparse column adds the value of its absent entries, and the table stays under half full.
  const listed = limit + 1;
  const bits = Math.ceil(Math.log2(listed)) + 1;
  return perThread(workspace, () =>
    workspace.struct(ValueCountsLayout, {
      limit,
      bits,
      table: workspace.structs(TallyLayout, 2 ** bits),
      tallies: workspace.allocate(4 * listed),
      keys: workspace.allocate(8 * listed),
      weights: workspace.allocate(8 * listed),
    }),
  );
}

/** Bins every feature by its plan. Raw values pass through WebAssembly memory a few columns at a time. */
export async function binColumns(
  workspace: Workspace,
  features: FeatureMatrix,
  plans: readonly BinPlan[],
  weights?: Float64Array,
): Promise<BinnedColumns> {
  const { binColumn, gridCells } = workspace.load(kernelModule);
  const { rows } = features;
  const source = columnSource(features);
  const columns = workspace.structs(ColumnLayout, plans.length);
  plans.forEach((plan, index) => allocateColumn(workspace, columns.at(index), plan, source.count(index), rows));
  const bins: FeatureBins[] = [];
  const commonShares = new Float64Array(plans.length);

  const freeScratch = workspace.mark();
  const job = workspace.struct(BinningJobLayout, {
    rows,
    weights: weights && workspace.copy(Float64Array, weights),
    totalWeight: weights?.reduce((total, weight) => total + weight, 0) ?? rows,
    counts: plans.some((plan) => "maxBins" in plan) ? allocateValueCounts(workspace, rows, plans) : undefined,
    finders: perThread(workspace, () =>
      workspace.struct(BinFinderLayout, { starts: workspace.allocate(4 * gridCells()) }),
    ),
    spareRows: perThread(workspace, () => workspace.array(Int32Array, rows)),
  });
  const batchValues = Math.max(BATCH_VALUES, rows * batchColumns(plans.length, workspace.threads));

  for (let first = 0; first < plans.length; first = bins.length) {
    await workspace.breathe();
    let end = first;
    let values = 0;
    while (end < plans.length && values < batchValues) values += source.count(end++) + BYTE_CODES;

    const freeBatch = workspace.mark();
    const raws = workspace.structs(RawColumnLayout, end - first);
    const cuts = source.copy(workspace, first, end).map((raw, index) => {
      const plan = plans[first + index];
      // The kernel pads the cuts.
      const block = workspace.array(Float64Array, 3 * mostCuts(plan, raw.values.length) + 2);
      if ("cuts" in plan) block.values.set(plan.cuts);
      raws.at(index).set({
        ...raw,
        ...("cuts" in plan ? { cutCount: plan.cuts.length, categorical: plan.categorical } : plan),
        count: raw.values.length,
        absentValue: source.absentValue,
        cuts: block,
        target: columns.at(first + index),
      });
      return block;
    });
    job.set({ columns: raws });
    await workspace.breathe();
    await workspace.run(binColumn, job, end - first, isWorthSharing(values * VALUE_WORK));

    cuts.forEach((block, index) => {
      const plan = plans[first + index];
      const raw = raws.at(index);
      bins.push("cuts" in plan ? plan : { categorical: false, cuts: block.values.slice(0, raw.get("cutCount")) });
      commonShares[first + index] = Math.max(raw.get("commonShare"), 1 - raw.get("count") / rows);
    });
    freeBatch();
  }
  freeScratch();
  return { rows, columns, bins, commonShares };
}
