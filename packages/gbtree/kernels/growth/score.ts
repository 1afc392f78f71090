/** The step that adds the finished tree to the margins of its own rows, which the partition has sorted into leaves. */
import { addToRows } from "../partition";
import { ceilingDivide, countBelow } from "../support/span";
import { Grower, Step } from "./grower";

/** A task takes a range of row numbers, so that its margins stay in the cache and no two threads share a line. */
const TASK_ROWS = 32_768;
const ROW_WORK: f64 = 2;

export function planScoring(grower: Grower): void {
  grower.plan(Step.Score, ceilingDivide(grower.matrix.rows, TASK_ROWS), grower.sample.count * ROW_WORK);
}

export function scoreRows(grower: Grower, task: i32): void {
  for (let id = 0; id < grower.tree.nodeCount; id++) {
    const finished = grower.tree.nodes[id];
    if (finished.left) continue;
    const leaf = grower.nodes[id];
    const start = task ? countBelow(leaf.rows, leaf.count, task * TASK_ROWS) : 0;
    const end = task + 1 < grower.tasks ? countBelow(leaf.rows, leaf.count, (task + 1) * TASK_ROWS) : leaf.count;
    addToRows(grower.margins, leaf.rows, start, end, finished.value * grower.rate);
  }
}
