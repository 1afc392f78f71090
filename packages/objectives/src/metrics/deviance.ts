import type { Metric, OptionTable } from "@boostwood/core";
import { portable } from "@boostwood/model";
import { checkLabels, nonNegative, positive } from "../labels.js";
import { settingsOf } from "../settings.js";
import { meanLoss } from "./kernel-loss.js";
import { meanOverOutputs, remembered } from "./scored.js";

export const tweedieOptions = {
  power: { type: "number", min: 1, max: 2, default: 1.5, help: "From 1, which is Poisson, to 2, which is gamma" },
} as const satisfies OptionTable;

/** The mean deviance. NaN if a prediction is not above 0. Without a power it takes the model's objective's. */
function deviance(name: string, own?: number): Metric {
  const check = remembered((targets) => checkLabels(`The ${name} metric`, own === 2 ? positive : nonNegative, targets));
  return {
    name,
    direction: "minimize",
    evaluate(scored) {
      check(scored.targets);
      const power = own ?? settingsOf(tweedieOptions, { power: scored.objective?.power }).power;
      const isLogLink = scored.transform.type === "exp";
      if (!isLogLink && scored.predictions.some((value) => value <= 0)) return NaN;
      return meanOverOutputs(
        name,
        scored,
        isLogLink ? scored.margins : scored.predictions.map(portable.log),
        (logs, labels) => meanLoss(logs, labels, scored.targets, (kernels, job) => kernels.deviances(job, power)),
      );
    },
  };
}

export function poissonDeviance(): Metric {
  return deviance("poissonDeviance", 1);
}

export function gammaDeviance(): Metric {
  return deviance("gammaDeviance", 2);
}

export function tweedieDeviance(power?: number): Metric {
  if (power === undefined) return deviance("tweedieDeviance");
  return deviance(`tweedieDeviance@${power}`, settingsOf(tweedieOptions, { power }).power);
}
