import { Feature } from "../matrix";
import { countOf, gradientOf, hessianOf, Sums } from "../sums";
import { Span } from "../support/span";
import { Node, Split } from "./node";
import { Rules, scoreAt, stepOf } from "./rules";

/** Far more than the rounding error of a score, so that no shortcut ever drops the best split. */
export const SLACK: f64 = 1 - 1e-13;

/** One thread's search of one node, a feature at a time. */
@unmanaged
export class Search {
  /** The left side of the feature's best candidate. */
  left: Sums;
  /** The score of that candidate or, while there is none, the score to beat. */
  score: f64;
  nodeScore: f64;
  /** The score that any split must exceed. */
  minScore: f64;
  l2: f64;
  /** Tells the feature's candidates apart and breaks their ties: the lowest wins. -1 while there is none. */
  candidate: i32;
  minRows: i32;
  rules: Rules;
  node: Node;
  feature: Feature;
  best: Split;
  /** Seeds this node's random thresholds and noise. */
  thresholdSeed: u32;
  noiseSeed: u32;
  /** By feature: whether this node may split on it. */
  allowed: Span<bool>;
  /** Scratch, by group of bins. */
  groupStarts: Span<Sums>;
  groupBoxes: Span<v128>;
  groupBounds: Span<f32>;
  /** Scratch, by bin. */
  categoryKeys: Span<i64>;
  /** How many of those hold a category of the current feature. */
  ranked: i32;
}

// @inline
function plainScore(rules: Rules, sums: Sums, l2: f64): f64 {
  const gradient = gradientOf(sums);
  return (gradient * gradient) / (hessianOf(sums, rules.countBits) + l2);
}

// @inline
export function childValue(rules: Rules, node: Node, sums: Sums, l2: f64): f64 {
  return node.clamp(stepOf(rules, sums, l2, node.value));
}

export function unsplitScore(rules: Rules, node: Node): f64 {
  if (!rules.settings.constrained) return plainScore(rules, node.sums, rules.l2);
  return scoreAt(rules, node.sums, rules.l2, childValue(rules, node, node.sums, rules.l2));
}

/** Scores a candidate under every rule, and keeps it if it is the feature's best. */
export function consider(search: Search, left: Sums, candidate: i32): void {
  const rules = search.rules;
  const countBits = rules.countBits;
  const right = i64x2.sub(search.node.sums, left);
  if (countOf(left, countBits) < search.minRows || countOf(right, countBits) < search.minRows) return;
  if (hessianOf(left, countBits) < rules.minHessian || hessianOf(right, countBits) < rules.minHessian) return;

  const l2 = search.l2;
  let score: f64;
  if (rules.settings.constrained) {
    const leftValue = childValue(rules, search.node, left, l2);
    const rightValue = childValue(rules, search.node, right, l2);
    if ((rightValue - leftValue) * search.feature.monotone < 0) return;
    score = scoreAt(rules, left, l2, leftValue) + scoreAt(rules, right, l2, rightValue);
  } else {
    score = plainScore(rules, left, l2) + plainScore(rules, right, l2);
  }
  if (score > search.score || (score == search.score && candidate < search.candidate)) {
    search.score = score;
    search.left = left;
    search.candidate = candidate;
  }
}

/** A candidate's number: its place in the feature's order of candidates, and the side for missing values. */
// @inline
export function candidateAt(place: i32, missingLeft: i32): i32 {
  return (place << 1) | missingLeft;
}

// @inline
export function placeOf(candidate: i32): i32 {
  return candidate >> 1;
}

// @inline
export function sendsMissingLeft(candidate: i32): i32 {
  return candidate & 1;
}

/** A quick test that most candidates fail: no rule raises a score above the plain one. */
// @inline
function mayWin(search: Search, left: Sums): bool {
  const right = i64x2.sub(search.node.sums, left);
  return plainScore(search.rules, left, search.l2) + plainScore(search.rules, right, search.l2) >= search.score * SLACK;
}

/** Considers a left side without the node's missing values and, if it has any, with them. */
// @inline
export function considerBothWays(search: Search, left: Sums, missing: Sums, place: i32): void {
  if (mayWin(search, left)) consider(search, left, candidateAt(place, 0));
  const withMissing = i64x2.add(left, missing);
  if (v128.any_true(missing) && mayWin(search, withMissing)) consider(search, withMissing, candidateAt(place, 1));
}
