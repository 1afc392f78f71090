import { Feature, FeatureBlock } from "../matrix";
import { Histogram, noSums, sumBins } from "../sums";
import { derive, mix, Purpose, randomNormal } from "../support/random";
import { describeCategorical, searchCategorical } from "./categorical";
import { Node, outranks, Split } from "./node";
import { describeNumeric, searchNumeric } from "./numeric";
import { Rules } from "./rules";
import { Search, SLACK, unsplitScore } from "./search";

/** A gain this small beside the node's own score is rounding error. */
const LEAST_RELATIVE_GAIN: f64 = 4e-15;

export function beginSearch(search: Search, rules: Rules, node: Node, best: Split, treeSeed: u32): void {
  search.rules = rules;
  search.node = node;
  search.best = best;
  search.nodeScore = unsplitScore(rules, node);
  search.minScore = search.nodeScore + max(rules.minGain, abs(search.nodeScore) * LEAST_RELATIVE_GAIN);
  search.thresholdSeed = derive(treeSeed, Purpose.Threshold, node.id);
  search.noiseSeed = derive(treeSeed, Purpose.Noise, node.id);
  best.feature = -1;
  best.merit = -Infinity;
}

/** A little less than the score with which a feature would tie with the best so far. */
// @inline
function scoreToBeat(search: Search, noise: f64): f64 {
  let tying = search.best.merit;
  if (search.rules.noise > 0) {
    const root = max(tying - noise, 0);
    tying = search.nodeScore + root * root * (1 - 1e-9);
  }
  tying -= abs(tying) * (1 - SLACK);
  return tying > search.minScore ? tying : search.minScore;
}

function searchFeature(search: Search, feature: Feature, bins: Histogram): void {
  const rules = search.rules;
  if (feature.impliedBin >= 0) {
    const others = i64x2.sub(sumBins(bins, feature.slots), bins[feature.impliedBin]);
    if (!v128.any_true(others)) return;
    bins[feature.impliedBin] = i64x2.sub(search.node.sums, others);
  }
  const noise = rules.noise > 0 ? rules.noise * randomNormal(mix(search.noiseSeed, feature.index)) : 0;
  search.feature = feature;
  search.candidate = -1;
  search.score = scoreToBeat(search, noise);
  search.l2 = rules.l2;
  search.minRows = rules.settings.minSamplesLeaf;

  const binCount = feature.column.valueBins;
  const missing = feature.slots > binCount ? bins[binCount] : noSums();
  if (feature.categorical) searchCategorical(search, bins, binCount, missing);
  else searchNumeric(search, bins, binCount, missing);
  if (search.candidate < 0) return;

  const gain = search.score - search.nodeScore;
  const merit = rules.noise > 0 ? sqrt(gain) + noise : search.score;
  const best = search.best;
  if (!outranks(merit, feature.index, best)) return;
  best.merit = merit;
  best.gain = gain;
  best.feature = feature.index;
  best.left = search.left;
  best.l2 = search.l2;
  if (feature.categorical) describeCategorical(search, binCount, best);
  else describeNumeric(search, bins, binCount, missing, best);
}

export function searchBlock(search: Search, block: FeatureBlock, histogram: Histogram): void {
  for (let index = 0; index < block.featureCount; index++) {
    const feature = block.features[index];
    if (search.allowed[feature.index]) searchFeature(search, feature, histogram.from(feature.firstSlot));
  }
}
