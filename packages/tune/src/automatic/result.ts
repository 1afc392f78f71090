/** The one model that the members make, and what it says about itself. */
import { asLoss, fit, type Split } from "@boostwood/core";
import type { ModelData } from "@boostwood/model";
import { audition, scoreHeldOut, type HeldOut } from "./audition.js";
import { blendMargins, blendModels } from "./blend.js";
import type { Contest } from "./contest.js";
import type { Member } from "./finish.js";

/**
 * The held-out rows times the relative fall in the loss, which is about a log likelihood ratio. The best of many
 * tries on noise passes 2 about one time in eight, and 8 one time in seventy.
 */
const EVIDENCE = { chance: 2, convincing: 8 };
/** Above 0, so that rows are still ranked. */
const LEAST_TRUST = 0.1;

/** From 1 where the gain over a constant is beyond chance, down to nearly 0 where there is none. */
function trustIn(heldOut: HeldOut, constant: HeldOut, { splits, options: { objective } }: Contest): number {
  const { metric } = objective;
  const [loss, constantLoss] = [heldOut, constant].map((margins) =>
    asLoss(metric, scoreHeldOut(splits, margins, metric, objective)),
  );
  if (!Number.isFinite(constantLoss)) return 1;
  const rows = splits.reduce((sum, { validation }) => sum + validation[0].dataset.targets.rows, 0);
  const evidence = (rows * (constantLoss - loss)) / Math.min(Math.abs(loss), Math.abs(constantLoss)) || 0;
  return Math.min(1, Math.max(LEAST_TRUST, (evidence - EVIDENCE.chance) / (EVIDENCE.convincing - EVIDENCE.chance)));
}

/** `members` come heaviest first. */
export async function assemble(contest: Contest, whole: Split, members: readonly Member[]): Promise<ModelData> {
  const { options, splits, metric } = contest;
  const untrained = { ...options, ...members[0].settings, rounds: 0, earlyStopping: undefined };
  const constant = (await audition(splits, untrained)).heldOut;
  const heldOut = blendMargins(
    members.map(({ heldOut }) => heldOut),
    members.map(({ weight }) => weight),
  );
  const trust = trustIn(heldOut, constant, contest);

  const models = members.flatMap(({ models }) => models);
  const weights = members.flatMap(({ models, weight }) => models.map(() => (trust * weight) / models.length));
  if (trust < 1) {
    models.push(await fit(whole, untrained));
    weights.push(1 - trust);
    const baseline = options.initialModel ? "the model that it continues" : "a constant";
    options.onNote?.(
      `The model is no better than ${baseline} on held-out rows, beyond chance, so it keeps close to that.`,
    );
  }
  const { schema, training, ...model } = blendModels(models, weights, options.initialModel?.data);
  const crosses = members.find(({ encoding }) => encoding?.crosses.length)?.encoding?.crosses;
  const blend = members.map(({ weight, settings }) => ({ weight: trust * weight, ...settings }));
  const value = contest.score(blendMargins([heldOut, constant], [trust, 1 - trust]));
  return {
    ...model,
    schema: crosses ? { ...schema, crosses } : schema,
    training: {
      ...training,
      settings: { ...training.settings, seed: options.seed, blend },
      history: members[0].history,
      estimate: { metric: metric.name, value, constant: contest.score(constant) },
    },
  };
}
