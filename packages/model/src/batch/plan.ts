import type { CategorySets } from "../category-sets.js";
import { ChannelLayout, SlicedTreeLayout, type JobLayout } from "../generated/kernels.js";
import type { ModelData } from "../model-data.js";
import { addChannels } from "./channels.js";
import { BLOCK_ROWS, CACHE_LINE, Image, pack, roundUp, type Fields } from "./image.js";
import { addTree } from "./slice-tree.js";

/** A forest laid out for the batch kernel, as kernels/layout.ts describes. */
export interface Plan {
  readonly bytes: Uint8Array;
  /** The fields of a job that depend only on the model. */
  readonly job: Fields<typeof JobLayout> & { readonly scratchBytes: number; readonly outputs: number };
  /** The columns that the kernel reads. */
  readonly columns: Int32Array;
}

export function createPlan({ trees, intercept }: ModelData, sets: CategorySets, columns: Int32Array): Plan {
  const image = new Image();
  const { channels, conditionOf } = addChannels(image, trees, sets);
  const channelsOffset = image.append(pack(ChannelLayout, channels));
  const channelOfColumn = new Uint32Array((channels.at(-1)?.column ?? -1) + 1);
  channels.forEach(({ column }, index) => (channelOfColumn[column] ||= channelsOffset + index * ChannelLayout.size));
  const sliced = trees.map((tree, index) => addTree(image, tree, (node) => conditionOf(index, node)));

  const job = {
    channels: channelsOffset,
    channelCount: channels.length,
    channelOfColumn: image.append(channelOfColumn),
    columnCount: channelOfColumn.length,
    trees: image.append(pack(SlicedTreeLayout, sliced)),
    intercept: image.append(intercept),
    outputs: intercept.length,
    sums: image.reserveScratch(intercept.length * BLOCK_ROWS * Float64Array.BYTES_PER_ELEMENT),
    scratchBytes: roundUp(image.scratchBytes, CACHE_LINE),
  };
  return { bytes: image.join(), job, columns };
}
