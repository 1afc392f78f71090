import type { OptionTable } from "@boostwood/core";
import { logisticOptions } from "./binary.js";
import { aftOptions } from "./lifetimes.js";
import { poissonOptions } from "./log-link.js";
import { tweedieOptions } from "./metrics/deviance.js";
import { softmaxOptions } from "./multiclass.js";
import { absoluteOptions } from "./quantiles.js";
import { lambdaRankOptions, pairwiseOptions } from "./ranking.js";
import { squaredLogOptions, squaredOptions } from "./regression.js";
import { fairOptions, huberOptions, pseudoHuberOptions } from "./robust.js";
import { levelOptions } from "./settings.js";
import type { ObjectiveName } from "./names.js";

/** The settings of each built-in objective, for command-line flags and reference pages. */
export const objectiveOptions: Readonly<Record<ObjectiveName, OptionTable>> = {
  squared: squaredOptions,
  absolute: absoluteOptions,
  absolutePercentage: {},
  quantile: levelOptions,
  expectile: levelOptions,
  huber: huberOptions,
  pseudoHuber: pseudoHuberOptions,
  fair: fairOptions,
  poisson: poissonOptions,
  gamma: {},
  tweedie: tweedieOptions,
  squaredLog: squaredLogOptions,
  logistic: logisticOptions,
  hinge: {},
  softmax: softmaxOptions,
  oneVsAll: logisticOptions,
  pairwise: pairwiseOptions,
  lambdaRank: lambdaRankOptions,
  cox: {},
  aft: aftOptions,
};
