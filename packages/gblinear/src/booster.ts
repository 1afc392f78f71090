import { seededRandom, transpose } from "@boostwood/core";
import type { Booster, BoosterRun, BoostingContext, Learned } from "@boostwood/core";
import type { LinearTerms } from "@boostwood/model";
import { Descents } from "./descents.js";
import { Design } from "./design.js";
import { startFollowers, type Follower } from "./follower.js";
import { checkLinearSettings, linearOptions, type LinearSettings } from "./options.js";
import { selectors } from "./selectors.js";
import { StepControl } from "./step-control.js";

/** A random round may miss the weights that still have to move, but hardly this many in a row. */
const QUIET_RANDOM_ROUNDS = 12;

class LinearRun implements BoosterRun {
  private readonly control: StepControl;
  /** Outputs × terms: the weights of the model that this run continues. */
  private readonly earlier: Float64Array;
  private readonly bias: Float64Array;
  private readonly random: () => number;
  private rounds = 0;
  private quietRounds = 0;
  private longestMove = 0;

  constructor(
    private readonly context: BoostingContext<LinearSettings>,
    private readonly design: Design,
    private readonly descents: Descents,
    private readonly followers: readonly Follower[],
  ) {
    const { base, outputs, objective, seed, firstRound } = context;
    this.control = new StepControl(descents, objective);
    const { weights, terms } = descents;
    this.earlier = base.linear ? transpose(base.linear.weights, terms) : new Float64Array(weights.length);
    weights.values.set(this.earlier);
    this.bias = new Float64Array(outputs);
    this.random = seededRandom(seed + firstRound);
  }

  async boost(): Promise<"converged" | void> {
    const { descents, control, bias } = this;
    const { featureSelector, topFeatures, tolerance } = this.context.settings;
    if (this.rounds++ === 0) await descents.review();
    await descents.begin(control.reach);
    await selectors[featureSelector](descents, Math.min(topFeatures || Infinity, descents.terms), this.random);
    const { share, length } = await control.move((share) => this.penaltyRise(share));

    const [weights, steps] = [descents.weights.values, descents.steps.values];
    for (let index = 0; index < weights.length; index++) weights[index] += steps[index] *= share;
    const biasSteps = bias.map((_, output) => share * descents.biasStep(output));
    biasSteps.forEach((step, output) => (bias[output] += step));
    for (const follow of this.followers) follow(biasSteps);

    this.longestMove = Math.max(this.longestMove, length);
    this.quietRounds = tolerance > 0 && length <= tolerance * this.longestMove ? this.quietRounds + 1 : 0;
    if (this.quietRounds >= (featureSelector === "random" ? QUIET_RANDOM_ROUNDS : 1)) return "converged";
  }

  checkpoint(): () => Learned {
    const { rounds } = this;
    const [weights, bias] = [this.descents.weights.values.slice(), this.bias.slice()];
    return () => ({ trees: [], roundEnds: new Array<number>(rounds).fill(0), linear: this.termsOf(weights), bias });
  }

  private penaltyRise(share: number): number {
    const { l1, l2 } = this.context.settings;
    if (l1 === 0 && l2 === 0) return 0;
    const [weights, steps] = [this.descents.weights.values, this.descents.steps.values];
    let rise = 0;
    for (let index = 0; index < weights.length; index++) {
      const weight = weights[index];
      const step = share * steps[index];
      rise += l1 * (Math.abs(weight + step) - Math.abs(weight)) + l2 * step * (weight + step / 2);
    }
    return rise * this.design.totalWeight;
  }

  /** What this run has added, given the weights by output. */
  private termsOf(byOutput: Float64Array): LinearTerms {
    const { design, earlier } = this;
    const { outputs, settings } = this.context;
    const { starts, means, missingShares } = design;
    const added = byOutput.map((weight, index) => weight - earlier[index]);
    const terms = { starts, weights: transpose(added, outputs), means, missingShares };
    if (!settings.imputeMissing) return terms;
    const missing = new Float64Array(missingShares.length * outputs);
    for (let output = 0; output < outputs; output++) {
      const weights = added.subarray(output * means.length);
      missingShares.forEach(
        (_, feature) => (missing[feature * outputs + output] = design.missingTerm(feature, weights)),
      );
    }
    return { ...terms, missing };
  }
}

/** A linear model, fitted by elastic-net coordinate descent: one pass over the weights a round. */
export const gblinear: Booster<typeof linearOptions> = {
  name: "gblinear",
  options: linearOptions,
  check: checkLinearSettings,
  async start(context) {
    const { workspace, dataset, settings } = context;
    const design = await Design.build(workspace, dataset, settings.imputeMissing ? "mean" : "zero");
    const descents = new Descents(context, design);
    return new LinearRun(context, design, descents, await startFollowers(context, design, descents.steps));
  },
};
