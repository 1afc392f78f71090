import { describe } from "./cells.js";
import type { ModelData } from "./model-data.js";
import { scaleTree } from "./scale-tree.js";

/** How many trees the first `rounds` rounds have. */
export function treesOfRounds({ trees, roundEnds, linear }: ModelData, rounds: number | undefined): number {
  const total = roundEnds.length;
  if (rounds === undefined) return trees.length;
  if (linear && trees.length === 0) {
    throw new RangeError('"rounds" does not apply to a linear model, which keeps only its final weights.');
  }
  if (!Number.isInteger(rounds) || rounds < 0 || rounds > total) {
    throw new RangeError(`"rounds" must be a whole number from 0 to ${total}, not ${describe(rounds)}.`);
  }
  return roundEnds[rounds - 1] ?? 0;
}

/** The model of the first `rounds` rounds. A forest's trees are scaled up, to average over those alone. */
export function firstRounds(data: ModelData, rounds: number | undefined): ModelData {
  const count = treesOfRounds(data, rounds);
  if (rounds === undefined || rounds === data.roundEnds.length) return data;
  const kept = { ...data, trees: data.trees.slice(0, count), roundEnds: data.roundEnds.slice(0, rounds) };
  if (!data.averaged) return kept;
  return { ...kept, trees: kept.trees.map((tree) => scaleTree(tree, data.roundEnds.length / rounds)) };
}
