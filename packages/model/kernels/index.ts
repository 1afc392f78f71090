import { denseConditions, sparseConditions } from "./conditions";
import { BLOCK_ROWS, Job, SlicedTree } from "./layout";
import { addTree } from "./trees";

export { walkTrees } from "./single-row";

/** Writes the margins of one block of rows. Trees are added in their order, as the plain walk adds them. */
export function predictBlock(job: Job, block: i32, thread: i32): void {
  const plan = job.plan;
  const outputs = job.outputs;
  const scratch = job.scratch + thread * job.scratchBytes;
  const sums = scratch + job.sums;
  const firstRow = block * BLOCK_ROWS;
  const rows = min(BLOCK_ROWS, job.rows - firstRow);

  if (job.rowStarts) sparseConditions(job, firstRow, rows, scratch);
  else denseConditions(job, firstRow, scratch);

  for (let output = 0; output < outputs; output++) {
    const intercept = v128.load64_splat(plan + job.intercept + output * 8);
    for (let row = 0; row < BLOCK_ROWS; row += 2) v128.store(sums + (output * BLOCK_ROWS + row) * 8, intercept);
  }
  for (let tree = 0; tree < job.treeCount; tree++) {
    addTree(changetype<SlicedTree>(plan + job.trees + tree * offsetof<SlicedTree>()), job, firstRow, scratch);
  }
  for (let output = 0; output < outputs; output++) {
    for (let row = 0; row < rows; row++) {
      store<f64>(
        job.margins + ((firstRow + row) * outputs + output) * 8,
        load<f64>(sums + (output * BLOCK_ROWS + row) * 8),
      );
    }
  }
}
