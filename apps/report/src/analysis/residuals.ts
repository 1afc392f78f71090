import { spreadRows } from "./samples.js";

export interface Residuals {
  readonly output: string;
  /** Some of the rows. */
  readonly dots: readonly { readonly actual: number; readonly predicted: number }[];
  /** Actual minus predicted, over all rows. The outermost bars include what lies beyond them. */
  readonly bars: readonly { readonly from: number; readonly to: number; readonly share: number }[];
}

const MOST_DOTS = 800;
/** Odd, so that one bar is centred on 0. */
const BARS = 31;
/** The bars span this share of the rows, so that a few outliers do not squeeze the rest into one. */
const SPANNED = 0.995;

export function residualsOf(
  output: string,
  actual: Float64Array,
  predicted: Float64Array,
  weights?: Float64Array,
): Residuals {
  const residuals = actual.map((value, row) => value - predicted[row]);
  const reach = residuals.map(Math.abs).sort()[Math.floor(SPANNED * residuals.length)] || 1;
  const width = (2 * reach) / BARS;
  const totals = new Float64Array(BARS);
  residuals.forEach((residual, row) => {
    totals[Math.max(0, Math.min(Math.floor((residual + reach) / width), BARS - 1))] += weights?.[row] ?? 1;
  });
  const total = totals.reduce((a, b) => a + b);
  return {
    output,
    dots: spreadRows(actual.length, MOST_DOTS).map((row) => ({ actual: actual[row], predicted: predicted[row] })),
    bars: Array.from(totals, (weight, bar) => ({
      from: bar * width - reach,
      to: (bar + 1) * width - reach,
      share: weight / total,
    })),
  };
}
