/** A thread of `trialThreads`: it answers each job with its result. A job that fails ends the thread with its error. */
import { boosters, localExecutor, resolveMetric, resolveObjective, type FoldJob } from "boostwood";
import { parentPort, workerData } from "node:worker_threads";
import type { NamedExperiment } from "./trial-threads.js";

const { booster, objective: spec, metrics: names, ...rows } = workerData as NamedExperiment;
const objective = resolveObjective(spec);
const metrics = names?.map((name) => (name === objective.metric.name ? objective.metric : resolveMetric(name)));
const runner = localExecutor.open({ ...rows, plugins: { booster: boosters[booster], objective, metrics } });

parentPort!.on("message", (job: FoldJob) => {
  void runner.run(job, { threads: 1 }).then((result) => parentPort!.postMessage(result));
});
