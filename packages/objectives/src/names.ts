/** Built-in objectives and metrics by name, for settings that arrive as text or JSON. */
import type { Metric, Objective } from "@boostwood/core";
import type { ObjectiveSpec } from "@boostwood/model";
import { hinge, logistic } from "./binary.js";
import { gamma, poisson, tweedie } from "./log-link.js";
import { accuracy } from "./metrics/accuracy.js";
import { auc, prAuc } from "./metrics/curves.js";
import { gammaDeviance, poissonDeviance, tweedieDeviance } from "./metrics/deviance.js";
import { logLoss } from "./metrics/log-loss.js";
import { linearNdcg, meanAveragePrecision, ndcg } from "./metrics/ranking.js";
import { expectileLoss, mae, mape, pinball, r2, rmse, rmsle } from "./metrics/regression.js";
import { aftLoss, concordance, coxLoss } from "./metrics/survival.js";
import { oneVsAll, softmax } from "./multiclass.js";
import { absolute, absolutePercentage, expectile, quantile } from "./quantiles.js";
import { lambdaRank, pairwise } from "./ranking.js";
import { squared, squaredLog } from "./regression.js";
import { fair, huber, pseudoHuber } from "./robust.js";
import { aft, cox } from "./survival.js";

export const objectiveFactories = {
  squared,
  absolute,
  absolutePercentage,
  quantile,
  expectile,
  huber,
  pseudoHuber,
  fair,
  poisson,
  gamma,
  tweedie,
  squaredLog,
  logistic,
  hinge,
  softmax,
  oneVsAll,
  pairwise,
  lambdaRank,
  cox,
  aft,
} as const;

/** The metrics whose name may end in `@` and their factory's arguments, as in `ndcg@10`. */
const withArguments = { pinball, expectileLoss, tweedieDeviance, ndcg, linearNdcg, map: meanAveragePrecision } as const;

export const metricFactories = {
  rmse,
  rmsle,
  mae,
  mape,
  r2,
  poissonDeviance,
  gammaDeviance,
  logloss: logLoss,
  accuracy,
  auc,
  prAuc,
  concordance,
  coxLoss,
  aftLoss,
  ...withArguments,
} as const;

export type ObjectiveName = keyof typeof objectiveFactories;
export type MetricName = keyof typeof metricFactories | `${keyof typeof withArguments}@${string}`;

/** Case, hyphens and underscores do not matter: `log_loss`, `logLoss` and `logloss` are one name. */
function lookUp<Factory>(kind: string, factories: Readonly<Record<string, Factory>>, name: unknown): Factory {
  const plain = (text: string): string => text.toLowerCase().replace(/[-_]/g, "");
  const names = Object.keys(factories);
  const found = typeof name === "string" && names.find((known) => plain(known) === plain(name));
  if (found) return factories[found];
  throw new RangeError(`Unknown ${kind} ${JSON.stringify(name)}. Pass a plugin, or one of: ${names.join(", ")}.`);
}

function refuseFactory(kind: string, given: unknown): void {
  if (typeof given === "function") throw new TypeError(`The ${kind} is a function. Call it: ${given.name}().`);
}

/** The objective for a name, or for a name with settings. A plugin is returned as it is. */
export function resolveObjective(given: string | ObjectiveSpec | Objective): Objective {
  refuseFactory("objective", given);
  const isObject = typeof given === "object" && given !== null;
  if (isObject && "start" in given) return given as Objective;
  const { name, ...settings } = isObject ? given : { name: given };
  return lookUp<(settings: never) => Objective>("objective", objectiveFactories, name)(settings as never);
}

/** The metric for a name. A plugin is returned as it is. */
export function resolveMetric(given: string | Metric): Metric {
  refuseFactory("metric", given);
  if (typeof given === "object") return given;
  const [name, parameter] = String(given).split(/@(.*)/);
  const factory = lookUp<(...parameters: number[]) => Metric>("metric", metricFactories, name);
  if (parameter === undefined) return factory();
  if (!Object.values(withArguments).includes(factory))
    throw new RangeError(`The ${name} metric takes no number after "@".`);
  return factory(...parameter.split(",").map((text) => (text.trim() ? Number(text) : NaN)));
}
