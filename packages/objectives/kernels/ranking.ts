/** LambdaRank (Burges, 2010): within a group, each pair of rows with different labels pushes the better row up. */
import { first, log, pair } from "./math";
import { expQuad, quad, QuadConstants } from "./quads";
import { DOUBLE, RowJob } from "./rows";

const WORD: usize = 4;
const VECTOR: usize = 16;
/** Keeps the division by a pair's gap in score finite. */
const GAP_FLOOR: f32 = 0.01;

/** The labels are gains: the higher, the better. */
@unmanaged
export class RankingJob extends RowJob {
  groups: i32 = 0;
  groupsPerTask: i32 = 0;
  /** i32, one more than the groups. */
  groupStarts: usize = 0;
  /** f32 a rank. 0 where every pair counts the same, whatever its gains and ranks. */
  discounts: usize = 0;
  /** A `RankedGroup` a thread. */
  scratch: usize = 0;
  truncation: i32 = 0;
  sigmoid: f32 = 0;
  hessianFactor: f32 = 0;
  normalize: bool = false;
  normalizeGaps: bool = false;
}

/** One group by falling score. Each array has a word a row, and room for a last partial vector. */
@unmanaged
export class RankedGroup {
  /** A row, as its byte offset in a column of doubles. */
  order: usize = 0;
  spareOrder: usize = 0;
  scores: usize = 0;
  /** e^(sigmoid × score), so that no pair needs an exponential of its own. */
  powers: usize = 0;
  gains: usize = 0;
  gradients: usize = 0;
  hessians: usize = 0;
}

export function ranking(job: RankingJob, task: i32, thread: i32): void {
  const ranked = changetype<RankedGroup>(job.scratch + offsetof<RankedGroup>() * <usize>thread);
  const end = min((task + 1) * job.groupsPerTask, job.groups);
  for (let group = task * job.groupsPerTask; group < end; group++) {
    const start = load<u32>(job.groupStarts + WORD * <usize>group);
    const bytes = WORD * (load<u32>(job.groupStarts + WORD * <usize>(group + 1)) - start);
    if (!bytes) continue;
    const order = sortRows(job.margins, DOUBLE * start, bytes, ranked);
    gather(job, ranked, order, bytes);
    const total = pushPairs(job, ranked, bytes);
    // Below this, log2(1 + total) / total is its limit to the precision of the sums.
    const damping = total > 1e-8 ? first(log(pair(1 + total))) / total : 1.0;
    scatter(job, ranked, order, bytes, job.normalize ? damping * Math.LOG2E : 1);
  }
}

/** A stable merge sort by falling margin, without branches on the data. Returns the array that holds the result. */
function sortRows(margins: usize, firstRow: usize, bytes: usize, ranked: RankedGroup): usize {
  let from = ranked.order;
  let to = ranked.spareOrder;
  for (let at: usize = 0; at < bytes; at += WORD) store<u32>(from + at, firstRow + (at / WORD) * DOUBLE);
  for (let width = WORD; width < bytes; width *= 2) {
    for (let start: usize = 0; start < bytes; start += 2 * width) {
      merge(margins, from + start, from + min(start + width, bytes), from + min(start + 2 * width, bytes), to + start);
    }
    const merged = to;
    to = from;
    from = merged;
  }
  return from;
}

// @inline
function merge(margins: usize, left: usize, middle: usize, end: usize, to: usize): void {
  let right = middle;
  for (; left < middle && right < end; to += WORD) {
    const leftRow = load<u32>(left);
    const rightRow = load<u32>(right);
    const takesRight = <u32>(load<f64>(margins + rightRow) > load<f64>(margins + leftRow));
    store<u32>(to, leftRow + (rightRow - leftRow) * takesRight);
    right += WORD * takesRight;
    left += WORD - WORD * takesRight;
  }
  for (; left < middle; left += WORD, to += WORD) store<u32>(to, load<u32>(left));
  for (; right < end; right += WORD, to += WORD) store<u32>(to, load<u32>(right));
}

function gather(job: RankingJob, ranked: RankedGroup, order: usize, bytes: usize): void {
  const best = load<f64>(job.margins + load<u32>(order));
  const constants = changetype<QuadConstants>(job.constants);
  const worst = load<f64>(job.margins + load<u32>(order + bytes - WORD));
  // Centred for the range of float32 powers, but never at the cost of the top ranks.
  const center = max((best + worst) / 2, best - 30 / <f64>job.sigmoid);
  for (let at: usize = 0; at < bytes; at += WORD) {
    const row = load<u32>(order + at);
    store<f32>(ranked.scores + at, <f32>(load<f64>(job.margins + row) - center));
    store<f32>(ranked.gains + at, <f32>load<f64>(job.labels + row));
  }
  for (let at: usize = 0; at < bytes; at += VECTOR) {
    v128.store(ranked.powers + at, expQuad(f32x4.mul(v128.load(ranked.scores + at), quad(job.sigmoid)), constants));
    v128.store(ranked.gradients + at, quad(0));
    v128.store(ranked.hessians + at, quad(0));
  }
}

// @inline
function sumOfLanes(values: v128): f32 {
  const halves = f32x4.add(values, v128.shuffle<f64>(values, values, 1, 1));
  return f32x4.extract_lane(halves, 0) + f32x4.extract_lane(halves, 1);
}

/** Meets each top row with all the rows below it, four at a time. Returns the summed size of the gradients. */
function pushPairs(job: RankingJob, ranked: RankedGroup, bytes: usize): f64 {
  const discounts = job.discounts;
  const byGap = job.normalizeGaps && load<f32>(ranked.scores) != load<f32>(ranked.scores + bytes - WORD);
  const tops = min(WORD * <usize>job.truncation, bytes - WORD);
  let total: f64 = 0;
  for (let top: usize = 0; top < tops; top += WORD) {
    const topGain = v128.load_splat<f32>(ranked.gains + top);
    const topPower = v128.load_splat<f32>(ranked.powers + top);
    const topScore = v128.load_splat<f32>(ranked.scores + top);
    let gradient = quad(0);
    let hessian = quad(0);
    let size = quad(0);
    for (let at = (top + WORD) & ~(VECTOR - 1); at < bytes; at += VECTOR) {
      const places = i32x4.add(i32x4.splat(<i32>at), i32x4(0, 4, 8, 12));
      const isBelow = v128.and(i32x4.gt_s(places, i32x4.splat(<i32>top)), i32x4.lt_s(places, i32x4.splat(<i32>bytes)));
      const lead = f32x4.sub(topGain, v128.load(ranked.gains + at));
      let stake = discounts
        ? f32x4.mul(f32x4.abs(lead), f32x4.sub(v128.load_splat<f32>(discounts + top), v128.load(discounts + at)))
        : v128.and(f32x4.ne(lead, quad(0)), quad(1));
      if (byGap)
        stake = f32x4.div(stake, f32x4.add(f32x4.sub(topScore, v128.load(ranked.scores + at)), quad(GAP_FLOOR)));
      stake = v128.and(stake, isBelow);

      const power = v128.load(ranked.powers + at);
      const inverse = f32x4.div(quad(1), f32x4.add(topPower, power));
      const topWins = f32x4.mul(topPower, inverse);
      const topLoses = f32x4.mul(power, inverse);
      const push = f32x4.mul(stake, v128.bitselect(f32x4.neg(topLoses), topWins, f32x4.gt(lead, quad(0))));
      const curvature = f32x4.mul(stake, f32x4.mul(topWins, topLoses));
      gradient = f32x4.add(gradient, push);
      hessian = f32x4.add(hessian, curvature);
      size = f32x4.add(size, f32x4.abs(push));
      v128.store(ranked.gradients + at, f32x4.sub(v128.load(ranked.gradients + at), push));
      v128.store(ranked.hessians + at, f32x4.add(v128.load(ranked.hessians + at), curvature));
    }
    store<f32>(ranked.gradients + top, load<f32>(ranked.gradients + top) + sumOfLanes(gradient));
    store<f32>(ranked.hessians + top, load<f32>(ranked.hessians + top) + sumOfLanes(hessian));
    total += sumOfLanes(size);
  }
  return 2 * total * job.sigmoid;
}

function scatter(job: RankingJob, ranked: RankedGroup, order: usize, bytes: usize, factor: f64): void {
  const gradientFactor = factor * job.sigmoid;
  const hessianFactor = gradientFactor * job.sigmoid * job.hessianFactor;
  for (let at: usize = 0; at < bytes; at += WORD) {
    const row = load<u32>(order + at);
    const weight = job.weights ? load<f64>(job.weights + row) : 1.0;
    store<f64>(job.gradients + row, load<f32>(ranked.gradients + at) * gradientFactor * weight);
    store<f64>(job.hessians + row, load<f32>(ranked.hessians + at) * hessianFactor * weight);
  }
}
