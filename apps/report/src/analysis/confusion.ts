import { formatValue, type Label, type Scored } from "boostwood";

export interface Confusion {
  readonly names: readonly string[];
  /** Weighted rows, by actual class and then by predicted class. */
  readonly counts: readonly (readonly number[])[];
  /** How many classes share the last line, if any do. */
  readonly pooled: number;
}

const MOST_CLASSES = 8;

function predictedClass({ margins, outputs, targets }: Scored, row: number): number {
  if (outputs === 1) return Number(margins[row] > 0);
  let best = 0;
  for (let output = 1; output < outputs; output++) {
    if (margins[output * targets.rows + row] > margins[best * targets.rows + row]) best = output;
  }
  return best;
}

/** Of many classes, the commonest keep their names and the rest share the last line. */
export function confusionOf(scored: Scored, classes: readonly Label[]): Confusion {
  const { labels, weights } = scored.targets;
  let named = [...classes.keys()];
  if (classes.length > MOST_CLASSES) {
    const sizes = new Int32Array(classes.length);
    for (const label of labels) sizes[label]++;
    named = named.sort((a, b) => sizes[b] - sizes[a]).slice(0, MOST_CLASSES - 1);
  }
  const names = named.map((index) => formatValue(classes[index]));
  const pooled = classes.length - named.length;
  if (pooled > 0) names.push("rest");
  const lineOf = classes.map((_, index) => (named.includes(index) ? named.indexOf(index) : named.length));
  const counts = names.map(() => names.map(() => 0));
  labels.forEach((label, row) => (counts[lineOf[label]][lineOf[predictedClass(scored, row)]] += weights?.[row] ?? 1));
  return { names, counts, pooled };
}
