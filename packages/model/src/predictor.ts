/** Margins from encoded rows, by the batch kernel, the walker or a plain walk. All give the same bits. */
import { kernelJobs, type KernelHost, type KernelJob, type Output } from "./batch/jobs.js";
import { runLocally } from "./batch/local-host.js";
import { createPlan, type Plan } from "./batch/plan.js";
import { groupCategorySets, type CategorySets } from "./category-sets.js";
import type { FloatArray } from "./data.js";
import { cellsPerRow, rowReader, type Input } from "./encode.js";
import { canRunKernel } from "./kernel.js";
import { LinearSummer } from "./linear.js";
import { encodedWidth } from "./match.js";
import { LEAF, type ModelData } from "./model-data.js";
import { Walker } from "./single-row/walker.js";
import { addLeaf, findLeaf } from "./walk.js";

/** A block costs the same for one row as for 128, which is about what this many rows cost the walker. */
const LEAST_KERNEL_ROWS = 32;
/** The kernel spends as long on this many columns as the walker on one tree. */
const COLUMNS_PER_TREE = 8;
/** What the walker spends on a row before its first tree, in trees. */
const WALKER_OVERHEAD = 10;
/** In rows × (trees + columns): about half a millisecond, which is the least that repays waking threads. */
const JOB_WORK = 2 ** 18;

/** The columns that a model's trees read, rising. */
function usedColumns({ schema, trees }: ModelData): Int32Array {
  const isUsed = new Uint8Array(encodedWidth(schema));
  for (const { feature, linear } of trees) {
    for (let node = 0; node < feature.length; node++) if (feature[node] !== LEAF) isUsed[feature[node]] = 1;
    linear?.forEach((leaf) => leaf.features.forEach((column) => (isUsed[column] = 1)));
  }
  return Int32Array.from(isUsed.keys()).filter((column) => isUsed[column]);
}

/** Each layout of the trees is built when it is first needed. */
export class Predictor {
  private sets: CategorySets | undefined;
  private plan: Plan | undefined;
  private walker: Walker | undefined;
  private readonly columns: Int32Array;
  private readonly linear: LinearSummer | undefined;
  private readonly hasLinearLeaves: boolean;

  constructor(private readonly data: ModelData) {
    this.columns = usedColumns(data);
    this.linear = data.linear && new LinearSummer(data.linear, data.schema);
    this.hasLinearLeaves = data.trees.some((tree) => tree.linear?.size);
  }

  /** Fills `sums` with the margins of the encoded row that begins at `start`. `index` only serves error messages. */
  predictRow(row: FloatArray, start: number, treeCount: number, sums: Float64Array, index?: number): void {
    this.reset(sums);
    if (treeCount > 0 && canRunKernel()) {
      (this.walker ??= new Walker(this.data, this.categorySets(), this.columns)).addTrees(row, start, treeCount, sums);
    } else {
      const { trees } = this.data;
      for (let i = 0; i < treeCount; i++) addLeaf(trees[i], findLeaf(trees[i], row, start), row, start, sums);
    }
    this.linear?.addRow(row, start, sums, index);
  }

  predictRows(input: Input, treeCount: number, output: Output): void {
    if (this.suitsKernel(input, treeCount)) runLocally((host) => this.jobs(input, treeCount, output, host));
    else this.rowWalker(input, treeCount, output)(0, input.rows);
  }

  isWorthThreads(input: Input, treeCount: number): boolean {
    return input.rows * (treeCount + cellsPerRow(input)) >= JOB_WORK && canRunKernel();
  }

  /** Rows that do not suit the batch kernel make jobs without blocks, which the calling thread does alone. */
  *jobs(input: Input, treeCount: number, output: Output, host: KernelHost): Iterable<KernelJob> {
    if (this.suitsKernel(input, treeCount)) {
      this.plan ??= createPlan(this.data, this.categorySets(), this.columns);
      return yield* kernelJobs(this.plan, treeCount, input, output, host);
    }
    const walk = this.rowWalker(input, treeCount, output);
    const step = Math.ceil(JOB_WORK / (treeCount + cellsPerRow(input)));
    for (let start = 0; start < input.rows; start += step) {
      yield { address: 0, blocks: 0, meanwhile: () => walk(start, Math.min(input.rows, start + step)) };
    }
  }

  private suitsKernel(input: Input, treeCount: number): boolean {
    if (treeCount === 0 || input.rows < LEAST_KERNEL_ROWS || this.linear || !canRunKernel()) return false;
    if (input.kind === "sparse") return !this.hasLinearLeaves;
    // The kernel's copy of a row-major matrix holds the unused columns too.
    const columns = this.columns.length + (input.kind === "dense" ? input.columns / COLUMNS_PER_TREE : 0);
    return input.kind === "columns" || columns <= (treeCount + WALKER_OVERHEAD) * COLUMNS_PER_TREE;
  }

  private categorySets(): CategorySets {
    return (this.sets ??= groupCategorySets(this.data.trees));
  }

  private reset(sums: Float64Array): void {
    const { intercept } = this.data;
    for (let output = 0; output < sums.length; output++) sums[output] = intercept[output];
  }

  /** Returns the function that predicts a range of rows, one by one. */
  private rowWalker(
    input: Input,
    treeCount: number,
    { margins, finish }: Output,
  ): (start: number, end: number) => void {
    const outputs = this.data.intercept.length;
    const sums = new Float64Array(outputs);
    const read = rowReader(input);
    const addSparse = input.kind === "sparse" && treeCount === 0 && this.linear?.sparseAdder(input, outputs);
    return (start, end) => {
      for (let row = start; row < end; row++) {
        if (addSparse) {
          this.reset(sums);
          addSparse(row, sums);
        } else if (input.kind === "dense") {
          this.predictRow(input.values, row * input.columns, treeCount, sums, row);
        } else {
          this.predictRow(read(row), 0, treeCount, sums, row);
        }
        for (let output = 0; output < outputs; output++) margins[row * outputs + output] = sums[output];
      }
      finish?.(start, end);
    };
  }
}

const predictors = new WeakMap<ModelData, Predictor>();

export function predictorOf(data: ModelData): Predictor {
  let predictor = predictors.get(data);
  if (!predictor) predictors.set(data, (predictor = new Predictor(data)));
  return predictor;
}
