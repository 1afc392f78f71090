import { isRecord } from "./given.js";
import type { Entry } from "./text.js";

/** Records of the booster's state, not parameters. */
const STATE = [
  "name",
  "rng_state",
  "updater",
  "updater_seq",
  "num_trees",
  "size_leaf_vector",
  "boost_from_average",
  "base_score",
];
const LINEAR_RESET = Object.entries({ eta: "0.5", lambda: "0", alpha: "0" });

/** The parameters in the `learner` of XGBoost's `save_config()`, which keeps them as text in nested groups. */
export function flattenConfig(learner: Record<string, unknown>): Entry[] {
  if (!isRecord(learner.learner_train_param)) {
    throw new Error(
      "This is an XGBoost model, which does not keep its training parameters. Use booster.save_config() or model.get_params().",
    );
  }
  const found = new Map<string, string>();
  function collect(group: unknown): void {
    if (typeof group !== "object" || group === null) return;
    for (const [name, value] of Object.entries(group)) {
      if (typeof value === "string") found.set(name, value);
      else if (name !== "metrics") collect(value);
    }
  }
  collect(learner);
  if (found.get("booster") === "gblinear" && LINEAR_RESET.every(([name, value]) => found.get(name) === value)) {
    throw new Error(
      "XGBoost resets a linear booster's rate and penalties once it has trained, so this save_config() may not hold them. Pass the parameters themselves.",
    );
  }

  const count = (name: string): number => Math.max(Number(found.get(name) ?? 1), 1);
  const rounds =
    Number(found.get("num_trees")) / count("num_parallel_tree") / Math.max(count("num_class"), count("num_target"));
  const metrics: unknown[] = Array.isArray(learner.metrics) ? learner.metrics : [];
  return [
    ...[...found].filter(([name]) => !STATE.includes(name)),
    ["num_boost_round", rounds || null],
    ["eval_metric", metrics.map((metric) => (isRecord(metric) ? metric.name : metric))],
    // Otherwise it is the estimate from that booster's labels.
    ["base_score", found.get("boost_from_average") === "1" ? null : found.get("base_score")],
  ];
}
