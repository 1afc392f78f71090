import type { BoostingContext } from "@boostwood/core";
import type { Block } from "@boostwood/runtime";
import { Design, LANES, positionOf } from "./design.js";
import { FollowJobLayout, kernelModule } from "./generated/kernels.js";
import type { LinearSettings } from "./options.js";

/** Adds a round's steps, and each output's step of the bias, to the margins of some rows. */
export type Follower = (biasSteps: Float64Array) => void;

/** A follower for each validation set. `steps` is outputs × terms. */
export async function startFollowers(
  { workspace, validation }: BoostingContext<LinearSettings>,
  training: Design,
  steps: Block,
): Promise<Follower[]> {
  const kernels = workspace.load(kernelModule);
  const termCount = training.fills.length;
  const followers: Follower[] = [];
  for (const { dataset, margins } of validation) {
    const { rows } = dataset.targets;
    const { terms, uncategorized } = await Design.build(workspace, dataset, training.fills);
    const quads = workspace.allocate(positionOf(rows + LANES));
    const job = workspace.struct(FollowJobLayout, { terms, termCount, rowCount: rows, rows: quads, steps, margins });
    followers.push((biasSteps) =>
      biasSteps.forEach((biasStep, output) => {
        kernels.follow(job.address, output, biasStep);
        const { values } = margins;
        for (const [feature, lacking] of uncategorized) {
          const move = training.missingTerm(feature, steps.values.subarray(output * termCount));
          for (const row of lacking) values[output * rows + row] += move;
        }
      }),
    );
  }
  return followers;
}
