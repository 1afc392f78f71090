/** The Tweedie family, from Poisson (power 1) to gamma (power 2). A margin is the logarithm of the mean. */
import type { Objective, Options, OptionTable } from "@boostwood/core";
import { portable } from "@boostwood/model";
import { mean, weightedSum } from "./columns.js";
import { PoissonJobLayout, RowJobLayout, TweedieJobLayout } from "./generated/kernels.js";
import { rowKernel } from "./kernel-jobs.js";
import { nonNegative, positive } from "./labels.js";
import { gammaDeviance, poissonDeviance, tweedieDeviance, tweedieOptions } from "./metrics/deviance.js";
import { inKernel, pointwise, type Output, type PointwiseLoss } from "./pointwise.js";
import { settingsOf, type NoSettings } from "./settings.js";

/** The mean that labels of all zeros get, in place of one whose logarithm is infinite. */
const EMPTY_MEAN = 1e-15;

function bestMean(power: number, { labels, weights, offsets }: Output): number {
  if (!offsets) return mean(labels, weights);
  const observed = weightedSum(labels.length, weights, (row) => labels[row] * portable.exp((1 - power) * offsets[row]));
  return observed / weightedSum(labels.length, weights, (row) => portable.exp((2 - power) * offsets[row]));
}

function family(power: number): Omit<PointwiseLoss, "spec" | "metric" | "start"> {
  return {
    task: "regression",
    transform: { type: "exp" },
    domain: power === 2 ? positive : nonNegative,
    // The kernels raise the hessian of a row whose step would be huge.
    approximateHessian: true,
    intercept: (output) => portable.log(bestMean(power, output) || EMPTY_MEAN),
  };
}

export const poissonOptions = {
  maxDeltaStep: {
    type: "number",
    min: 0,
    max: 100,
    default: 0.7,
    help: "Shortens steps: hessians are times e to this",
  },
} as const satisfies OptionTable;

/** For counts. Give the logarithm of any exposure as `offsets`. */
export function poisson(options: Options<typeof poissonOptions> = {}): Objective {
  const settings = settingsOf(poissonOptions, options);
  return pointwise({
    ...family(1),
    spec: { name: "poisson", ...settings },
    metric: poissonDeviance(),
    start: inKernel(rowKernel("poisson", PoissonJobLayout, settings)),
    loss: (margin, label) => portable.exp(margin) - label * margin,
  });
}

/** For positive amounts whose spread grows with their size. */
export function gamma(options: NoSettings = {}): Objective {
  return pointwise({
    ...family(2),
    spec: { name: "gamma", ...settingsOf({}, options) },
    metric: gammaDeviance(),
    start: inKernel(rowKernel("gamma", RowJobLayout)),
    loss: (margin, label) => margin + label * portable.exp(-margin),
  });
}

/** For amounts that are often exactly zero, such as insurance claims. */
export function tweedie(options: Options<typeof tweedieOptions> = {}): Objective {
  const { power } = settingsOf(tweedieOptions, options);
  /** The integral of e^(rate × margin). */
  const integral = (rate: number, margin: number): number => (rate === 0 ? margin : portable.exp(rate * margin) / rate);
  return pointwise({
    ...family(power),
    spec: { name: "tweedie", power },
    metric: tweedieDeviance(power),
    start: inKernel(rowKernel("tweedie", TweedieJobLayout, { power })),
    loss: (margin, label) => integral(2 - power, margin) - label * integral(1 - power, margin),
  });
}
