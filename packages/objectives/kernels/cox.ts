/** Cox's partial likelihood, with Breslow's rule for tied times. */
import { exp, first, pair, second } from "./math";
import { DOUBLE, marginsAt, PAIR, RowJob, storeRows } from "./rows";

/** The labels are the rows' weights where they end in an event, and 0 where they are censored. */
@unmanaged
export class CoxJob extends RowJob {
  /** The number of distinct times. */
  times: i32 = 0;
  /** i32 a row: its time's index, latest first. */
  timeOfRow: usize = 0;
  /** f64 a time: the weight of its events. */
  events: usize = 0;
  /** Scratch: a pair a time. */
  sums: usize = 0;
}

// @inline
function sumsOfRow(job: CoxJob, at: usize): usize {
  return job.sums + PAIR * load<u32>(job.timeOfRow + (at / DOUBLE) * sizeof<u32>());
}

/** One task: the running sums leave little to share. */
export function cox(job: CoxJob): void {
  const risks = job.gradients;
  // Only differences of margins matter, so this keeps a large common offset from overflowing.
  const origin = v128.load_splat<f64>(job.margins);
  for (let at: usize = 0; at < job.columnBytes; at += PAIR) {
    const risk = exp(f64x2.sub(marginsAt(job, at), origin));
    storeRows(job, risks, at, job.weights ? f64x2.mul(risk, v128.load(job.weights + at)) : risk);
  }
  memory.fill(job.sums, 0, PAIR * <usize>job.times);
  for (let at: usize = 0; at < job.columnBytes; at += DOUBLE) {
    const sum = sumsOfRow(job, at);
    store<f64>(sum, load<f64>(sum) + load<f64>(risks + at));
  }
  accumulateHazards(job);
  for (let at: usize = 0; at < job.columnBytes; at += DOUBLE) {
    const risk = load<f64>(risks + at);
    const hazards = f64x2.mul(v128.load(sumsOfRow(job, at)), pair(risk));
    store<f64>(job.gradients + at, first(hazards) - load<f64>(job.labels + at));
    store<f64>(job.hessians + at, max(first(hazards) - second(hazards) * risk, 0));
  }
}

/** Turns each time's own risk into the sums, over the times up to it, of events ÷ risk set and events ÷ risk set². */
function accumulateHazards(job: CoxJob): void {
  let atRisk: f64 = 0;
  for (let time: usize = 0; time < <usize>job.times; time++) {
    atRisk += load<f64>(job.sums + PAIR * time);
    store<f64>(job.sums + PAIR * time, 1 / atRisk);
  }
  let hazards = pair(0);
  for (let time = job.times - 1; time >= 0; time--) {
    const inverse = load<f64>(job.sums + PAIR * <usize>time);
    const hazard = load<f64>(job.events + DOUBLE * <usize>time) * inverse;
    hazards = f64x2.add(hazards, f64x2(hazard, hazard * inverse));
    v128.store(job.sums + PAIR * <usize>time, hazards);
  }
}
