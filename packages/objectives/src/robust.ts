/** Losses that are squared near zero and absolute far from it. They start at the median, which outliers cannot move. */
import type { Objective, Options, OptionTable } from "@boostwood/core";
import { portable, type ObjectiveSpec } from "@boostwood/model";
import { RobustJobLayout } from "./generated/kernels.js";
import { rowKernel } from "./kernel-jobs.js";
import { mae } from "./metrics/regression.js";
import { inKernel, pointwise } from "./pointwise.js";
import { quantileOf } from "./quantiles.js";
import { settingsOf } from "./settings.js";

const width = { type: "number", above: 0, default: 1, help: "The error at which the loss turns absolute" } as const;
const newton = {
  type: "boolean",
  default: false,
  help: "Use the true hessian, whose steps overshoot on errors far beyond the width, and not gradient ÷ error",
} as const;

export const huberOptions = { delta: width } as const satisfies OptionTable;
export const pseudoHuberOptions = { delta: width, newton } as const satisfies OptionTable;
export const fairOptions = { scale: width, newton } as const satisfies OptionTable;

function robust(
  spec: ObjectiveSpec & { readonly name: "huber" | "pseudoHuber" | "fair"; readonly newton?: boolean },
  width: number,
  lossOfWidths: (error: number) => number,
): Objective {
  return pointwise({
    spec,
    task: "regression",
    transform: { type: "identity" },
    metric: mae(),
    approximateHessian: !spec.newton,
    intercept: (output) => quantileOf(0.5, output),
    start: inKernel(rowKernel(spec.name, RobustJobLayout, { width, newton: spec.newton })),
    loss: (margin, label) => width ** 2 * lossOfWidths(Math.abs(margin - label) / width),
  });
}

export function huber(options: Options<typeof huberOptions> = {}): Objective {
  const settings = settingsOf(huberOptions, options);
  return robust({ name: "huber", ...settings }, settings.delta, (error) => (error < 1 ? error ** 2 / 2 : error - 0.5));
}

export function pseudoHuber(options: Options<typeof pseudoHuberOptions> = {}): Objective {
  const settings = settingsOf(pseudoHuberOptions, options);
  return robust({ name: "pseudoHuber", ...settings }, settings.delta, (error) => Math.hypot(1, error) - 1);
}

export function fair(options: Options<typeof fairOptions> = {}): Objective {
  const settings = settingsOf(fairOptions, options);
  return robust({ name: "fair", ...settings }, settings.scale, (error) => error - portable.log1p(error));
}
