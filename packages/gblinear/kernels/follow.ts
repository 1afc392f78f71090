/** Applies a round's steps to rows that are not trained on. */
import { DOUBLE } from "./descent";
import { CHANGE, FLOAT, moveDense, moveSparse, RowQuad, Term } from "./terms";

const LANES: usize = 4;

@unmanaged
export class FollowJob {
  terms: usize = 0;
  termCount: usize = 0;
  rowCount: usize = 0;
  /** A `RowQuad` for every four rows, whose changes are zero between calls. */
  rows: usize = 0;
  /** f64, outputs × terms. */
  steps: usize = 0;
  /** f64, outputs × rows. */
  margins: usize = 0;
}

// @inline
function termAt(job: FollowJob, index: usize): Term {
  return changetype<Term>(job.terms + offsetof<Term>() * index);
}

export function follow(job: FollowJob, output: usize, biasStep: f64): void {
  const steps = job.steps + DOUBLE * job.termCount * output;
  let shift = biasStep;
  let changeUnit: f64 = 0;
  for (let index: usize = 0; index < job.termCount; index++) {
    const step = load<f64>(steps + DOUBLE * index);
    shift += step * termAt(job, index).origin;
    changeUnit = max(changeUnit, termAt(job, index).entries ? abs(step) * termAt(job, index).unit : 0);
  }
  for (let index: usize = 0; index < job.termCount && changeUnit > 0; index++) {
    const term = termAt(job, index);
    const step = <f32>((load<f64>(steps + DOUBLE * index) * term.unit) / changeUnit);
    if (step == 0) continue;
    if (term.positions) moveSparse(job.rows, term, step);
    else moveDense(job.rows, term, step);
  }
  const rows = job.rows;
  const margins = job.margins + DOUBLE * job.rowCount * output;
  for (let row: usize = 0, end = job.rowCount; row < end; row++) {
    const change = rows + (row / LANES) * offsetof<RowQuad>() + (row % LANES) * FLOAT + CHANGE;
    store<f64>(margins + DOUBLE * row, load<f64>(margins + DOUBLE * row) + shift + changeUnit * load<f32>(change));
    store<f32>(change, 0);
  }
}
