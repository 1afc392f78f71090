import type { Options, OptionTable } from "@boostwood/core";

/** The options that apply only where `rounds` is left open. */
export const automaticOptions = {
  timeBudget: {
    type: "number",
    above: 0,
    help: "Without rounds: the seconds after which the best model so far is returned",
  },
  crosses: {
    type: "boolean",
    default: true,
    help: "Without rounds: let trees split on combinations of categories, which XGBoost and LightGBM files cannot hold",
  },
} as const satisfies OptionTable;

export type AutomaticOptions = Options<typeof automaticOptions>;
