/** Averages models' margins. */
import { scaleTree, type LinearTerms, type ModelData } from "@boostwood/model";
import type { HeldOut } from "./audition.js";

/** An array that is absent counts as zeros. The first is there. */
function weightedSum(arrays: readonly (Float64Array | undefined)[], weights: readonly number[]): Float64Array {
  const sum = new Float64Array(arrays[0]!.length);
  arrays.forEach((values, member) => {
    const weight = weights[member];
    if (values && weight > 0) for (let index = 0; index < sum.length; index++) sum[index] += weight * values[index];
  });
  return sum;
}

export function blendMargins(heldOuts: readonly HeldOut[], weights: readonly number[]): HeldOut {
  return heldOuts[0].map((_, split) =>
    weightedSum(
      heldOuts.map((heldOut) => heldOut[split]),
      weights,
    ),
  );
}

/** Gives each of `seats` in turn to the candidate that then lowers the loss most, and returns their shares. */
export function chooseWeights(
  heldOuts: readonly HeldOut[],
  seats: number,
  lossOf: (blend: HeldOut) => number,
): number[] {
  const held = heldOuts.map(() => 0);
  for (let seat = 1; seat <= seats; seat++) {
    const losses = held.map((_, taker) => {
      const weights = held.map((count, candidate) => (count + Number(candidate === taker)) / seat);
      return lossOf(blendMargins(heldOuts, weights));
    });
    held[losses.indexOf(Math.min(...losses))]++;
  }
  return held.map((count) => count / seats);
}

function blendTerms(models: readonly ModelData[], weights: readonly number[], leader: LinearTerms): LinearTerms {
  const blend = (part: "weights" | "missing"): Float64Array =>
    weightedSum(
      models.map(({ linear }) => linear?.[part]),
      weights,
    );
  return { ...leader, weights: blend("weights"), ...(leader.missing && { missing: blend("missing") }) };
}

/**
 * One model with the rounds of the first. Each round holds a like part of every other model, so that the first
 * rounds alone are a blend too. The rounds of `earlier`, which all the models continue, are kept once.
 */
export function blendModels(models: readonly ModelData[], weights: readonly number[], earlier?: ModelData): ModelData {
  const [leader] = models;
  if (models.length === 1) return leader;
  const trees = [...(earlier?.trees ?? [])];
  const roundEnds = [...(earlier?.roundEnds ?? [])];
  const first = roundEnds.length;
  const rounds = leader.roundEnds.length - first;
  const taken = models.map(() => trees.length);
  for (let round = 1; round <= rounds; round++) {
    models.forEach((model, member) => {
      const end = model.roundEnds[first + Math.ceil((round * (model.roundEnds.length - first)) / rounds) - 1];
      while (taken[member] < end) trees.push(scaleTree(model.trees[taken[member]++], weights[member]));
    });
    roundEnds.push(trees.length);
  }
  const intercept = weightedSum(
    models.map((model) => model.intercept),
    weights,
  );
  const linear = leader.linear && blendTerms(models, weights, leader.linear);
  return { ...leader, intercept, trees, roundEnds, averaged: undefined, linear };
}
