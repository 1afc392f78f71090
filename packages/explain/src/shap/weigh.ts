/** Fills a split's tables. Each edge swaps its feature's earlier factor and credit for new ones. */
import { ASTRAY, GROUP, indexOf, LEFT, PAIR, RIGHT, WAYS } from "./layout.js";
import type { Branch, Split } from "./path.js";

function weighSide(numbers: Float64Array, points: Float64Array, taken: Branch, missed: Branch): void {
  const { split, way, share, scale } = taken;
  const before = split.earlier ? split.earlier.share : 1;
  const missedScale = missed.scale * missed.share;
  const toMissed = (missed.way - way) * GROUP;
  const toCredit = indexOf(split.credits - split.factors);
  let at = indexOf(split.factors) + way * (PAIR + GROUP);
  for (let point = 0; point < points.length; at += WAYS * PAIR - GROUP) {
    for (const end = point + GROUP; point < end; point++, at++) {
      const t = points[point];
      const factor = share + t * (1 - share);
      // One division gives the inverses of the new factor, of the earlier one, and of 1 − t.
      const inverse = 1 / (factor * (before + t * (1 - before)) * (1 - t));
      const takenInverse = inverse * (1 - t);
      const missedInverse = inverse * factor;
      numbers[at] = scale * factor * factor * takenInverse;
      numbers[at + toCredit] = (before - share) * takenInverse;
      numbers[at + toMissed] = missedScale * (1 - t) * (1 - t) * missedInverse;
      numbers[at + toMissed + toCredit] = -missedInverse;
    }
  }
}

function weighAstray(numbers: Float64Array, points: Float64Array, { factors, credits, left, right }: Split): void {
  const toCredit = indexOf(credits - factors);
  let at = indexOf(factors) + ASTRAY * PAIR;
  for (let point = 0; point < points.length; at += WAYS * PAIR - GROUP) {
    for (const end = point + GROUP; point < end; point++, at++) {
      numbers[at] = left.scale * left.edgeShare;
      numbers[at + GROUP] = right.scale * right.edgeShare;
      numbers[at + toCredit] = numbers[at + GROUP + toCredit] = 0;
    }
  }
}

/** Fills in the factors and credits of the rows that go one way. */
export function weigh(numbers: Float64Array, points: Float64Array, split: Split, way: number): void {
  if (way === LEFT) weighSide(numbers, points, split.left, split.right);
  else if (way === RIGHT) weighSide(numbers, points, split.right, split.left);
  else weighAstray(numbers, points, split);
}
