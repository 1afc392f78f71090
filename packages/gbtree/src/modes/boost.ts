import type { ModeFactory } from "./mode.js";

export const boost: ModeFactory = (context, builder) => {
  const rate = context.settings.learningRate / context.settings.parallelTrees;
  return {
    async boost(round) {
      await builder.updateGradients();
      return builder.growRound(round, rate);
    },
    weights: () => () => rate,
  };
};
