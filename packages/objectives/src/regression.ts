/** Squared error, plain and on transformed labels. */
import type { Objective, Options, OptionTable } from "@boostwood/core";
import { portable } from "@boostwood/model";
import { mean } from "./columns.js";
import { RowJobLayout } from "./generated/kernels.js";
import { rowKernel } from "./kernel-jobs.js";
import { aboveMinusOne } from "./labels.js";
import { rmse, rmsle } from "./metrics/regression.js";
import { inKernel, pointwise, residuals, type PointwiseLoss } from "./pointwise.js";
import { settingsOf } from "./settings.js";

function squaredLoss(): Omit<PointwiseLoss, "spec"> {
  return {
    task: "regression",
    transform: { type: "identity" },
    metric: rmse(),
    intercept: (output) => mean(residuals(output), output.weights),
    start: inKernel(rowKernel("squared", RowJobLayout)),
    loss: (margin, label) => (margin - label) ** 2 / 2,
  };
}

export const squaredOptions = {
  sqrt: { type: "boolean", default: false, help: "Fit the labels' signed square roots, and square the predictions" },
} as const satisfies OptionTable;

/** Predicts the mean. */
export function squared(options: Options<typeof squaredOptions> = {}): Objective {
  const { sqrt } = settingsOf(squaredOptions, options);
  if (!sqrt) return pointwise({ ...squaredLoss(), spec: { name: "squared" } });
  return pointwise({
    ...squaredLoss(),
    spec: { name: "squared", sqrt },
    transform: { type: "signedSquare" },
    recode: (labels) => labels.map((label) => Math.sign(label) * Math.sqrt(Math.abs(label))),
  });
}

export const squaredLogOptions = {
  link: {
    type: "choice",
    choices: ["log", "identity"],
    default: "log",
    help: "Margins are ln(1 + prediction), or the prediction itself as in XGBoost, which stalls on large labels",
  },
} as const satisfies OptionTable;

/** Squared error between ln(1 + prediction) and ln(1 + label), so that relative errors count. */
export function squaredLog(options: Options<typeof squaredLogOptions> = {}): Objective {
  const { link } = settingsOf(squaredLogOptions, options);
  const onLogs: PointwiseLoss = {
    ...squaredLoss(),
    spec: { name: "squaredLog", link },
    transform: { type: "expm1" },
    metric: rmsle(),
    domain: aboveMinusOne,
    recode: (labels) => labels.map(portable.log1p),
  };
  if (link === "log") return pointwise(onLogs);
  return pointwise({
    ...onLogs,
    transform: { type: "identity" },
    approximateHessian: true,
    intercept: ({ labels, weights, offsets }) =>
      portable.expm1(mean(labels, weights)) - (offsets ? mean(offsets, weights) : 0),
    start: inKernel(rowKernel("squaredLog", RowJobLayout)),
    loss: (margin, logLabel) => (portable.log1p(margin) - logLabel) ** 2 / 2,
  });
}
