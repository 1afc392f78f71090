import type { GradientBuffers } from "@boostwood/core";
import type { ArrayType, FieldValues, Layout, NumberArray, Task, Workspace } from "@boostwood/runtime";
import { kernelModule, QuadConstantsLayout, type Kernels, type RowJobLayout } from "./generated/kernels.js";

/** Fills gradients and hessians from the current margins. */
export type Fill = () => void | Promise<void>;

/** A task's work, in logistic gradients: about 50 µs. */
export const TASK_COST = 32_768;
/** From this much, threads get even shares. The boosters deal rows so too, and each thread finds its own in cache. */
const SHARED_COST = 8000;
/** Tasks start on a cache line. */
const ROW_ALIGNMENT = 8;

/** One task is a plain call, which keeps a round of a tiny table free of promises. */
export function runner(workspace: Workspace, kernel: Task, job: { readonly address: number }, tasks: number): Fill {
  return tasks === 1 ? () => kernel(job.address, 0, 0) : () => workspace.run(kernel, job, tasks);
}

export function inTurn(fills: readonly Fill[]): Fill {
  if (fills.length === 1) return fills[0];
  return async () => {
    for (const fill of fills) await fill();
  };
}

/** A kernel, with the fields that its job adds to the columns of a `RowJob`. */
export interface RowKernel {
  readonly name: keyof Kernels;
  readonly layout: Layout;
  readonly fields: FieldValues<Layout>;
  /** How it reads labels. Default: as doubles. */
  readonly labelType?: ArrayType<NumberArray>;
  /** Runs before each round's tasks, for a field that depends on all rows. */
  readonly prepare?: (kernels: Kernels, job: number) => void;
}

export function rowKernel<L extends Layout>(name: keyof Kernels, layout: L, fields: FieldValues<L> = {}): RowKernel {
  return { name, layout, fields };
}

interface Columns {
  readonly labels: Float64Array;
  /** The first output that the kernel fills. */
  readonly output: number;
  /** A row's work, in logistic gradients. */
  readonly rowCost: number;
}

/** The fields of a `RowJob`, with the labels and weights copied to where kernels can read them. */
export function rowFields(
  { workspace, targets, margins, gradients, hessians }: GradientBuffers,
  { labels, output }: Omit<Columns, "rowCost">,
  labelType: ArrayType<NumberArray> = Float64Array,
): FieldValues<typeof RowJobLayout> {
  const first = output * targets.rows;
  const constants = workspace.struct(QuadConstantsLayout);
  workspace.load(kernelModule).fillConstants(constants.address);
  return {
    columnBytes: targets.rows * Float64Array.BYTES_PER_ELEMENT,
    labels: workspace.copy(labelType, labels),
    weights: targets.weights && workspace.copy(Float64Array, targets.weights),
    margins: margins.at(first),
    gradients: gradients.at(first),
    hessians: hessians.at(first),
    constants,
  };
}

export function startRowKernel(
  buffers: GradientBuffers,
  { name, layout, fields, labelType, prepare }: RowKernel,
  columns: Columns,
): Fill {
  const { workspace, targets } = buffers;
  const work = targets.rows * columns.rowCost;
  const threads = work < SHARED_COST ? 1 : workspace.threads;
  const tasks = threads * Math.ceil(work / (TASK_COST * threads));
  const taskRows = Math.ceil(targets.rows / tasks / ROW_ALIGNMENT) * ROW_ALIGNMENT;
  const taskBytes = taskRows * Float64Array.BYTES_PER_ELEMENT;
  const job = workspace.struct(layout, { ...rowFields(buffers, columns, labelType), taskBytes, ...fields });
  const kernels = workspace.load(kernelModule);
  const fill = runner(workspace, kernels[name], job, Math.ceil(targets.rows / taskRows));
  return prepare ? inTurn([() => prepare(kernels, job.address), fill]) : fill;
}
