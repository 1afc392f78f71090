import { countOf, gradientOf, hessianOf, Sums } from "../sums";

/** The user's limits and penalties, which hold for the whole run. */
@unmanaged
export class Settings {
  l1: f64;
  l2: f64;
  minChildWeight: f64;
  minGain: f64;
  maxDeltaStep: f64;
  pathSmoothing: f64;
  categorySmoothing: f64;
  categoryL2: f64;
  splitNoise: f64;
  colsampleByTree: f64;
  colsampleByLevel: f64;
  colsampleByNode: f64;
  seed: u32;
  maxDepth: i32;
  maxLeaves: i32;
  minSamplesLeaf: i32;
  maxOneHot: i32;
  maxSplitCategories: i32;
  minSamplesCategorySplit: i32;
  /** The length of a feature's `groups`, and 0 without interaction constraints. */
  groupWords: i32;
  leafwise: bool;
  extraTrees: bool;
  /** Whether anything but L2 keeps a leaf from its Newton step. */
  constrained: bool;
}

/** The same penalties in the integer units of one tree's sums. */
@unmanaged
export class Rules {
  /** Units in a gradient of 1, and in a hessian of 1. Both are powers of two. */
  gradientScale: f64;
  hessianScale: f64;
  l1: f64;
  l2: f64;
  minHessian: f64;
  minGain: f64;
  maxStep: f64;
  categorySmoothing: f64;
  categoryL2: f64;
  /** The spread of the noise on the square root of a gain. */
  noise: f64;
  settings: Settings;
  countBits: i32;

  /** What a leaf value of 1 is in the user's units. */
  @inline
  get valueUnit(): f64 {
    return this.hessianScale / this.gradientScale;
  }

  @inline
  get gainUnit(): f64 {
    return this.valueUnit / this.gradientScale;
  }
}

export function scaleRules(rules: Rules, gradientScale: f64, hessianScale: f64): void {
  const settings = rules.settings;
  rules.gradientScale = gradientScale;
  rules.hessianScale = hessianScale;
  rules.l1 = settings.l1 * gradientScale;
  // Half a unit keeps leaves finite where hessians round to nothing.
  rules.l2 = max(settings.l2 * hessianScale, 0.5);
  rules.minHessian = settings.minChildWeight * hessianScale;
  rules.minGain = settings.minGain / rules.gainUnit;
  rules.maxStep = settings.maxDeltaStep > 0 ? settings.maxDeltaStep / rules.valueUnit : Infinity;
  rules.categorySmoothing = max(settings.categorySmoothing * hessianScale, 0.5);
  rules.categoryL2 = settings.categoryL2 * hessianScale;
}

/** The Newton step of some rows, shrunk by L1, clipped, and smoothed toward the value of the node that they are in. */
export function stepOf(rules: Rules, sums: Sums, l2: f64, nodeValue: f64): f64 {
  const gradient = gradientOf(sums);
  const shrunk = copysign(max(abs(gradient) - rules.l1, 0), gradient);
  const step = min(max(-shrunk / (hessianOf(sums, rules.countBits) + l2), -rules.maxStep), rules.maxStep);
  const smoothing = rules.settings.pathSmoothing;
  if (smoothing == 0 || isNaN(nodeValue)) return step;
  const rows = countOf(sums, rules.countBits) as f64;
  return (step * rows + nodeValue * smoothing) / (rows + smoothing);
}

/** Twice the fall in the penalised loss when some rows get this value. Never above `gradient² / (hessian + l2)`. */
export function scoreAt(rules: Rules, sums: Sums, l2: f64, value: f64): f64 {
  const curvature = hessianOf(sums, rules.countBits) + l2;
  return -(2 * gradientOf(sums) * value + curvature * value * value + 2 * rules.l1 * abs(value));
}
