/** Fits a ridge regression in each leaf, on the numeric features that its branch splits on. */
import type { BoostingContext } from "@boostwood/core";
import { LEAF, type LinearLeaf, type Tree } from "@boostwood/model";
import type { TreeSettings } from "../options.js";
import type { GrownLeaf } from "./grown-leaves.js";
import { numericColumn, type NumericColumn } from "./numeric-columns.js";

/** The values of one feature that can reach a leaf. */
interface Extent {
  low: number;
  high: number;
}

/** The splits nearest to the leaf count. The fit's cost grows with the square of this. */
const MAX_TERMS = 12;
/**
 * Each slope is penalised as if this many typical rows, with nothing to gain from it, stood at the far edge of the
 * leaf. That barely touches a leaf which its rows fill, and flattens one that reaches out to distant outliers.
 */
const EDGE_ROWS = 4;

/** Solves a positive definite system in place by Gaussian elimination. The right side is its last column. */
function solve(system: Float64Array[]): Float64Array {
  const size = system.length;
  for (let pivot = 0; pivot < size; pivot++) {
    for (let row = 0; row < size; row++) {
      const factor = row === pivot ? 0 : system[row][pivot] / system[pivot][pivot];
      for (let column = pivot; column <= size; column++) system[row][column] -= factor * system[pivot][column];
    }
  }
  return Float64Array.from(system, (equation, row) => equation[size] / equation[row]);
}

function dot(a: Float64Array, b: Float64Array, count: number): number {
  let [even, odd] = [0, 0];
  for (let index = 1; index < count; index += 2) {
    even += a[index - 1] * b[index - 1];
    odd += a[index] * b[index];
  }
  return even + odd + (count % 2 ? a[count - 1] * b[count - 1] : 0);
}

export class LinearFitter {
  private readonly extents = new Map<number, Extent>();
  /** Scratch: a leaf's gradients, its hessians, one weighted term, and then each term's values. */
  private readonly buffers: Float64Array[] = [];

  constructor(private readonly context: BoostingContext<TreeSettings>) {}

  /** `factors` are the sample's, by row. A leaf that is left out stays constant. */
  fit(tree: Tree, leaves: readonly GrownLeaf[], factors?: Float32Array): Map<number, LinearLeaf> {
    const parents = new Int32Array(tree.feature.length);
    tree.feature.forEach((feature, node) => {
      if (feature !== LEAF) parents[tree.left[node]] = parents[tree.right[node]] = node;
    });
    const fitted = new Map<number, LinearLeaf>();
    for (const { node, rows } of leaves) {
      const leaf = this.fitLeaf(tree.output, rows, this.branchExtents(tree, parents, node), factors);
      if (leaf) fitted.set(node, leaf);
    }
    return fitted;
  }

  private buffer(index: number): Float64Array {
    return (this.buffers[index] ??= new Float64Array(this.context.targets.rows));
  }

  private column(feature: number): NumericColumn {
    return numericColumn(this.context.dataset.features, feature);
  }

  private wholeExtent(feature: number): Extent {
    let extent = this.extents.get(feature);
    if (!extent) {
      const { values, offset, stride } = this.column(feature);
      extent = { low: Infinity, high: -Infinity };
      for (let row = 0; row < this.context.targets.rows; row++) {
        const value = values[offset + row * stride];
        if (value < extent.low) extent.low = value;
        if (value > extent.high) extent.high = value;
      }
      this.extents.set(feature, extent);
    }
    return extent;
  }

  private branchExtents(tree: Tree, parents: Int32Array, leaf: number): [number, Extent][] {
    const extents = new Map<number, Extent>();
    for (let node = leaf; node !== 0; node = parents[node]) {
      const parent = parents[node];
      if (tree.categories?.has(parent)) continue;
      const feature = tree.feature[parent];
      const extent = extents.get(feature) ?? { ...this.wholeExtent(feature) };
      if (node === tree.left[parent]) extent.high = Math.min(extent.high, tree.threshold[parent]);
      else extent.low = Math.max(extent.low, tree.threshold[parent]);
      extents.set(feature, extent);
    }
    return [...extents].filter(([, { low, high }]) => high > low && Number.isFinite(high - low)).slice(0, MAX_TERMS);
  }

  /** Fills the buffers with the leaf's rows. A row that misses a term gets no weight, since it takes the constant. */
  private gather(
    output: number,
    rows: Int32Array,
    terms: readonly [number, Extent][],
    factors?: Float32Array,
  ): Float64Array[] {
    const first = output * this.context.targets.rows;
    const [allGradients, allHessians] = [this.context.gradients.values, this.context.hessians.values];
    const [gradients, hessians] = [this.buffer(0), this.buffer(1)];
    for (let index = 0; index < rows.length; index++) {
      const factor = factors ? factors[rows[index]] : 1;
      gradients[index] = allGradients[first + rows[index]] * factor;
      hessians[index] = allHessians[first + rows[index]] * factor;
    }
    return terms.map(([feature], term) => {
      const { values, offset, stride } = this.column(feature);
      const target = this.buffer(3 + term);
      for (let index = 0; index < rows.length; index++) {
        target[index] = values[offset + rows[index] * stride];
        if (Number.isNaN(target[index])) target[index] = gradients[index] = hessians[index] = 0;
      }
      return target;
    });
  }

  private fitLeaf(
    output: number,
    rows: Int32Array,
    terms: readonly [number, Extent][],
    factors?: Float32Array,
  ): LinearLeaf | undefined {
    const count = rows.length;
    if (terms.length === 0 || count <= terms.length) return undefined;
    const { l2, linearL2 } = this.context.settings;
    const values = this.gather(output, rows, terms, factors);
    const [gradients, hessians, weighted] = [this.buffer(0), this.buffer(1), this.buffer(2)];
    let [gradient, hessian] = [0, 0];
    for (let index = 0; index < count; index++) {
      gradient += gradients[index];
      hessian += hessians[index];
    }

    // Centred terms are independent of the constant, which stays the ordinary Newton step.
    const means = values.map((term) => dot(term, hessians, count) / hessian);
    const system = terms.map(() => new Float64Array(terms.length + 1));
    values.forEach((term, row) => {
      const mean = means[row];
      for (let index = 0; index < count; index++) weighted[index] = (term[index] -= mean) * hessians[index];
      for (let other = 0; other <= row; other++)
        system[row][other] = system[other][row] = dot(weighted, values[other], count);
      const { low, high } = terms[row][1];
      system[row][row] += linearL2 + EDGE_ROWS * (hessian / count + l2 / 4) * Math.max(high - mean, mean - low) ** 2;
      system[row][terms.length] = -dot(term, gradients, count);
    });
    const coefficients = solve(system);
    const constant = coefficients.reduce((rest, slope, term) => rest - slope * means[term], -gradient / (hessian + l2));
    if (!Number.isFinite(constant)) return undefined;
    return { constant, coefficients, features: Int32Array.from(terms, ([feature]) => feature) };
  }
}
