import type { Targets } from "@boostwood/core";
import { Workspace, type Block } from "@boostwood/runtime";
import { totalWeight } from "../columns.js";
import { kernelModule, LossJobLayout, type Kernels } from "../generated/kernels.js";

/** Margins go through the kernels this many at a time, which keeps them in cache and the memory small. */
const CHUNK_CELLS = 16_384;

/** Metrics are called outside any run too, so they keep a small memory of their own. */
let workspace: Workspace | undefined;

/** The weighted mean of a loss that a kernel computes for each row. `margins` and `labels` hold whole columns. */
export function meanLoss(
  margins: Float64Array,
  labels: Float64Array,
  { rows, weights }: Targets,
  compute: (kernels: Kernels, job: number) => void,
): number {
  workspace ??= new Workspace(1);
  const free = workspace.mark();
  const outputs = margins.length / rows;
  const chunkRows = 2 * Math.ceil(Math.min(rows, CHUNK_CELLS / outputs) / 2);
  const blocks = {
    margins: workspace.array(Float64Array, chunkRows * outputs),
    labels: workspace.array(Float64Array, chunkRows * (labels.length / rows)),
    losses: workspace.array(Float64Array, chunkRows),
  };
  const job = workspace.struct(LossJobLayout, { ...blocks, outputs });
  let total = 0;
  for (let start = 0; start < rows; start += chunkRows) {
    const count = Math.min(chunkRows, rows - start);
    const stride = count + (count % 2);
    const copy = (columns: Float64Array, block: Block): void => {
      for (let from = start, to = 0; from < columns.length; from += rows, to += stride) {
        block.values.set(columns.subarray(from, from + count), to);
      }
    };
    copy(margins, blocks.margins);
    copy(labels, blocks.labels);
    compute(workspace.load(kernelModule), job.set({ columnBytes: stride * Float64Array.BYTES_PER_ELEMENT }).address);
    const losses = blocks.losses.values;
    for (let row = 0; row < count; row++) total += losses[row] * (weights ? weights[start + row] : 1);
  }
  free();
  return total / totalWeight(rows, weights);
}
