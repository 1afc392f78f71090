/** The leaves that have a split worth making: in the order they came or, when growing leaf-wise, a binary heap. */
import { Node } from "../search/node";
import { Grower } from "./grower";

// @inline
function splitsSooner(a: Node, b: Node): bool {
  return a.split.gain > b.split.gain || (a.split.gain == b.split.gain && a.id < b.id);
}

export function addToFrontier(grower: Grower, node: Node): void {
  const frontier = grower.frontier;
  let place = grower.frontierCount++;
  while (grower.settings.leafwise && place && splitsSooner(node, frontier[(place - 1) >> 1])) {
    frontier[place] = frontier[(place - 1) >> 1];
    place = (place - 1) >> 1;
  }
  frontier[place] = node;
}

/** Removes the leaf that gains most from the heap. */
export function takeBest(grower: Grower): Node {
  const frontier = grower.frontier;
  const best = frontier[0];
  const count = --grower.frontierCount;
  const sinking = frontier[count];
  let place = 0;
  for (let child = 1; child < count; child = 2 * place + 1) {
    if (child + 1 < count && splitsSooner(frontier[child + 1], frontier[child])) child++;
    if (splitsSooner(sinking, frontier[child])) break;
    frontier[place] = frontier[child];
    place = child;
  }
  frontier[place] = sinking;
  return best;
}
