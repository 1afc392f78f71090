/** Writes trees as the nodes of kernels/single-row.ts. */
import type { SetPlace } from "../category-sets.js";
import { CellLayout, NodeLayout } from "../generated/kernels.js";
import { LEAF, type Tree } from "../model-data.js";

const IS_SET = 1;

/** The addresses that nodes refer to. */
export interface Inputs {
  /** By column: its `Cell`. */
  readonly cells: Uint32Array;
  /** By group of category sets: its first word of bits. */
  readonly groups: readonly number[];
  /** An f64 that is always NaN. */
  readonly missing: number;
}

/**
 * Lays a tree out from the address `root` on, breadth first so that siblings are neighbours. Fills `numbers` with the
 * tree's own number for each node, and returns the depth.
 */
export function writeNodes(
  view: DataView,
  root: number,
  { feature, threshold, missingLeft, left, right, value }: Tree,
  places: ReadonlyMap<number, SetPlace> | undefined,
  inputs: Inputs,
  numbers: Int32Array,
): number {
  const { size, fields } = NodeLayout;
  let depth = 0;
  for (let index = 0, end = 1, levelEnd = 1; index < end; index++) {
    if (index === levelEnd) [depth, levelEnd] = [depth + 1, end];
    const node = numbers[index];
    const address = root + index * size;
    let input = inputs.missing;
    let link = address;
    if (feature[node] === LEAF) {
      view.setFloat64(address + fields.threshold.offset, value[node], true);
    } else {
      numbers[end++] = left[node];
      link = root + end * size;
      numbers[end++] = right[node];
      const place = places?.get(node);
      if (place) {
        view.setInt32(address + fields.threshold.offset, 1 << place.set, true);
        input = inputs.groups[place.group] + (place.set >> 5) * Int32Array.BYTES_PER_ELEMENT;
        link += IS_SET;
      } else {
        view.setFloat64(address + fields.threshold.offset, threshold[node], true);
        input =
          inputs.cells[feature[node]] + CellLayout.fields[missingLeft[node] ? "missingLeft" : "missingRight"].offset;
      }
    }
    view.setUint32(address + fields.input.offset, input, true);
    view.setUint32(address + fields.link.offset, link, true);
  }
  return depth;
}
