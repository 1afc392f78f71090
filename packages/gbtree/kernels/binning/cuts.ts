import { Span } from "../support/span";
import { ValueCounts } from "./value-counts";

/** The greatest float64 that rounds to this float32. */
function lastRoundingTo(value: f32): f64 {
  const upward = value < 0 ? -1 : 1;
  const next = reinterpret<f32>(reinterpret<i32>(value + 0) + upward);
  const tie = ((value as f64) + next) * 0.5;
  return (tie as f32) == value ? tie : reinterpret<f64>(reinterpret<i64>(tie) - upward);
}

/**
 * A threshold that `below` is at most and `above` exceeds, even for neighbouring or infinite floats. Where it can, it
 * lies on a float32 rounding boundary, so that a value takes the same side after rounding, as it will in an export.
 */
function between(below: f64, above: f64): f64 {
  const middle = below * 0.5 + above * 0.5;
  const boundary = lastRoundingTo((middle as f32) < (above as f32) ? (middle as f32) : (below as f32));
  if (boundary >= below && boundary < above) return boundary;
  return middle >= below && middle < above ? middle : below;
}

/**
 * Cuts at weighted quantiles, and returns the number of cuts. A value heavy enough to fill a bin gets one to itself
 * and the others share the rest evenly, so that rare values keep their bins beside a dominant one.
 */
export function chooseCuts(counts: ValueCounts, bins: i32, cuts: Span<f64>): i32 {
  const weights = counts.weights;
  let lightWeight = 0.0;
  for (let index = 0; index < counts.count; index++) lightWeight += weights[index];
  const heavy = lightWeight / bins;
  let heavyValues = 0;
  for (let index = 0; index < counts.count; index++) {
    if (weights[index] < heavy) continue;
    heavyValues++;
    lightWeight -= weights[index];
  }

  let cutCount = 0;
  let inBin = 0.0;
  for (let index = 0; index < counts.count - 1 && cutCount < bins - 1; index++) {
    const binsLeft = bins - cutCount;
    let closes = counts.count - index <= binsLeft;
    if (weights[index] >= heavy) {
      heavyValues--;
      closes = true;
    } else {
      inBin += weights[index];
      const lightBins = binsLeft - heavyValues;
      const next = weights[index + 1];
      if (lightBins > 1 && (next >= heavy || (inBin + next * 0.5) * lightBins >= lightWeight)) closes = true;
    }
    if (!closes) continue;
    cuts[cutCount++] = between(counts.value(index), counts.value(index + 1));
    lightWeight -= inBin;
    inBin = 0;
  }
  return cutCount;
}
