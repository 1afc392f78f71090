/** Margins from encoded rows, by the batch kernel or the walker. Both give the same bits. */
import { kernelJobs, type KernelHost, type KernelJob } from "./batch/jobs.js";
import { canRunKernel, runLocally } from "./batch/local-kernel.js";
import { createPlan, type Plan } from "./batch/plan.js";
import { groupCategorySets, type CategorySets } from "./category-sets.js";
import type { FloatArray } from "./data.js";
import { rowReader, type Input } from "./encode.js";
import { LinearSummer } from "./linear.js";
import type { ModelData } from "./model-data.js";
import { Walker } from "./walker.js";

/** A block costs the same for one row as for 128, which is about what this many rows cost the walker. */
const LEAST_KERNEL_ROWS = 24;
/** Copying this many columns of a matrix to the kernel costs as much as walking one tree in place. */
const COLUMNS_PER_TREE = 40;

/** Rows × outputs. */
type Margins = Float64Array | Int32Array;

/** Each layout of the trees is built when it is first needed. */
export class Predictor {
  private sets: CategorySets | undefined;
  private plan: Plan | undefined;
  private walker: Walker | undefined;
  private readonly linear: LinearSummer | undefined;
  private readonly hasLinearLeaves: boolean;

  constructor(private readonly data: ModelData) {
    this.linear = data.linear && new LinearSummer(data.linear, data.schema);
    this.hasLinearLeaves = data.trees.some((tree) => tree.linear?.size);
  }

  /** Fills `sums` with the margins of the encoded row that begins at `start`. `index` only serves error messages. */
  predictRow(row: FloatArray, start: number, treeCount: number, sums: Float64Array, index?: number): void {
    this.reset(sums);
    if (treeCount > 0)
      (this.walker ??= new Walker(this.data, this.categorySets())).addTrees(row, start, treeCount, sums);
    this.linear?.addRow(row, start, sums, index);
  }

  predictRows(input: Input, treeCount: number, margins: Margins): void {
    if (this.suitsKernel(input, treeCount)) runLocally((host) => this.kernelJobs(input, treeCount, margins, host));
    else this.walkRows(input, treeCount, margins);
  }

  suitsKernel(input: Input, treeCount: number): boolean {
    if (treeCount === 0 || input.rows < LEAST_KERNEL_ROWS || this.linear) return false;
    if (input.kind === "sparse" && this.hasLinearLeaves) return false;
    return !(input.kind === "dense" && input.columns > treeCount * COLUMNS_PER_TREE) && canRunKernel();
  }

  kernelJobs(input: Input, treeCount: number, margins: Margins, host: KernelHost): Iterable<KernelJob> {
    return kernelJobs((this.plan ??= createPlan(this.data, this.categorySets())), treeCount, input, margins, host);
  }

  private categorySets(): CategorySets {
    return (this.sets ??= groupCategorySets(this.data.trees));
  }

  private reset(sums: Float64Array): void {
    const { intercept } = this.data;
    for (let output = 0; output < sums.length; output++) sums[output] = intercept[output];
  }

  private walkRows(input: Input, treeCount: number, margins: Margins): void {
    const outputs = this.data.intercept.length;
    const sums = new Float64Array(outputs);
    const read = rowReader(input);
    const addSparse = input.kind === "sparse" && treeCount === 0 && this.linear?.sparseAdder(input, outputs);
    for (let row = 0; row < input.rows; row++) {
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
  }
}

const predictors = new WeakMap<ModelData, Predictor>();

export function predictorOf(data: ModelData): Predictor {
  let predictor = predictors.get(data);
  if (!predictor) predictors.set(data, (predictor = new Predictor(data)));
  return predictor;
}
