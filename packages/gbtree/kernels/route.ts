/** Adds finished trees to the margins of rows that they were not grown on. */
import { Column } from "./column";
import { addToRows, markSides, partition } from "./partition";
import { ceilingDivide, Span, Structs } from "./support/span";
import { Tree } from "./tree";

@unmanaged
export class RouteScratch {
  rows: Span<i32>;
  spareRows: Span<i32>;
  sides: Span<u8>;
  /** The range of `rows` that reached each node. */
  starts: Span<i32>;
  ends: Span<i32>;
}

@unmanaged
export class RouteJob {
  factor: f64;
  /** Each adds to another output. */
  trees: Structs<Tree>;
  columns: Structs<Column>;
  /** The rows to route, rising. Without it, the first `count`. */
  rows: Span<i32>;
  count: i32;
  rowsPerTask: i32;
  /** Outputs × `outputStride`. */
  margins: Span<f64>;
  outputStride: i32;
  scratch: Span<RouteScratch>;
}

/** A task is one tree and one run of rows. Children come after their parent, so one pass over the nodes does it. */
export function route(job: RouteJob, task: i32, thread: i32): void {
  const runs = ceilingDivide(job.count, job.rowsPerTask);
  const tree = job.trees[task / runs];
  const first = (task % runs) * job.rowsPerTask;
  const count = min(job.rowsPerTask, job.count - first);
  const margins = job.margins.from(tree.output * job.outputStride);
  const scratch = job.scratch[thread];
  const rows = scratch.rows;
  if (job.rows.exists) memory.copy(rows.at(0), job.rows.at(first), count * sizeof<i32>());
  else for (let index = 0; index < count; index++) rows[index] = first + index;
  scratch.starts[0] = 0;
  scratch.ends[0] = count;

  for (let id = 0; id < tree.nodeCount; id++) {
    const node = tree.nodes[id];
    const start = scratch.starts[id];
    const end = scratch.ends[id];
    if (!node.left) {
      addToRows(margins, rows, start, end, node.value * job.factor);
      continue;
    }
    let middle = start;
    if (start < end) {
      const column = job.columns[node.feature];
      markSides(scratch.sides, tree, node, column);
      middle += partition(column, scratch.sides, rows.from(start), end - start, rows.from(start), scratch.spareRows);
      memory.copy(rows.at(middle), scratch.spareRows.at(0), (end - middle) * sizeof<i32>());
    }
    scratch.starts[node.left] = start;
    scratch.ends[node.left] = middle;
    scratch.starts[node.left + 1] = middle;
    scratch.ends[node.left + 1] = end;
  }
}
