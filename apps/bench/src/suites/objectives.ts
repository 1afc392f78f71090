import { absoluteError, deviance, discordance, inverseNdcg, meanOf, pinball } from "../objectives/losses.js";
import { busiestHours, censored, threeTargets, webQueries } from "../objectives/problems.js";
import type { Suite } from "../suite.js";
import { realTable, type TrainingCase } from "../training/case.js";
import { compareTraining, COMPARE_FLAGS } from "../training/compare.js";

const housing = realTable("california_housing");
const bikes = realTable("bike_sharing");
const LEVELS = [0.1, 0.5, 0.9];

const LAMBDA_RANK = {
  loss: inverseNdcg,
  boostwood: { objective: "lambdaRank" },
  // XGBoost's hessians are twice the others', and so are its rate and penalties here.
  xgboost: { objective: "rank:ndcg", eta: 0.2, lambda: 2, min_child_weight: 2, lambdarank_num_pair_per_sample: 30 },
  lightgbm: { objective: "lambdarank" },
} as const;

const CASES: TrainingCase[] = [
  {
    name: "absolute",
    problem: housing,
    loss: absoluteError,
    boostwood: { objective: "absolute" },
    xgboost: false,
    lightgbm: { objective: "l1" },
  },
  {
    name: "absolute-smooth",
    problem: housing,
    loss: absoluteError,
    boostwood: { objective: { name: "absolute", smooth: true } },
    xgboost: { objective: "reg:absoluteerror" },
    lightgbm: false,
  },
  {
    name: "percentage",
    problem: bikes,
    loss: meanOf((label, prediction) => Math.abs(prediction / label - 1)),
    boostwood: { objective: "absolutePercentage" },
    xgboost: false,
    lightgbm: { objective: "mape" },
  },
  {
    name: "quantile",
    problem: realTable("diamonds"),
    loss: pinball([0.9]),
    boostwood: { objective: { name: "quantile", alpha: 0.9 } },
    xgboost: { objective: "reg:quantileerror", quantile_alpha: 0.9 },
    lightgbm: { objective: "quantile", alpha: 0.9 },
  },
  {
    name: "three-quantiles",
    problem: housing,
    loss: pinball(LEVELS),
    boostwood: { objective: { name: "quantile", alpha: LEVELS } },
    xgboost: { objective: "reg:quantileerror", quantile_alpha: LEVELS },
    lightgbm: false,
  },
  {
    name: "expectile",
    problem: housing,
    loss: meanOf((label, prediction) => (label > prediction ? 0.8 : 0.2) * (label - prediction) ** 2),
    boostwood: { objective: { name: "expectile", alpha: 0.8 } },
    xgboost: { objective: "reg:expectileerror", expectile_alpha: 0.8 },
    lightgbm: false,
  },
  {
    name: "huber",
    problem: housing,
    loss: absoluteError,
    boostwood: { objective: "huber" },
    xgboost: false,
    lightgbm: { objective: "huber", alpha: 1 },
  },
  {
    name: "pseudo-huber",
    problem: housing,
    loss: absoluteError,
    boostwood: { objective: "pseudoHuber" },
    xgboost: { objective: "reg:pseudohubererror" },
    lightgbm: false,
  },
  {
    name: "fair",
    problem: housing,
    loss: absoluteError,
    boostwood: { objective: "fair" },
    xgboost: false,
    lightgbm: { objective: "fair" },
  },
  {
    name: "poisson",
    problem: bikes,
    loss: deviance(1),
    boostwood: { objective: "poisson" },
    xgboost: { objective: "count:poisson" },
    lightgbm: { objective: "poisson" },
  },
  {
    name: "gamma",
    problem: housing,
    loss: deviance(2),
    boostwood: { objective: "gamma" },
    xgboost: { objective: "reg:gamma" },
    lightgbm: { objective: "gamma" },
  },
  {
    name: "tweedie",
    problem: bikes,
    loss: deviance(1.5),
    boostwood: { objective: "tweedie" },
    xgboost: { objective: "reg:tweedie" },
    lightgbm: { objective: "tweedie" },
  },
  {
    name: "squared-log",
    problem: housing,
    loss: meanOf((label, prediction) => (Math.log1p(label) - Math.log1p(prediction)) ** 2),
    boostwood: { objective: "squaredLog" },
    xgboost: { objective: "reg:squaredlogerror" },
    lightgbm: false,
  },
  {
    name: "three-targets",
    problem: threeTargets("california_housing"),
    loss: meanOf((label, prediction) => (label - prediction) ** 2),
    lightgbm: false,
  },
  {
    name: "hinge",
    problem: realTable("adult"),
    loss: absoluteError,
    boostwood: { objective: "hinge" },
    xgboost: { objective: "binary:hinge" },
    lightgbm: false,
  },
  {
    name: "weighted-positives",
    problem: realTable("bank_marketing"),
    validate: true,
    boostwood: { objective: { name: "logistic", scalePosWeight: 3 }, metrics: ["auc"] },
    xgboost: { scale_pos_weight: 3, eval_metric: "auc" },
    lightgbm: { scale_pos_weight: 3, metric: "auc" },
  },
  {
    name: "one-vs-all",
    problem: realTable("letter"),
    rounds: 20,
    boostwood: { objective: "oneVsAll" },
    xgboost: false,
    lightgbm: { objective: "multiclassova", learning_rate: 0.1, lambda_l2: 1, min_sum_hessian_in_leaf: 1 },
  },
  { name: "lambda-rank", problem: webQueries, ...LAMBDA_RANK },
  {
    name: "lambda-rank-validated",
    problem: busiestHours,
    validate: true,
    loss: inverseNdcg,
    boostwood: LAMBDA_RANK.boostwood,
    xgboost: { ...LAMBDA_RANK.xgboost, eval_metric: "ndcg@10" },
    lightgbm: { ...LAMBDA_RANK.lightgbm, metric: "ndcg", eval_at: 10 },
  },
  {
    name: "pairwise",
    problem: busiestHours,
    loss: inverseNdcg,
    boostwood: { objective: "pairwise" },
    xgboost: { ...LAMBDA_RANK.xgboost, objective: "rank:pairwise" },
    lightgbm: false,
  },
  {
    name: "cox",
    problem: censored("california_housing"),
    loss: discordance("risk"),
    boostwood: { objective: "cox" },
    xgboost: { objective: "survival:cox" },
    lightgbm: false,
  },
  {
    name: "aft",
    problem: censored("california_housing"),
    loss: discordance("time"),
    boostwood: { objective: "aft" },
    xgboost: { objective: "survival:aft" },
    lightgbm: false,
  },
];

export default {
  about: "Training with each objective, beside the peers that have it",
  flags: COMPARE_FLAGS,
  run: (bench) =>
    compareTraining(
      bench,
      "Objectives",
      CASES.map((settings) => ({ ...settings, quantised: false })),
    ),
} satisfies Suite;
