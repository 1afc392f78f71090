/** DART: each round fits the gradients of a model without some earlier rounds (Rashmi and Gilad-Bachrach, 2015). */
import { kernelModule } from "../generated/kernels.js";
import type { TreeSettings } from "../options.js";
import type { ModeFactory } from "./mode.js";

function chooseDropped(weights: readonly number[], settings: TreeSettings, random: () => number): number[] {
  const { skipDrop, dropRate, maxDrop, dropSelection, dropAtLeastOne } = settings;
  if (weights.length === 0 || random() < skipDrop) return [];
  const limit = maxDrop || Infinity;
  const chance = Math.min(dropRate, limit / weights.length);
  const meanWeight = weights.reduce((total, weight) => total + weight, 0) / weights.length;
  const dropped = [...weights.keys()].filter(
    (index) => random() < chance * (dropSelection === "weighted" ? weights[index] / meanWeight : 1),
  );
  if (dropped.length === 0 && dropAtLeastOne) dropped.push(Math.floor(random() * weights.length));
  return dropped.slice(0, limit);
}

/** The new round's weight, and the factor on the weights of those dropped. */
function rescaling(dropped: number, { learningRate, dropScaling }: TreeSettings): { weight: number; kept: number } {
  if (dropped === 0) return { weight: learningRate, kept: 1 };
  const old = dropScaling === "forest" ? 1 : dropped;
  const total = old + (dropScaling === "average" ? 1 : learningRate);
  return { weight: learningRate / total, kept: old / total };
}

export const dart: ModeFactory = (context, builder) => {
  const { settings, seed, workspace } = context;
  const { dropoutFraction } = workspace.load(kernelModule);
  const weights: number[] = [];
  return {
    async boost(round, earlier) {
      let draws = 0;
      const dropped = chooseDropped(weights, settings, () => dropoutFraction(seed, round, draws++));
      const { weight, kept } = rescaling(dropped.length, settings);
      const { values } = context.margins;
      const whole = dropped.length > 0 ? values.slice() : undefined;
      for (const index of dropped) {
        await builder.add(earlier[index], -weights[index], [builder.training]);
        await builder.add(earlier[index], (kept - 1) * weights[index], builder.validation);
        weights[index] *= kept;
      }
      // What was taken out goes back rescaled, without routing those trees a second time.
      for (let index = 0; whole && index < whole.length; index++) whole[index] -= values[index];

      await builder.updateGradients();
      weights.push(weight / settings.parallelTrees);
      const trees = await builder.growRound(round, weight / settings.parallelTrees);
      for (let index = 0, { values } = context.margins; whole && index < whole.length; index++)
        values[index] += kept * whole[index];
      return trees;
    },
    weights() {
      const current = [...weights];
      return (index) => current[index];
    },
  };
};
