/** Each row's loss, for the metrics that need an exponential or a logarithm. */
import { Lifetime, lifetimeLoss } from "./aft";
import { exp, log, pair, softplus } from "./math";
import { DOUBLE, PAIR } from "./rows";

/** Columns of `columnBytes`, a whole number of pairs: the margins, the labels, and one for the result. */
@unmanaged
export class LossJob {
  columnBytes: usize = 0;
  outputs: i32 = 0;
  margins: usize = 0;
  labels: usize = 0;
  losses: usize = 0;
}

export function sigmoidLosses(job: LossJob, sigmoid: f64): void {
  for (let at: usize = 0; at < job.columnBytes; at += PAIR) {
    const logit = f64x2.mul(v128.load(job.margins + at), pair(sigmoid));
    v128.store(job.losses + at, f64x2.sub(softplus(logit), f64x2.mul(logit, v128.load(job.labels + at))));
  }
}

export function softmaxLosses(job: LossJob): void {
  const stride = job.columnBytes;
  const end = job.margins + stride * <usize>job.outputs;
  for (let at: usize = 0; at < stride; at += PAIR) {
    let peak = pair(-Infinity);
    for (let cell = job.margins + at; cell < end; cell += stride) peak = f64x2.pmax(peak, v128.load(cell));
    let total = pair(0);
    for (let cell = job.margins + at; cell < end; cell += stride) {
      total = f64x2.add(total, exp(f64x2.sub(v128.load(cell), peak)));
    }
    const own = f64x2(labelMargin(job, at), labelMargin(job, at + DOUBLE));
    v128.store(job.losses + at, f64x2.add(f64x2.sub(peak, own), log(total)));
  }
}

// @inline
function labelMargin(job: LossJob, at: usize): f64 {
  const label = min(<u32>load<f64>(job.labels + at), <u32>job.outputs - 1);
  return load<f64>(job.margins + job.columnBytes * label + at);
}

/** The Tweedie deviance of a power from 1 (Poisson) to 2 (gamma), from the logarithms of the predictions. */
export function deviances(job: LossJob, power: f64): void {
  for (let at: usize = 0; at < job.columnBytes; at += PAIR) {
    const margin = v128.load(job.margins + at);
    const label = v128.load(job.labels + at);
    const logLabel = log(label);
    let half: v128;
    if (power == 1) {
      half = f64x2.add(f64x2.mul(label, f64x2.sub(logLabel, margin)), f64x2.sub(exp(margin), label));
    } else if (power == 2) {
      const logRatio = f64x2.sub(logLabel, margin);
      half = f64x2.sub(f64x2.sub(exp(logRatio), pair(1)), logRatio);
    } else {
      const falling = pair(1 - power);
      const rising = pair(2 - power);
      const perfect = f64x2.div(exp(f64x2.mul(logLabel, falling)), rising);
      const observed = f64x2.div(f64x2.mul(label, f64x2.sub(perfect, exp(f64x2.mul(margin, falling)))), falling);
      half = f64x2.add(observed, f64x2.div(exp(f64x2.mul(margin, rising)), rising));
    }
    v128.store(job.losses + at, f64x2.add(half, half));
  }
}

/** The labels are two columns: the logarithms of the lower and the upper bounds. */
export function aftLosses(job: LossJob, distribution: Lifetime, scale: f64): void {
  for (let at: usize = 0; at < job.columnBytes; at += DOUBLE) {
    const bounds = f64x2(load<f64>(job.labels + at), load<f64>(job.labels + job.columnBytes + at));
    store<f64>(job.losses + at, lifetimeLoss(distribution, scale, bounds, load<f64>(job.margins + at)));
  }
}
