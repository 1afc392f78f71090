import type { Objective, Options, Targets } from "@boostwood/core";
import { portable } from "@boostwood/model";
import { mean, totalWeight } from "./columns.js";
import { AftJobLayout, CoxJobLayout, kernelModule } from "./generated/kernels.js";
import { rowFields, rowKernel, runner, startRowKernel } from "./kernel-jobs.js";
import { aftOptions, lifetimesOf, logBounds, timelineOf } from "./lifetimes.js";
import { aftLossWith, coxLoss, meanAftLoss, partialLoss } from "./metrics/survival.js";
import { settingsOf, type NoSettings } from "./settings.js";

/** A row's work in the AFT kernel, in logistic gradients. */
const AFT_ROW_COST = 8;

function checkLifetimes(
  name: string,
  needs: string,
  accepts: (lower: number, upper: number) => boolean,
): Objective["checkTargets"] {
  return (targets, nameRow) => {
    const { lower, upper } = lifetimesOf(targets);
    const row = lower.findIndex((time, index) => !(time >= 0 && time < Infinity && accepts(time, upper[index])));
    if (row < 0) return;
    const given = targets.labels.filter((_, cell) => cell % targets.rows === row).join(" and ");
    throw new RangeError(`The ${name} objective needs ${needs}, but ${nameRow(row)} has ${given}.`);
  };
}

/** Proportional hazards. A prediction is a relative risk: the higher, the sooner the event. */
export function cox(options: NoSettings = {}): Objective {
  return {
    spec: { name: "cox", ...settingsOf({}, options) },
    task: "survival",
    transform: { type: "exp" },
    metric: coxLoss(),
    checkTargets: checkLifetimes(
      "cox",
      "finite times of 0 or more, each with an event flag of 0 or 1",
      (lower, upper) => upper === lower || upper === Infinity,
    ),
    outputs: () => 1,
    // The partial likelihood is the same for every constant.
    intercept: () => Float64Array.of(0),
    start(buffers) {
      const { workspace } = buffers;
      const { timeOfRow, rowEvents, events } = timelineOf(buffers.targets);
      const job = workspace.struct(CoxJobLayout, {
        ...rowFields(buffers, { labels: rowEvents, output: 0 }),
        times: events.length,
        timeOfRow: workspace.copy(Int32Array, timeOfRow),
        events: workspace.copy(Float64Array, events),
        sums: workspace.array(Float64Array, 2 * events.length),
      });
      return runner(workspace, workspace.load(kernelModule).cox, job, 1);
    },
    loss: (margins, targets) => partialLoss(margins, targets.weights, timelineOf(targets)),
  };
}

/** Accelerated failure time. A prediction is a time, and labels may be censored on either side. */
export function aft(options: Options<typeof aftOptions> = {}): Objective {
  const settings = settingsOf(aftOptions, options);
  return {
    spec: { name: "aft", ...settings },
    task: "survival",
    transform: { type: "exp" },
    metric: aftLossWith(settings),
    checkTargets: checkLifetimes(
      "aft",
      "times above 0 with an event flag of 0 or 1, or lower bounds of 0 or more with upper bounds no smaller",
      (lower, upper) => upper >= lower && upper > 0,
    ),
    outputs: () => 1,
    intercept: (targets) => Float64Array.of(typicalLogTime(targets)),
    start(buffers) {
      const distribution = aftOptions.distribution.choices.indexOf(settings.distribution);
      const kernel = rowKernel("aft", AftJobLayout, { distribution, scale: settings.scale });
      const labels = logBounds(lifetimesOf(buffers.targets));
      return startRowKernel(buffers, kernel, { labels, output: 0, rowCost: AFT_ROW_COST });
    },
    loss: (margins, targets) =>
      meanAftLoss(settings, margins, logBounds(lifetimesOf(targets)), targets) *
      totalWeight(targets.rows, targets.weights),
  };
}

/** The mean of the rows' known bounds, on the log scale. */
function typicalLogTime(targets: Targets): number {
  const { lower, upper } = lifetimesOf(targets);
  const logTimes = lower.map((low, row) => {
    const high = upper[row] < Infinity ? upper[row] : low || 1;
    return (portable.log(low || high) + portable.log(high)) / 2 - (targets.offsets?.[row] ?? 0);
  });
  return mean(logTimes, targets.weights);
}
