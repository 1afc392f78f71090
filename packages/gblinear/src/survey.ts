import type { Dataset } from "@boostwood/core";
import type { Column } from "./columns.js";

/** Sums of squares stay finite up to here. */
const MAX_VALUE = 1e140;
/** A column of smaller values has no squares to speak of, and counts as zeros. */
const MIN_UNIT = 1e-150;

/** What a numeric column holds, by the rows' weights. */
export interface Survey {
  /** Of the values that are not missing. */
  readonly mean: number;
  readonly missingShare: number;
  /** How many stored values differ from the absent ones. */
  readonly nonZeros: number;
  /** The mean, where that is further from zero than the values typically are from it. Otherwise 0. */
  readonly origin: number;
  /** Roughly how far the values that are not zero are from the origin. */
  readonly unit: number;
}

export function survey(column: Column, { schema, targets }: Dataset, feature: number, totalWeight: number): Survey {
  const { values, rows, absent } = column;
  const { weights } = targets;
  // Summed around one of the values, so that a constant column's mean is exact.
  const anchor = values.find((value) => !Number.isNaN(value)) ?? 0;
  let sum = 0;
  let squares = 0;
  let fromZero = 0;
  let fromAnchor = 0;
  let known = 0;
  let missing = 0;
  let nonZeros = 0;
  for (let entry = 0; entry < values.length; entry++) {
    const value = values[entry];
    const weight = weights ? weights[rows ? rows[entry] : entry] : 1;
    nonZeros += Number(value !== absent);
    if (Math.abs(value) <= MAX_VALUE) {
      sum += weight * (value - anchor);
      squares += weight * value * value;
      fromZero += Math.abs(value);
      fromAnchor += Math.abs(value - anchor);
      known += weight;
    } else if (Number.isNaN(value)) {
      missing += weight;
    } else {
      const { name } = schema.features[feature];
      throw new RangeError(`The column "${name}" has ${value}, but a linear model needs numbers within ±${MAX_VALUE}.`);
    }
  }
  const unstored = values.length < targets.rows ? totalWeight - known - missing : 0;
  const zeros = absent === 0 ? unstored : 0;
  const mean = known > 0 ? anchor + (sum - zeros * anchor) / (known + zeros) : 0;
  const isOffCenter = 2 * mean * mean * (known + zeros) > squares;
  const unit = (isOffCenter ? fromAnchor : fromZero) / nonZeros;
  return {
    mean,
    missingShare: (missing + unstored - zeros) / totalWeight,
    nonZeros,
    origin: isOffCenter ? mean : 0,
    unit: unit > MIN_UNIT ? unit : Math.abs(mean) + 1,
  };
}
