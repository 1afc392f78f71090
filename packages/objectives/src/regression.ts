import type { Objective } from "@boostwood/core";
import { mean } from "./columns.js";
import { RowJobLayout } from "./generated/kernels.js";
import { rowKernel } from "./kernel-jobs.js";
import { rmse } from "./metrics/regression.js";
import { inKernel, pointwise, residuals } from "./pointwise.js";
import { settingsOf } from "./settings.js";

/** Half the squared error: predicts the mean. */
export function squared(options: Record<string, never> = {}): Objective {
  settingsOf({}, options);
  return pointwise({
    spec: { name: "squared" },
    task: "regression",
    transform: { type: "identity" },
    metric: rmse(),
    intercept: (output) => mean(residuals(output), output.weights),
    start: inKernel(rowKernel("squared", RowJobLayout)),
    loss: (margin, label) => (margin - label) ** 2 / 2,
  });
}
