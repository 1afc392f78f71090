/** Where a search looks next. */
import { permutation } from "@boostwood/core";
import type { Point } from "./space.js";

/** A Latin hypercube: along each axis, one point falls in each of `count` equal stretches. */
export function spreadPoints(count: number, axes: number, random: () => number): Point[] {
  const stretches = Array.from({ length: axes }, () => permutation(count, random));
  return Array.from({ length: count }, (_, point) => stretches.map((stretch) => (stretch[point] + random()) / count));
}

/** Points up to `reach` away from each of the `leaders` in turn. They bounce off the edges of the space. */
export function pointsNear(leaders: readonly Point[], count: number, reach: number, random: () => number): Point[] {
  const bounce = (place: number): number => Math.min(Math.abs(place), 2 - place, 1 - Number.EPSILON);
  return Array.from({ length: count }, (_, point) =>
    leaders[point % leaders.length].map((place) => bounce(place + reach * (random() - random()))),
  );
}
