import type { ModeFactory } from "./mode.js";

/** A random forest: every round fits the first gradients, and the model is the mean of the rounds. */
export const forest: ModeFactory = (context, builder) => {
  const sets = [builder.training, ...builder.validation].map(({ margins }) => ({
    margins,
    start: margins.values.slice(),
  }));
  let rate = 0;
  return {
    async boost(round, earlier) {
      if (earlier.length === 0) await builder.updateGradients();
      const rounds = earlier.length + 1;
      const kept = earlier.length / rounds;
      for (const { margins, start } of sets) {
        const { values } = margins;
        for (let index = 0; index < values.length; index++)
          values[index] = start[index] + (values[index] - start[index]) * kept;
      }
      rate = 1 / (rounds * context.settings.parallelTrees);
      return builder.growRound(round, rate);
    },
    weights() {
      const current = rate;
      return () => current;
    },
  };
};
