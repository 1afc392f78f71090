/**
 * The rows are cut into shards, each a range of row numbers that is quantised, partitioned, added up and scored on its
 * own. A thread meets the same shards at every step, so no row's data travels between caches.
 */
import { listRows } from "../sample";
import { ceilingDivide, partStart, Span } from "../support/span";
import { Grower, Step } from "./grower";

/** Shards are made of runs. These are fixed, so that floating-point totals do not depend on the number of threads. */
export const RUN_ROWS = 2048;

export function runRows(): i32 {
  return RUN_ROWS;
}

/** A node's rows in one shard, rising. They are a part of its parent's. */
@unmanaged
export class RowList {
  rows: Span<i32>;
  count: i32;
}

// @inline
export function firstRun(grower: Grower, shard: i32): i32 {
  return partStart(ceilingDivide(grower.matrix.rows, RUN_ROWS), shard, grower.shards);
}

// @inline
export function firstRow(grower: Grower, shard: i32): i32 {
  return min(firstRun(grower, shard) * RUN_ROWS, grower.matrix.rows);
}

// @inline
export function rowsOf(grower: Grower, id: i32, shard: i32): RowList {
  return grower.rowLists[shard * grower.maxNodes + id];
}

/** The cost of a simple step on a row, in histogram updates. */
export const ROW_WORK: f64 = 3;

/** Such steps are all shared or all not, so that the rows stay where they are. */
export function planForAllRows(grower: Grower, step: Step): void {
  grower.plan(step, grower.shards, grower.matrix.rows * ROW_WORK);
}

/** Lists the shard's rows that the tree is grown on as the root's. */
export function listRootRows(grower: Grower, shard: i32): void {
  const first = firstRow(grower, shard);
  const root = rowsOf(grower, 0, shard);
  root.rows = grower.rows.from(first);
  root.count = listRows(root.rows, first, firstRow(grower, shard + 1), grower.factors, true);
}

/** Writes the rows of the finished tree's leaves to `target`, one leaf after another. */
export function gatherLeafRows(grower: Grower, target: Span<i32>): void {
  for (let id = 0; id < grower.tree.nodeCount; id++) {
    grower.nodes[id].leafRows = target;
    for (let shard = 0; !grower.tree.nodes[id].left && shard < grower.shards; shard++) {
      const list = rowsOf(grower, id, shard);
      memory.copy(target.at(0), list.rows.at(0), list.count * sizeof<i32>());
      target = target.from(list.count);
    }
  }
}
