/** Which features a tree or a node may split on: column sampling and interaction constraints. */
import { Feature, Matrix } from "../matrix";
import { derive, mix, Purpose, randomBelow } from "../support/random";
import { Span } from "../support/span";
import { Node } from "./node";
import { Settings } from "./rules";

/** Keeps an exact share of the allowed features, and at least one. */
function thin(allowed: Span<bool>, features: i32, share: f64, seed: u32): void {
  if (share == 1) return;
  let candidates = 0;
  for (let index = 0; index < features; index++) candidates += i32(allowed[index]);
  let wanted = max(1, (share * candidates + 0.5) as i32);
  for (let index = 0; index < features; index++) {
    const wasAllowed = i32(allowed[index]);
    const kept = wasAllowed & i32(randomBelow(mix(seed, index), candidates) < wanted);
    allowed[index] = kept != 0;
    candidates -= wasAllowed;
    wanted -= kept;
  }
}

/** Whether one interaction group holds the feature and all that the node's branch has split on. */
function mayJoinBranch(matrix: Matrix, feature: Feature, node: Node, groupWords: i32): bool {
  let alone = true;
  for (let below = node; below.depth; below = below.parent)
    alone = alone && below.parent.split.feature == feature.index;
  if (alone) return true;
  for (let word = 0; word < groupWords; word++) {
    let shared = feature.groups[word];
    for (let below = node; below.depth && shared; below = below.parent) {
      shared &= matrix.features[below.parent.split.feature].groups[word];
    }
    if (shared) return true;
  }
  return false;
}

export function chooseTreeFeatures(allowed: Span<bool>, matrix: Matrix, settings: Settings, treeSeed: u32): void {
  for (let index = 0; index < matrix.featureCount; index++) allowed[index] = matrix.features[index].slots > 0;
  thin(allowed, matrix.featureCount, settings.colsampleByTree, derive(treeSeed, Purpose.TreeColumns, 0));
}

/** Narrows a copy of the tree's features down to the node's. */
export function narrowToNode(allowed: Span<bool>, matrix: Matrix, settings: Settings, treeSeed: u32, node: Node): void {
  const features = matrix.featureCount;
  thin(allowed, features, settings.colsampleByLevel, derive(treeSeed, Purpose.LevelColumns, node.depth));
  for (let index = 0; settings.groupWords && index < features; index++) {
    allowed[index] = allowed[index] && mayJoinBranch(matrix, matrix.features[index], node, settings.groupWords);
  }
  thin(allowed, features, settings.colsampleByNode, derive(treeSeed, Purpose.NodeColumns, node.id));
}
