/** Which recipes each booster tries, and in what order. */
import { withWorkspace, type PreparedDataset } from "@boostwood/core";
import type { TreeOptions } from "@boostwood/gbtree";
import type { Encoding } from "../categories/booster.js";
import { encodingsOf } from "../categories/encodings.js";
import type { Contest, Limits } from "./contest.js";
import { FEW_ROWS, LINEAR_RECIPES, treeRecipes, type TreeRecipe } from "./recipes.js";

export interface Brief {
  /** All the training rows. */
  readonly dataset: PreparedDataset;
  /** The rounds for all trials together. */
  readonly budget: number;
  readonly crosses: boolean;
}

/** Enters recipes, and returns how many seats the blend has. With one seat, the best recipe stands alone. */
export type Strategy = (contest: Contest, brief: Brief) => Promise<number>;

/** The most of the budget that one trial takes. */
const TRIAL_SHARE = 1 / 3;
/** Past the first three kinds of tree, another is tried only while less than this share of the budget is spent. */
const SPARE_SHARE = 0.9;
const TRIAL_RATE = { least: 0.12, most: 0.3 };
/** The learning rate times the rounds, which a trial should be able to reach, and which it waits for a better score. */
const DISTANCE = { reach: 40, patience: 3 };
/** A more elaborate encoding must lower the loss by this share. */
const WORTHWHILE_GAIN = 0.004;
/** A small budget is not spread over many final runs. */
const SEATS = { least: 3, most: 6, roundsEach: 200 };

function clamp(value: number, { least, most }: { least: number; most: number }): number {
  return Math.min(most, Math.max(least, value));
}

function describe(encoding: Encoding | undefined): string {
  if (!encoding) return "";
  if (encoding.crosses.length > 0) return " on crosses";
  return encoding.keepsCategories ? " on statistics and categories" : " on statistics";
}

function paceOfTrials({ splits, options }: Contest, budget: number): Limits & { readonly learningRate: number } {
  const affordable = Math.ceil((TRIAL_SHARE * budget) / splits.length);
  const learningRate = clamp(Math.round((100 * DISTANCE.reach) / affordable) / 100, TRIAL_RATE);
  // A user who asks for small steps expects the rounds that they need.
  const slowdown = clamp(learningRate / ((options as TreeOptions).learningRate ?? 1), { least: 1, most: 20 });
  const earlyStopping = Math.ceil((DISTANCE.patience * slowdown) / learningRate);
  return { learningRate, rounds: Math.ceil(affordable * slowdown), earlyStopping };
}

const tryTrees: Strategy = async (contest, { dataset, budget, crosses }) => {
  const { options, clock, entries } = contest;
  const { learningRate, ...limits } = paceOfTrials(contest, budget);
  const recipes = treeRecipes(dataset, options);
  const enter = (recipe: TreeRecipe, encoding: Encoding | undefined): Promise<number> => {
    const name = `${recipe} trees${describe(encoding)}`;
    return contest.enter({ name, settings: { learningRate, ...recipes[recipe] }, encoding }, limits);
  };

  const [simplest, ...others] = await withWorkspace(options, (workspace) =>
    encodingsOf(dataset, { ...options, crosses }, () => workspace.breathe().then(() => !clock.isUp)),
  );
  let encoding = simplest;
  let medium = await enter("medium", encoding);
  for (const other of others) {
    const loss = await enter("medium", other);
    if (loss < medium - WORTHWHILE_GAIN * Math.abs(medium)) [encoding, medium] = [other, loss];
    // Crosses bar a model from two exports, which a small gain does not pay for.
    else if (entries.at(-1)!.encoding?.crosses.length) entries.pop();
  }

  const wantsSize = (await enter("large random", encoding)) < medium || entries[0].isUnfinished;
  const rest: TreeRecipe[] =
    wantsSize && dataset.targets.rows >= FEW_ROWS ? ["large", "small random", "small"] : ["small random", "small"];
  for (const [index, recipe] of rest.entries()) {
    const spent = entries.reduce((sum, { history }) => sum + history[0].values.length, 0);
    if (index === 0 || spent * TRIAL_SHARE < SPARE_SHARE * limits.rounds) await enter(recipe, encoding);
  }
  return clamp(Math.floor(budget / SEATS.roundsEach), SEATS);
};

const tryPenalties: Strategy = async (contest) => {
  for (const settings of LINEAR_RECIPES) {
    await contest.enter({ name: `l2 ${settings.l2}`, settings }, { rounds: 1000, earlyStopping: 10 });
  }
  return 1;
};

/** Nothing is known about a plugin's options, so only its rounds are chosen. */
const tryRounds: Strategy = async (contest) => {
  await contest.enter({ name: "the rounds", settings: {} }, { rounds: 2000, earlyStopping: 30 });
  return 1;
};

export function strategyFor(booster: string): Strategy {
  return booster === "gbtree" ? tryTrees : booster === "gblinear" ? tryPenalties : tryRounds;
}
