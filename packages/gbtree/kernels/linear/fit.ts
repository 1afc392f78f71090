/** Fits a ridge regression in each leaf, on the numeric features that its branch splits on. */
import { Grower } from "../growth/grower";
import { Node } from "../search/node";
import { sumLanes } from "../sums";
import { Span, Structs } from "../support/span";
import { LinearLeaf, MAX_TERMS } from "./leaf";

/**
 * Each slope is penalised as if this many typical rows, with nothing to gain from it, stood at the far edge of the
 * leaf. That barely touches a leaf which its rows fill, and flattens one that reaches out to distant outliers.
 */
const EDGE_ROWS = 4;
/** The rows gathered at a time. */
const BLOCK_ROWS = 256;
/** A row of the normal equations: the constant, the terms, then the right side. */
const RIGHT_SIDE = MAX_TERMS + 1;
const EQUATION_WIDTH = RIGHT_SIDE + 1;

/** The values of one feature that can reach a node. */
@unmanaged
export class Extent {
  low: f64;
  high: f64;
}

/** One thread's. */
@unmanaged
export class FitScratch {
  extents: Structs<Extent>;
  /** By term: what is taken from its values, so that their sums keep their digits. */
  origins: Span<f64>;
  equations: Span<f64>;
  /** Blocks of rows: gradients, hessians, one unknown's values times the hessians, then each term's values. */
  gradients: Span<f64>;
  hessians: Span<f64>;
  weighted: Span<f64>;
  values: Span<f64>;
}

export function fitBlockRows(): i32 {
  return BLOCK_ROWS;
}

@unmanaged
export class FitJob {
  linearL2: f64;
  grower: Grower;
  /** By feature. `columns` holds raw values. */
  columns: Span<Span<f64>>;
  cuts: Span<Span<f64>>;
  extents: Structs<Extent>;
  scratch: Span<FitScratch>;
}

function extentIn(job: FitJob, leaf: Node, feature: i32, extent: Extent): void {
  extent.low = job.extents[feature].low;
  extent.high = job.extents[feature].high;
  for (let node = leaf; node.depth; node = node.parent) {
    const split = job.grower.tree.nodes[node.parent.id];
    if (split.feature != feature) continue;
    const threshold = job.cuts[feature][split.bin];
    if (node.id == split.left) extent.high = min(extent.high, threshold);
    else extent.low = max(extent.low, threshold);
  }
}

function chooseTerms(job: FitJob, node: Node, leaf: LinearLeaf, extents: Structs<Extent>): void {
  leaf.termCount = 0;
  for (let below = node; below.depth && leaf.termCount < MAX_TERMS; below = below.parent) {
    const feature = below.parent.split.feature;
    let isNew = !job.grower.matrix.features[feature].categorical;
    for (let place = 0; place < leaf.termCount; place++) isNew = isNew && leaf.terms[place].feature != feature;
    if (!isNew) continue;
    const extent = extents[leaf.termCount];
    extentIn(job, node, feature, extent);
    if (extent.high > extent.low && isFinite(extent.high - extent.low)) leaf.terms[leaf.termCount++].feature = feature;
  }
}

/** Fills the scratch blocks, up to an even length. A row that misses a term gets no weight. */
function gather(job: FitJob, leaf: LinearLeaf, rows: Span<i32>, count: i32, scratch: FitScratch): void {
  const grower = job.grower;
  const gradients = scratch.gradients;
  const hessians = scratch.hessians;
  for (let index = 0; index < count; index++) {
    const row = rows[index];
    const factor = grower.factors.exists ? (grower.factors[row] as f64) : 1;
    gradients[index] = grower.gradients[row] * factor;
    hessians[index] = grower.hessians[row] * factor;
  }
  if (count & 1) gradients[count] = hessians[count] = 0;
  for (let place = 0; place < leaf.termCount; place++) {
    const column = job.columns[leaf.terms[place].feature];
    const values = scratch.values.from(place * BLOCK_ROWS);
    let origin = scratch.origins[place];
    for (let index = 0; isNaN(origin) && index < count; index++) scratch.origins[place] = origin = column[rows[index]];
    for (let index = 0; index < count; index++) {
      const value = column[rows[index]] - origin;
      values[index] = value;
      if (isNaN(value)) values[index] = gradients[index] = hessians[index] = 0;
    }
    if (count & 1) values[count] = 0;
  }
}

function sum(values: Span<f64>, count: i32): f64 {
  let total = f64x2.splat(0);
  for (let index = 0; index < count; index += 2) total = f64x2.add(total, v128.load(values.at(index)));
  return sumLanes(total);
}

function dot(a: Span<f64>, b: Span<f64>, count: i32): f64 {
  let total = f64x2.splat(0);
  for (let index = 0; index < count; index += 2) {
    total = f64x2.add(total, f64x2.mul(v128.load(a.at(index)), v128.load(b.at(index))));
  }
  return sumLanes(total);
}

// @inline
function equation(scratch: FitScratch, unknown: i32): Span<f64> {
  return scratch.equations.from(unknown * EQUATION_WIDTH);
}

// @inline
function addTo(row: Span<f64>, column: i32, value: f64): void {
  row[column] = row[column] + value;
}

/** Adds the gathered rows to the lower half of the equations. */
function addEquations(scratch: FitScratch, terms: i32, count: i32): void {
  const weighted = scratch.weighted;
  addTo(equation(scratch, 0), 0, sum(scratch.hessians, count));
  addTo(equation(scratch, 0), RIGHT_SIDE, -sum(scratch.gradients, count));
  for (let term = 0; term < terms; term++) {
    const values = scratch.values.from(term * BLOCK_ROWS);
    for (let index = 0; index < count; index += 2) {
      v128.store(weighted.at(index), f64x2.mul(v128.load(values.at(index)), v128.load(scratch.hessians.at(index))));
    }
    const row = equation(scratch, term + 1);
    addTo(row, 0, sum(weighted, count));
    for (let other = 0; other <= term; other++)
      addTo(row, other + 1, dot(weighted, scratch.values.from(other * BLOCK_ROWS), count));
    addTo(row, RIGHT_SIDE, -dot(values, scratch.gradients, count));
  }
}

/** Gauss–Jordan elimination, which needs no pivoting on a positive definite system. */
function solve(scratch: FitScratch, unknowns: i32): void {
  for (let row = 0; row < unknowns; row++) {
    for (let column = row + 1; column < unknowns; column++)
      equation(scratch, row)[column] = equation(scratch, column)[row];
  }
  for (let pivot = 0; pivot < unknowns; pivot++) {
    const source = equation(scratch, pivot);
    for (let row = 0; row < unknowns; row++) {
      if (row == pivot) continue;
      const target = equation(scratch, row);
      const factor = target[pivot] / source[pivot];
      for (let column = pivot; column < unknowns; column++) addTo(target, column, -factor * source[column]);
      addTo(target, RIGHT_SIDE, -factor * source[RIGHT_SIDE]);
    }
  }
}

/** Task `id` fits that node, if it is a leaf with more rows than terms. Its rows must have been gathered. */
export function fitLinearLeaf(job: FitJob, id: i32, thread: i32): void {
  const grower = job.grower;
  const node = grower.nodes[id];
  const leaf = grower.tree.linearLeaves[id];
  const scratch = job.scratch[thread];
  chooseTerms(job, node, leaf, scratch.extents);
  const terms = leaf.termCount;
  if (grower.tree.nodes[id].left || node.count <= terms) leaf.termCount = 0;
  if (!leaf.termCount) return;

  for (let index = 0; index < (terms + 1) * EQUATION_WIDTH; index++) scratch.equations[index] = 0;
  for (let term = 0; term < terms; term++) scratch.origins[term] = NaN;
  for (let done = 0; done < node.count; done += BLOCK_ROWS) {
    const count = min(BLOCK_ROWS, node.count - done);
    gather(job, leaf, node.leafRows.from(done), count, scratch);
    addEquations(scratch, terms, count);
  }

  // The leaf's value at the terms' means stays the ordinary Newton step.
  const l2 = grower.settings.l2;
  const hessian = equation(scratch, 0)[0];
  let constant = equation(scratch, 0)[RIGHT_SIDE] / (hessian + l2);
  for (let term = 0; term < terms; term++) {
    const mean = scratch.origins[term] + equation(scratch, term + 1)[0] / hessian;
    const reach = max(scratch.extents[term].high - mean, mean - scratch.extents[term].low);
    addTo(
      equation(scratch, term + 1),
      term + 1,
      job.linearL2 + EDGE_ROWS * (hessian / node.count + l2 / 4) * reach * reach,
    );
    scratch.origins[term] = mean;
  }
  solve(scratch, terms + 1);
  for (let term = 0; term < terms; term++) {
    const row = equation(scratch, term + 1);
    leaf.terms[term].slope = row[RIGHT_SIDE] / row[term + 1];
    constant -= leaf.terms[term].slope * scratch.origins[term];
  }
  leaf.constant = constant;
  if (!isFinite(constant)) leaf.termCount = 0;
}
