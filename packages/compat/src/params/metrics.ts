/** The metrics that have a counterpart. A name may be followed by `@` and a number. */
import type { ObjectiveSpec } from "@boostwood/model";
import type { Given } from "./given.js";
import type { Library, TranslatedOptions } from "./parameter.js";

/** By boostwood's name, each library's names. Where there is one for several classes, it comes second. */
const METRICS: Readonly<Record<string, Readonly<Record<Library, string>>>> = {
  rmse: {
    XGBoost: "rmse",
    LightGBM: "rmse root_mean_squared_error l2_root l2 mse mean_squared_error regression regression_l2",
  },
  rmsle: { XGBoost: "rmsle", LightGBM: "" },
  mae: { XGBoost: "mae", LightGBM: "l1 mae mean_absolute_error regression_l1" },
  mape: { XGBoost: "mape", LightGBM: "mape mean_absolute_percentage_error" },
  r2: { XGBoost: "", LightGBM: "r2" },
  pinball: { XGBoost: "quantile", LightGBM: "quantile" },
  expectileLoss: { XGBoost: "expectile", LightGBM: "" },
  poissonDeviance: { XGBoost: "poisson-nloglik", LightGBM: "poisson" },
  gammaDeviance: { XGBoost: "gamma-deviance gamma-nloglik", LightGBM: "gamma_deviance gamma" },
  tweedieDeviance: { XGBoost: "tweedie-nloglik", LightGBM: "tweedie" },
  logloss: {
    XGBoost: "logloss mlogloss",
    LightGBM:
      "binary_logloss multi_logloss binary multiclass softmax multiclassova multiclass_ova ova ovr cross_entropy xentropy kullback_leibler kldiv",
  },
  accuracy: { XGBoost: "error merror", LightGBM: "binary_error multi_error" },
  auc: { XGBoost: "auc", LightGBM: "auc" },
  prAuc: { XGBoost: "aucpr", LightGBM: "average_precision" },
  ndcg: { XGBoost: "ndcg", LightGBM: "ndcg lambdarank rank_xendcg xendcg" },
  map: { XGBoost: "map", LightGBM: "map mean_average_precision" },
  coxLoss: { XGBoost: "cox-nloglik", LightGBM: "" },
  aftLoss: { XGBoost: "aft-nloglik", LightGBM: "" },
};

const TAKES_NUMBER = ["ndcg", "map", "tweedieDeviance", "pinball", "expectileLoss"];

/** Undefined where there is no counterpart. */
function ourMetric(library: Library, theirs: string): string | undefined {
  const [name, argument] = theirs.split("@");
  const ours = Object.keys(METRICS).find((key) => METRICS[key][library].split(" ").includes(name));
  if (argument === undefined) return ours;
  return ours && TAKES_NUMBER.includes(ours) && /^[\d.,]+$/.test(argument) ? `${ours}@${argument}` : undefined;
}

/** The library's name without the number, and the number. Undefined where there is no counterpart. */
export function theirMetric(
  library: Library,
  ours: string,
  multiclass: boolean,
): [string, string | undefined] | undefined {
  const [name, argument] = ours.split("@") as [string, string | undefined];
  const key = Object.keys(METRICS).find((each) => each.toLowerCase() === name.toLowerCase().replace(/[-_]/g, ""));
  const names = key ? METRICS[key][library].split(" ") : [];
  const theirs = names[multiclass && (key === "logloss" || key === "accuracy") ? 1 : 0];
  return theirs ? [theirs, argument] : undefined;
}

/** `metrics` come with the watched one first. Without a counterpart, that one would stop training at another round. */
export function metricOptions(
  given: Given,
  library: Library,
  parameter: string,
  metrics: readonly string[],
  { stopsEarly, objective }: { readonly stopsEarly: boolean; readonly objective?: ObjectiveSpec },
): TranslatedOptions {
  const translated = metrics.flatMap((theirs, index) => {
    const ours = ourMetric(library, theirs);
    // In both libraries, the objective's setting for the gains is NDCG's too.
    if (ours) return [objective?.gain === "linear" ? ours.replace(/^ndcg/, "linearNdcg") : ours];
    if (stopsEarly && index === 0)
      given.refuse(parameter, `early stopping watches "${theirs}", and no built-in metric is like it`);
    given.note(parameter, `"${theirs}" is left out: no built-in metric is like it`);
    return [];
  });
  return translated.length > 0 ? { metrics: [...new Set(translated)], trainingMetrics: false } : {};
}
