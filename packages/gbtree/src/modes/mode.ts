import type { BoostingContext } from "@boostwood/core";
import type { BinnedTree } from "../binned-tree.js";
import type { TreeSettings } from "../options.js";
import type { TreeBuilder } from "../tree-builder.js";

/** How rounds combine into a model. */
export interface Mode {
  /** Grows a round and brings all margins up to date. `earlier` are this run's rounds so far. */
  boost(round: number, earlier: readonly (readonly BinnedTree[])[]): Promise<BinnedTree[]>;
  /** The weight that each round's trees have now. Later rounds do not change the function that this returns. */
  weights(): (index: number) => number;
}

export type ModeFactory = (context: BoostingContext<TreeSettings>, builder: TreeBuilder) => Mode;
