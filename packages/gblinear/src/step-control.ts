/**
 * A round descends a quadratic model of the loss, which can be far off: softmax's outputs pull on each other, and the
 * absolute error has no curvature to go by. The gradients at the end of the move, which the next round needs anyway,
 * show how far off. Where the model holds, as it always does for squared error, nothing here changes the step.
 */
import type { Objective } from "@boostwood/core";
import type { Descents } from "./descents.js";

/** A move must gain this share of what the model promised, or it is halved. */
const SUFFICIENT_GAIN = 0.25;
/** Enough to come down to the scale of any labels within a few rounds. */
const MAX_HALVINGS = 40;
/** Steps lengthen where the loss has under this share of the model's curvature. After a halving they do so sooner. */
const [FLAT, RECOVERED] = [0.25, 0.6];
const MAX_GROWTH = 8;

export interface Move {
  /** The share of the round's steps that was taken. */
  readonly share: number;
  /** The margins' root sum of squared changes, weighted by the hessians. */
  readonly length: number;
}

export class StepControl {
  /** How many times longer than Newton's the steps are. */
  reach = 1;

  constructor(
    private readonly descents: Descents,
    private readonly objective: Objective,
  ) {}

  /** Moves the margins and updates the gradients. `penaltyRise` is what a share of the steps adds to the penalties. */
  async move(penaltyRise: (share: number) => number): Promise<Move> {
    const { descents, objective, reach } = this;
    const { slope, curvature } = await descents.move(1);
    let endSlope = await descents.review();
    let share = 1;
    const isOvershot = (): boolean => {
      const penalty = penaltyRise(share);
      const promised = -(share * slope + (share ** 2 * curvature) / 2 + penalty);
      const gained = -((share * (slope + endSlope)) / 2 + penalty);
      return promised > 0 && !(gained >= SUFFICIENT_GAIN * promised);
    };
    // Ranking gradients jump whenever two rows swap places, so they say nothing about the length of a step.
    if (objective.task !== "ranking") {
      for (let halvings = 0; halvings < MAX_HALVINGS && isOvershot(); halvings++) {
        share /= 2;
        await descents.move(-share);
        endSlope = await descents.review();
      }
      this.reach = share < 1 ? reach * share : this.lengthened((endSlope - slope) / curvature);
    }
    return { share, length: share * Math.sqrt(curvature * reach) };
  }

  /** `bend` is the loss's curvature along the move, as a share of the model's. */
  private lengthened(bend: number): number {
    const { reach } = this;
    if (bend < FLAT && this.objective.approximateHessian) return reach / Math.max(2 * bend, 1 / MAX_GROWTH);
    return bend < RECOVERED && reach < 1 ? Math.min(2 * reach, 1) : reach;
  }
}
