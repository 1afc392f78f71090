/** Adds finished trees to the margins of rows that they were not grown on. */
import { Column } from "./column";
import { addLeaf, Margins } from "./margins";
import { markSides, partition } from "./partition";
import { listRows } from "./sample";
import { Span, Structs } from "./support/span";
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
  margins: Margins;
  /** Each adds to another output. */
  trees: Structs<Tree>;
  columns: Structs<Column>;
  /** If set, only the rows that this sample left out are routed. */
  factors: Span<f32>;
  rowsPerTask: i32;
  treeCount: i32;
  scratch: Span<RouteScratch>;
}

/** A task is one tree and one run of rows. Children come after their parent, so one pass over the nodes does it. */
export function route(job: RouteJob, task: i32, thread: i32): void {
  const tree = job.trees[task % job.treeCount];
  const first = (task / job.treeCount) * job.rowsPerTask;
  const scratch = job.scratch[thread];
  const rows = scratch.rows;
  scratch.starts[0] = 0;
  scratch.ends[0] = listRows(rows, first, min(first + job.rowsPerTask, job.margins.rows), job.factors, false);

  for (let id = 0; id < tree.nodeCount; id++) {
    const node = tree.nodes[id];
    const start = scratch.starts[id];
    const end = scratch.ends[id];
    if (!node.left) {
      addLeaf(job.margins, tree, id, rows.from(start), end - start);
      continue;
    }
    let middle = start;
    if (start < end) {
      const column = job.columns[node.feature];
      markSides(scratch.sides, tree, node, column);
      middle += partition(column, scratch.sides, rows.from(start), end - start, scratch.spareRows);
    }
    scratch.starts[node.left] = start;
    scratch.ends[node.left] = middle;
    scratch.starts[node.left + 1] = middle;
    scratch.ends[node.left + 1] = end;
  }
}
