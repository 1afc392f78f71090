import type { Booster, BoosterRun, BoostingContext, Learned } from "@boostwood/core";
import { toModelTree, type BinnedTree } from "./binned-tree.js";
import { binColumns } from "./binning/bin-columns.js";
import { binDataset } from "./binning/index.js";
import { checkTreeSettings } from "./check.js";
import { buildMatrix } from "./matrix.js";
import { boost } from "./modes/boost.js";
import { dart } from "./modes/dart.js";
import { forest } from "./modes/forest.js";
import { treeOptions, type TreeSettings } from "./options.js";
import { rowSet, type RowSet } from "./row-set.js";
import { TreeBuilder } from "./tree-builder.js";

const MODES = { boost, dart, forest };

async function start(context: BoostingContext<TreeSettings>): Promise<BoosterRun> {
  const { workspace, dataset, settings } = context;
  const binned = await binDataset(workspace, dataset, settings);
  const { bins } = binned;
  const validation: RowSet[] = [];
  for (const set of context.validation) {
    validation.push(
      rowSet(workspace, set, await binColumns(workspace, set.dataset.features, bins), settings.linearLeaves),
    );
  }
  const training = rowSet(workspace, context, binned, settings.linearLeaves);
  const builder = new TreeBuilder(context, await buildMatrix(workspace, binned, settings), training, validation);
  const mode = MODES[settings.mode](context, builder);
  const rounds: BinnedTree[][] = [];

  return {
    async boost(round) {
      rounds.push(await mode.boost(round, rounds));
    },
    checkpoint() {
      const { length } = rounds;
      const weightOf = mode.weights();
      return (): Learned => {
        const kept = rounds.slice(0, length);
        return {
          trees: kept.flatMap((trees, index) => trees.map((tree) => toModelTree(tree, bins, weightOf(index)))),
          roundEnds: kept.map((trees, index) => (index + 1) * trees.length),
          ...(settings.mode === "forest" && { averaged: true }),
        };
      };
    },
  };
}

/** Gradient-boosted trees, grown on histograms. */
export const gbtree: Booster<typeof treeOptions> = {
  name: "gbtree",
  options: treeOptions,
  check: checkTreeSettings,
  start,
};
