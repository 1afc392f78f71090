/** Built-in objectives and metrics by name, for settings that arrive as text or JSON. */
import type { Metric, Objective } from "@boostwood/core";
import type { ObjectiveSpec } from "@boostwood/model";
import { logistic } from "./binary.js";
import { accuracy } from "./metrics/accuracy.js";
import { auc, prAuc } from "./metrics/curves.js";
import { logLoss } from "./metrics/log-loss.js";
import { rmse } from "./metrics/regression.js";
import { oneVsAll, softmax } from "./multiclass.js";
import { squared } from "./regression.js";

export const objectiveFactories = { squared, logistic, softmax, oneVsAll } as const;

export const metricFactories = { rmse, logloss: logLoss, accuracy, auc, prAuc } as const;

export type ObjectiveName = keyof typeof objectiveFactories;
/** A number after `@` is the factory's argument, as in `ndcg@10`. */
export type MetricName = keyof typeof metricFactories | `${keyof typeof metricFactories}@${number}`;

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
  if (typeof given === "object" && "start" in given) return given as Objective;
  const { name, ...settings } = typeof given === "object" ? given : { name: given };
  return lookUp<(settings: never) => Objective>("objective", objectiveFactories, name)(settings as never);
}

/** The metric for a name. A plugin is returned as it is. */
export function resolveMetric(given: string | Metric): Metric {
  refuseFactory("metric", given);
  if (typeof given === "object") return given;
  const [name, parameter] = String(given).split(/@(.*)/);
  const factory = lookUp<(...parameters: number[]) => Metric>("metric", metricFactories, name);
  if (parameter === undefined) return factory();
  if (factory.length === 0) throw new RangeError(`The ${name} metric takes no number after "@".`);
  return factory(...parameter.split(",").map((text) => (text.trim() ? Number(text) : NaN)));
}
