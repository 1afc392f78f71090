/** ROC and calibration curves, from rows gathered in bands of like scores. */

export type Point = readonly [x: number, y: number];

export interface Guesses {
  readonly scores: Float64Array;
  /** From 0 to 1. */
  readonly truths: Float64Array;
  readonly weights?: Float64Array;
}

/** Weighted totals. */
interface Band {
  rows: number;
  positives: number;
  scores: number;
}

const ROC_BANDS = 400;
const CALIBRATION_BANDS = { few: 5, many: 10 };
/** Of the rarer outcome. */
const ROWS_FOR_MANY_BANDS = 300;
/** A band with fewer rows shows chance more than the model. */
const FEWEST_ROWS_A_BAND = 10;

/** By rising score. `bandOf` gives a score's band, below `count`. */
function gather({ scores, truths, weights }: Guesses, count: number, bandOf: (score: number) => number): Band[] {
  const bands = Array.from({ length: count }, (): Band => ({ rows: 0, positives: 0, scores: 0 }));
  scores.forEach((score, row) => {
    const band = bands[bandOf(score)];
    const weight = weights ? weights[row] : 1;
    band.rows += weight;
    band.positives += weight * truths[row];
    band.scores += weight * score;
  });
  return bands.filter(({ rows }) => rows > 0);
}

/** Bands of about equally many rows. Equal scores stay together. */
function equalBands(guesses: Guesses, count: number): Band[] {
  const sorted = guesses.scores.toSorted();
  const starts = Float64Array.from({ length: count }, (_, band) => sorted[Math.floor((band * sorted.length) / count)]);
  return gather(guesses, count, (score) => {
    let [low, high] = [0, count];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (starts[middle] <= score) low = middle;
      else high = middle;
    }
    return low;
  });
}

/** False against true positive rate, as the threshold falls. Empty unless there are rows of both kinds. */
export function rocOf(guesses: Guesses): Point[] {
  const counts: Point[] = [[0, 0]];
  let [negatives, positives] = [0, 0];
  for (const band of equalBands(guesses, ROC_BANDS).reverse()) {
    counts.push([(negatives += band.rows - band.positives), (positives += band.positives)]);
  }
  return negatives > 0 && positives > 0 ? counts.map(([x, y]) => [x / negatives, y / positives]) : [];
}

/** The mean chance given against the share that came true, in bands of equal width up to the highest chance. */
export function calibrationOf(guesses: Guesses): Point[] {
  const { scores, truths, weights } = guesses;
  const positives = truths.reduce((a, b) => a + b);
  const isScarce = Math.min(positives, truths.length - positives) < ROWS_FOR_MANY_BANDS;
  const count = isScarce ? CALIBRATION_BANDS.few : CALIBRATION_BANDS.many;
  const highest = scores.reduce((a, b) => Math.max(a, b)) || 1;
  const bandOf = (score: number): number => Math.min(Math.floor((score / highest) * count), count - 1);
  const meanWeight = weights ? weights.reduce((a, b) => a + b) / weights.length : 1;
  return gather(guesses, count, bandOf)
    .filter(({ rows }) => rows >= FEWEST_ROWS_A_BAND * meanWeight)
    .map((band) => [band.scores / band.rows, band.positives / band.rows]);
}
