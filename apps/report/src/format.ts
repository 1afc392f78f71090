const isExtreme = (value: number): boolean => value !== 0 && (Math.abs(value) < 1e-4 || Math.abs(value) >= 1e15);

const withMinus = (text: string): string => text.replace(/^-/, "−");

/** To so many significant digits, but whole numbers in full. */
export function formatNumber(value: number, digits = 4): string {
  if (Number.isNaN(value)) return "undefined";
  if (isExtreme(value)) return withMinus(Number(value.toPrecision(digits)).toExponential());
  const rounded = Math.abs(value) >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits));
  return withMinus((rounded + 0).toLocaleString("en", { maximumFractionDigits: 20 }));
}

/** Figures that are read down a column, all with the decimals that give the largest three digits. */
export function formatAlike(values: readonly number[]): string[] {
  const largest = Math.max(...values.map(Math.abs)) || 1;
  if (isExtreme(largest) || largest >= 1000) return values.map((value) => formatNumber(value, 3));
  return values.map((value) => withMinus(value.toFixed(2 - Math.floor(Math.log10(largest)))));
}

const TICK_DIGITS = 6;
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: TICK_DIGITS });

/** Short enough for an axis, and in the same style as the other `ticks`. A year keeps its four digits. */
export function formatTick(value: number, _?: number, ticks: readonly number[] = [value]): string {
  if (ticks.some((tick) => Math.abs(tick) >= 1e4) && !isExtreme(value)) return withMinus(compact.format(value));
  return formatNumber(value, TICK_DIGITS).replace(",", "");
}

/** An accuracy reads 100% only if no row is wrong. */
export function formatScore(metric: string, value: number): string {
  if (metric === "accuracy") return `${(value < 1 ? Math.min(100 * value, 99.9) : 100 * value).toFixed(1)}%`;
  return Math.abs(value) >= 1e-3 && Math.abs(value) < 1000 ? withMinus(value.toPrecision(4)) : formatNumber(value);
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

const METRIC_TITLES = new Map([
  ["logloss", "Log loss"],
  ["accuracy", "Accuracy"],
  ["auc", "AUC"],
  ["rmse", "RMSE"],
  ["mae", "MAE"],
  ["r2", "R²"],
]);

export const metricTitle = (name: string): string => METRIC_TITLES.get(name) ?? name;
