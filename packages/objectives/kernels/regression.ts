import { pair } from "./math";
import { emit, labelsAt, marginsAt, PAIR, RowJob, taskEnd, taskStart } from "./rows";

// @inline
function residualsAt(job: RowJob, at: usize): v128 {
  return f64x2.sub(marginsAt(job, at), labelsAt(job, at));
}

export function squared(job: RowJob, task: i32): void {
  for (let at = taskStart(job, task), end = taskEnd(job, task); at < end; at += PAIR) {
    emit(job, at, residualsAt(job, at), pair(1));
  }
}
